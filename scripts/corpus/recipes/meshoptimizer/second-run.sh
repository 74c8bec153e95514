# Levels of detail for a textured shell.
awk 'BEGIN { for (i = 0; i < 300; i++) for (j = 0; j < 80; j++) {
    r = exp(i / 120); u = i / 16; v = j * 6.283185 / 79; w = r * (2 + cos(v))
    print "v", w * cos(u), w * sin(u), r * (sin(v) + 3)
    print "vn", cos(v) * cos(u), cos(v) * sin(u), sin(v)
    n++; a = n - 1; b = n - 81; c = n - 80
    if (i && j) print "f", n "//" n, a "//" a, b "//" b, c "//" c } }' >shell.obj
for ratio in 0.5 0.05; do "$PROGRAM" -i shell.obj -o "$ratio.glb" -si $ratio -noq; done
cksum ./*.glb

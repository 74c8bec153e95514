# Resolves a generated configuration, with its settings in a file.
awk 'BEGIN { for (i = 0; i < 400; i++) print i % 3 ? "#define OPTION_" i " " i % 5 : "#undef OPTION_" i }' > options.h
awk 'BEGIN {
    for (i = 0; i < 30000; i++)
        printf "#if defined(OPTION_%d) && (OPTION_%d > 2 || !OPTION_%d)\nint on%d;\n#else\nint off%d;\n#endif\n\n",
            i % 450, i * 7 % 400, i * 13 % 400, i, i
}' > input.c
"$PROGRAM" -x2 -B -k -f options.h input.c | cksum

# A compiler's output: many plain instructions and no macros.
awk 'BEGIN { for (i = 0; i < 3000; i++) {
    printf "global f%d\nf%d:\npush rbp\nmov rbp, rsp\nmov eax, [rdi + %d]\n", i, i, i % 64 * 4
    printf "cmp eax, %d\njle .done\nlea rsi, [rax + rdx * 8]\ncall f%d\n", i, i * 7 % 3000
    print ".done:\npop rbp\nret" } }' >code.asm
"$PROGRAM" -f elf64 -o code.o code.asm
cksum code.o

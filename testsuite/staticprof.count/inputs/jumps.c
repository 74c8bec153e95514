/* Edges that cannot carry a counter. */
volatile int sink;
static int interpret(const char *code) {    // runs 2
    static void *const table[] = {&&increment, &&decrement, &&halt};
    int x = 0;
    goto *table[*code++ - '0'];
increment:
    x++;                                    // runs 5
    goto *table[*code++ - '0'];
decrement:
    x--;                                    // runs 3
    goto *table[*code++ - '0'];
halt:
    sink++;                                 // runs 2
    return x;
}
static void nested(int n) {                 // runs 5
    __label__ out;
    void inner(void) { if (n & 1) goto out; } // runs 5
    inner();
    sink++;                                 // runs 3
    return;
out:
    sink--;                                 // runs 2
}
static void assembly(void) {
    asm goto("" : : : : elsewhere);
    sink++;                                 // runs 1
    return;
elsewhere:
    sink--;                                 // runs 0
}
int main(void) {
    interpret("0001102");
    interpret("012");
    for (int i = 0; i < 5; i++)
        nested(i);
    assembly();
}

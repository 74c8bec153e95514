/* library.c is not instrumented. */
void each(void (*visit)(int), int count);
void protect(void (*action)(void));
void fail(void);
static void leaf(void) {}
static void visit(int i) { if (i % 4 == 0) leaf(); }
static void deep(void) { fail(); leaf(); }
static void action(void) { deep(); }
int main(void) {
    each(visit, 8);
    for (int i = 0; i < 3; i++) {
        protect(action);
        leaf();
    }
}

#include <setjmp.h>
static jmp_buf catcher;
void each(void (*visit)(int), int count) { for (int i = 0; i < count; i++) visit(i); }
void protect(void (*action)(void)) { if (!setjmp(catcher)) action(); }
void fail(void) { longjmp(catcher, 1); }

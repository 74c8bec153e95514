#include <stdlib.h>
volatile int sink;
void count(int n) {
    for (int i = 0; i < n; i++)
        sink++;
}
void nest(void) {
    for (int i = 0; i < 10; i++)
        for (int j = 0; j < i; j++)
            if (i == 4 && j == 2)
                return;
}
void quit(int i) { if (i == 7) exit(0); }
int main(void) {
    count(0), count(3), count(3), count(63), count(64), count(127), count(5000);
    nest();
    for (int i = 0; i < 10; i++)
        quit(i);
}

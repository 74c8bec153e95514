/* The optimiser must neither merge nor drop the calls that are counted. */
volatile int sink;
__attribute__((const)) static int square(int x) { return x * x; } // runs 20
static int unused_result(int x) { return x + 1; }                 // runs 10
int main(void) {
    for (int i = 0; i < 10; i++) {
        int first = square(3);              // runs 10
        sink = first + square(3);           // runs 10
        unused_result(i);                   // runs 10
    }
}

volatile int sink;
struct Guard {
    ~Guard() { sink = 1; }                  // runs 12
};
static void thrower(int i) {
    if (i % 3 == 0)                         // runs 12
        throw i;                            // runs 4
    if (i % 4 == 0)                         // runs 8
        throw "text";                       // runs 2
    sink = 2;                               // runs 6
}
static void unaware(int i) {
    volatile int array[2] = {};
    thrower(i);                             // runs 12
    sink = 3;                               // runs 6
}
static void cleaner(int i) {
    Guard guard;
    unaware(i);                             // runs 12
    sink = 4;                               // runs 6
}
static void catcher(int i) {
    try {
        cleaner(i);                         // runs 12
        sink = 5;                           // runs 6
    } catch (int n) {
        sink = 6;                           // runs 4
        if (n == 9)
            throw;                          // runs 1
    }
    sink = 7;                               // runs 9
}
int main() {
    for (int i = 0; i < 12; i++) {
        try {
            catcher(i);                     // runs 12
        } catch (...) {
            sink = 8;                       // runs 3
        }
    }
}

/* A handler that does nothing shares its way out with one that runs a destructor. */
volatile int sink;
static void maybe_throw(int *, bool throws) { if (throws) throw 1; } // runs 17
struct Guard {
    ~Guard() { sink = 1; }                  // runs 7
};
static void both(int i) {                   // runs 10
    int local;
    maybe_throw(&local, i < 3);             // runs 10
    Guard guard;
    maybe_throw(&local, i < 5);             // runs 7
    sink = 2;                               // runs 5
}
int main() {
    for (int i = 0; i < 10; i++)
        try { both(i); } catch (int) {}
}

/* STATICPROF_EVENTS=page-faults,nonesuch, with --instrument paths,contexts. */
void down(int n) {
    if (n) down(n - 1);
}
int main(void) {
    for (int i = 0; i < 3; i++)
        down(i);
}

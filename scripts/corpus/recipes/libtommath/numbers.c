/* "rsa BITS" makes a key from two primes and signs with it; "root DIGITS" prints the root of 2. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tommath.h>

static void check(mp_err error)
{
    if (error != MP_OKAY)
        exit(1);
}

static mp_err seeded_bytes(void *out, size_t size)
{
    for (unsigned char *byte = out; size--;)
        *byte++ = rand() >> 8;
    return MP_OKAY;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    int size = atoi(argv[2]);
    mp_int p, q, n, e, d;
    check(mp_init_multi(&p, &q, &n, &e, &d, NULL));
    mp_rand_source(seeded_bytes);
    if (strcmp(argv[1], "rsa") == 0) {
        check(mp_prime_rand(&p, 8, size, 0));
        check(mp_prime_rand(&q, 8, size, 0));
        check(mp_mul(&p, &q, &n));
        check(mp_decr(&p));
        check(mp_decr(&q));
        check(mp_lcm(&p, &q, &d));
        mp_set(&e, 65537);
        check(mp_invmod(&e, &d, &d));
        for (int message; (message = rand()) % 32;) {
            mp_set(&p, message);
            check(mp_exptmod(&p, &d, &n, &q));
            check(mp_exptmod(&q, &e, &n, &p));
            check(mp_fwrite(&q, 16, stdout));
        }
    } else {
        mp_set(&p, 10);
        check(mp_expt_u32(&p, 2 * size, &n));
        check(mp_mul_2(&n, &n));
        check(mp_sqrt(&n, &q));
        check(mp_fwrite(&q, 10, stdout));
    }
    return 0;
}

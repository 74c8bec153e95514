/* Encrypts its input with AES-GCM in records of a given size, and signs each with ECDSA. */
#include <bearssl.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    const br_ec_impl *curves = &br_ec_prime_i31;
    unsigned char secret[BR_EC_KBUF_PRIV_MAX_SIZE], key[32], nonce[12], hash[32], signature[64];
    br_hmac_drbg_context random;
    br_hmac_drbg_init(&random, &br_sha256_vtable, "seed", 4);
    br_ec_private_key signer;
    br_ec_keygen(&random.vtable, curves, &signer, secret, BR_EC_secp256r1);
    br_hmac_drbg_generate(&random, key, sizeof key);
    br_aes_ct64_ctr_keys aes;
    br_aes_ct64_ctr_init(&aes, key, sizeof key);
    br_gcm_context gcm;
    br_gcm_init(&gcm, &aes.vtable, br_ghash_ctmul64);

    size_t limit = atol(argv[1]);
    unsigned char *record = malloc(limit + 16);
    for (size_t size; (size = fread(record, 1, limit, stdin));) {
        br_hmac_drbg_generate(&random, nonce, sizeof nonce);
        br_gcm_reset(&gcm, nonce, sizeof nonce);
        br_gcm_flip(&gcm);
        br_gcm_run(&gcm, 1, record, size);
        br_gcm_get_tag(&gcm, record + size);
        br_sha256_context sha;
        br_sha256_init(&sha);
        br_sha256_update(&sha, record, size + 16);
        br_sha256_out(&sha, hash);
        if (!br_ecdsa_i31_sign_raw(curves, &br_sha256_vtable, hash, &signer, signature))
            return 1;
        fwrite(record, 1, size + 16, stdout);
        fwrite(signature, 1, sizeof signature, stdout);
    }
    return 0;
}

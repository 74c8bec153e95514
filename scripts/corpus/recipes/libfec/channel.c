/* Sends its input through a noisy channel under a Reed-Solomon code, and prints what is decoded.
   "radio DECIBELS" adds an inner convolutional code; "disc BYTES" spoils so many in each block. */
#include <fec.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 255,
    CHECKS = 32,
    BITS = 8 * BLOCK,
    TAIL = 6
};

static void transmit(void *viterbi, unsigned char *block, double gain)
{
    unsigned char symbols[2 * (BITS + TAIL)];
    unsigned state = 0;
    for (int i = 0; i < BITS + TAIL; i++) {
        state = state << 1 | (i < BITS && block[i / 8] >> (7 - i % 8) & 1);
        symbols[2 * i] = addnoise(parity(state & V27POLYA), gain, 32, 127.5, 255);
        symbols[2 * i + 1] = addnoise(parity(state & V27POLYB), gain, 32, 127.5, 255);
    }
    init_viterbi27(viterbi, 0);
    update_viterbi27_blk(viterbi, symbols, BITS + TAIL);
    chainback_viterbi27(viterbi, block, BITS, 0);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    void *code = init_rs_char(8, 0x187, 112, 11, CHECKS, 0), *viterbi = create_viterbi27(BITS);
    double level = atof(argv[2]);
    for (unsigned char block[BLOCK]; fread(block, BLOCK - CHECKS, 1, stdin);) {
        encode_rs_char(code, block, block + BLOCK - CHECKS);
        if (strcmp(argv[1], "radio") == 0)
            transmit(viterbi, block, pow(10, level / 20));
        else
            for (int flaws = rand() % (int)level; flaws > 0; flaws--)
                block[rand() % BLOCK] = 0xff;
        printf("%d ", decode_rs_char(code, block, NULL, 0));
        fwrite(block, BLOCK - CHECKS, 1, stdout);
    }
    return 0;
}

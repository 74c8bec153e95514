/* Prints the BLAKE2b of each file or, after "--key KEY", the keyed BLAKE2s of each line of input.
 */
#include <blake2.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    static char buffer[32768];
    uint8_t digest[BLAKE2B_OUTBYTES];
    if (argc == 3 && strcmp(argv[1], "--key") == 0) {
        while (fgets(buffer, sizeof buffer, stdin)) {
            blake2s(digest, buffer, argv[2], 16, strlen(buffer), strlen(argv[2]));
            fwrite(digest, 1, 16, stdout);
        }
        return 0;
    }
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        if (!file)
            return 1;
        blake2b_state state;
        blake2b_init(&state, sizeof digest);
        for (size_t size; (size = fread(buffer, 1, sizeof buffer, file));)
            blake2b_update(&state, (uint8_t *)buffer, size);
        blake2b_final(&state, digest, sizeof digest);
        fwrite(digest, 1, sizeof digest, stdout);
        fclose(file);
    }
    return 0;
}

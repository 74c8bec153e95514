#include "format/embed.h"

#include <string.h>
#include <zstd.h>

#define LEVEL 1
#define BYTES_A_LINE 256

char *embed_assembly(Arena *arena, Bytes unit)
{
    size_t capacity = ZSTD_compressBound(unit.size);
    unsigned char *frame = NEW(arena, unsigned char, capacity);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t size = ZSTD_compress2(context, frame, capacity, unit.at, unit.size);
    ZSTD_freeCCtx(context);

    /* %progbits, unlike @progbits, is spelt alike on every target. */
    char *assembly = NEW(arena, char, 5 * size + 200);
    char *end = stpcpy(assembly, ".pushsection " EMBED_SECTION ",\"\",%progbits");
    for (size_t i = 0; i < size; i++) {
        if (i % BYTES_A_LINE == 0)
            end = stpcpy(end, i ? "\"\n\t.ascii \"" : "\n\t.ascii \"");
        *end++ = '\\';
        for (int shift = 6; shift >= 0; shift -= 3)
            *end++ = (char)('0' + (frame[i] >> shift & 7));
    }
    stpcpy(end, "\"\n\t.popsection");
    return assembly;
}

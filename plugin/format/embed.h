/* A unit carried in its object: one Zstandard frame in a section that is not loaded. The linker
 * puts the sections end to end, and frames that follow each other are one stream. */
#pragma once

#include "base/file.h"

#define EMBED_SECTION ".staticprof"

/* Assembly that adds the text of a unit to the section. */
char *embed_assembly(Arena *arena, Bytes unit);

/* Whether the bytes are an ELF file or an archive. */
bool embed_is_binary(Bytes file);

/* The text of the units in an object, an archive or an executable. */
bool embed_extract(Arena *arena, const char *path, Bytes file, Bytes *units, Error *error);

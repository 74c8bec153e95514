#include "format/embed.h"

#include "base/text.h"
#include "base/vector.h"

#include <ar.h>
#include <gelf.h>
#include <zstd.h>

#define THIN_ARCHIVE "!<thin>\n"
#define MOST_EXPANSION (ZSTD_BLOCKSIZE_MAX / 4) /* a block takes at least four bytes */

typedef struct {
    Arena *arena;
    const char *path;
    Error *error;
    VECTOR(Bytes) frames;
    size_t size; /* of their contents */
    bool has_lto;
} Frames;

static bool starts_with(Bytes bytes, const char *magic)
{
    return bytes.size >= strlen(magic) && memcmp(bytes.at, magic, strlen(magic)) == 0;
}

bool embed_is_binary(Bytes file)
{
    return starts_with(file, ELFMAG) || starts_with(file, ARMAG) || starts_with(file, THIN_ARCHIVE);
}

static bool damaged(const Frames *frames, const char *what)
{
    return FAIL(frames->error, "%s: the file is damaged or cut short (%s); build it again",
                frames->path, what);
}

static bool add_section(Frames *frames, Bytes section)
{
    while (section.size > 0) {
        size_t size = ZSTD_findFrameCompressedSize(section.at, section.size);
        if (ZSTD_isError(size))
            return damaged(frames, ZSTD_getErrorName(size));
        unsigned long long content = ZSTD_getFrameContentSize(section.at, size);
        if (content / MOST_EXPANSION > size)
            return damaged(frames, "a unit claims an impossible size");
        if ((frames->size += content) >= MOST_INPUT_BYTES)
            return FAIL(frames->error,
                        "%s: its units reach the limit of %d GiB; give its objects or .sprof files",
                        frames->path, MOST_INPUT_GIB);
        PUSH(frames->arena, frames->frames,
             (Bytes){arena_copy(frames->arena, section.at, size, 1), size});
        section = (Bytes){section.at + size, section.size - size};
    }
    return true;
}

static bool add_object(Frames *frames, Elf *elf)
{
    size_t names, count;
    GElf_Ehdr file_header;
    if (!gelf_getehdr(elf, &file_header) || elf_getshdrnum(elf, &count) != 0 ||
        (count == 0 && file_header.e_shoff != 0) || elf_getshdrstrndx(elf, &names) != 0)
        return damaged(frames, "its table of sections is missing");

    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        frames->has_lto |= name && text_starts(name, ".gnu.lto_");
        if (!text_equal(name, EMBED_SECTION))
            continue;
        const Elf_Data *data = elf_rawdata(section, NULL);
        if (!data || !data->d_buf)
            return damaged(frames, "its " EMBED_SECTION " section is missing");
        if (!add_section(frames, (Bytes){data->d_buf, data->d_size}))
            return false;
    }
    return true;
}

static bool add_archive(Frames *frames, Elf *archive, size_t size)
{
    bool sound = true;
    size_t end = SARMAG;
    Elf *member;
    for (Elf_Cmd command = ELF_C_READ_MMAP; sound && (member = elf_begin(-1, command, archive));) {
        const Elf_Arhdr *header = elf_getarhdr(member);
        end = header ? (size_t)(elf_getbase(member) + header->ar_size) : 0;
        if (elf_kind(member) == ELF_K_ELF)
            sound = add_object(frames, member);
        command = elf_next(member);
        elf_end(member);
    }
    /* Members are padded to an even size. */
    return sound && (end == size || end + 1 == size || damaged(frames, "a member is incomplete"));
}

static bool add_file(Frames *frames, Bytes file)
{
    if (starts_with(file, THIN_ARCHIVE))
        return FAIL(frames->error,
                    "%s: a thin archive holds no objects; give those that "
                    "'ar t' lists instead",
                    frames->path);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)file.at, file.size);
    bool sound =
        elf_kind(elf) == ELF_K_AR ? add_archive(frames, elf, file.size) : add_object(frames, elf);
    elf_end(elf);
    return sound;
}

bool embed_extract(Arena *arena, const char *path, Bytes file, Bytes *units, Error *error)
{
    Frames frames = {.arena = arena, .path = path, .error = error};
    if (!add_file(&frames, file))
        return false;
    if (!frames.frames.count)
        return FAIL(error, "%s: holds no units; %s", path,
                    frames.has_lto ? "with -flto they appear at the link, so give the executable"
                                   : "build it with $(staticprof flags --embed), or give the "
                                     "directory of its .sprof files");

    char *text = NEW(arena, char, frames.size + 1);
    size_t filled = 0;
    for (int i = 0; i < frames.frames.count; i++) {
        Bytes frame = frames.frames.at[i];
        size_t size = ZSTD_decompress(text + filled, frames.size - filled, frame.at, frame.size);
        if (ZSTD_isError(size))
            return damaged(&frames, ZSTD_getErrorName(size));
        filled += size;
    }
    *units = (Bytes){text, filled};
    return true;
}

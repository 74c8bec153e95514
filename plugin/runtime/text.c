#include "runtime/runtime.h"

#include <string.h>
#include <sys/mman.h>

#define FIRST_CAPACITY 65536

void staticprof_put_bytes(Text *text, const char *bytes, size_t size)
{
    if (size >= text->capacity - text->size) {
        size_t capacity = 2 * (text->size + size) + FIRST_CAPACITY;
        char *grown =
            mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (grown == MAP_FAILED) {
            text->failed = true;
            return;
        }
        if (text->at) {
            memcpy(grown, text->at, text->size);
            munmap(text->at, text->capacity);
        }
        text->at = grown;
        text->capacity = capacity;
    }
    /* Fresh pages are zero, so the text always ends in a NUL. */
    if (size)
        memcpy(text->at + text->size, bytes, size);
    text->size += size;
}

void staticprof_put(Text *text, const char *string)
{
    staticprof_put_bytes(text, string, strlen(string));
}

void staticprof_put_number(Text *text, uint64_t number)
{
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    staticprof_put_bytes(text, first, digits + sizeof digits - first);
}

void staticprof_put_field(Text *text, const char *before, uint64_t number)
{
    staticprof_put(text, before);
    staticprof_put_number(text, number);
}

void staticprof_end_line(Text *text, const char *ending)
{
    staticprof_put(text, ending);
    staticprof_put(text, "\n");
    text->lines++;
}

void staticprof_release(Text *text)
{
    if (text->at)
        munmap(text->at, text->capacity);
    *text = (Text){0};
}

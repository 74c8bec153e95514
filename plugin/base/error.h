/* Bad input is reported by returning false with an Error. Only the front ends print one. */
#pragma once

#include <stdbool.h>

typedef struct {
    char message[8192]; /* names the file, the cause and the remedy */
} Error;

void error_set(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Sets the message and is false: `return FAIL(error, ...)`. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)

/* Tells which of a recording's functions are the program's, and which routines they are. */
#pragma once

#include "base/error.h"
#include "profile/namesakes.h"
#include "profile/places.h"
#include "profile/recording.h"

typedef struct {
    int leader;        /* of the namesakes that it is among, or -1 if it is not ours */
    int routine;       /* -1 unless it is known which of them it is */
    bool is_part;      /* as in NamedCode */
    bool is_undefined; /* its object and its file are ours, but no routine has its name */
} Holder;

typedef struct {
    Holder *of;           /* by recorded function */
    const char *stripped; /* an object that may hold more of the program, without symbols */
} Holders;

/* Fails if none is ours. */
bool holders_find(Arena *arena, const Program *program, const Namesakes *namesakes, Places *places,
                  const Recording *recording, Holders *holders, Error *error);

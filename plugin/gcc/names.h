/* Names for GCC's declarations and types that are the same in every unit. */
#pragma once

#include "gcc/gcc.h"

/* The name that the user wrote, or NULL. */
const char *source_name(tree decl);
const char *symbol_name(tree decl);
const char *variable_symbol(tree decl);
const char *readable_name(Arena *arena, tree decl);
Linkage linkage_of(tree decl);

/* The structure that holds a field. */
const char *structure_name(tree field);
const char *signature_of(Arena *arena, tree function_type);

/* VTABLE#SLOT, which stands for a virtual function of a class and for all that override it. */
const char *slot_name(Arena *arena, tree class_type, long slot);

/* A path as -ffile-prefix-map has it. */
const char *mapped_path(Arena *arena, const char *path);

/* Sizes that a program sets to one number. Wherever it stores to such a variable or field, it
 * stores 0, that number, or one that it has parsed from text, so the number is supposed to be what
 * a loop finds there. It decides no other test, since a flag too is 0 until it is set. */
#pragma once

#include "analysis/evolution.h"

/* `load` is an ATOM_LOAD. */
bool size_of_load(Evolutions *all, const Atom *load, Wide *size);

/* The same for a variable in a register, as after `n = argc > 1 ? atoi(argv[1]) : 1000`. Gives NULL
 * for any other atom. */
const Expression *size_by_default(const Evolution *evolution, const Atom *atom);

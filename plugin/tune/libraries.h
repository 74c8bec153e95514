/* OpenBLAS, LAPACKE and libsvm, which are loaded only to train a model. Linked in the usual way,
 * they would slow the start of every command, and OpenBLAS would start threads that spin. */
#pragma once

#include "base/error.h"

#include <cblas.h>
#include <lapacke.h>
#include <libsvm/svm.h>

#define LIBRARY_FUNCTIONS(X)                                                                       \
    X(cblas_dgemm)                                                                                 \
    X(LAPACKE_dsyevd)                                                                              \
    X(svm_train)                                                                                   \
    X(svm_free_and_destroy_model)                                                                  \
    X(svm_set_print_string_function)

typedef struct {
#define POINTER(name) __typeof__(name) *name;
    LIBRARY_FUNCTIONS(POINTER)
#undef POINTER
} Libraries;

/* Set by libraries_load, and never changed after. */
extern Libraries libraries;

bool libraries_load(Error *error);

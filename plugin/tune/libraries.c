#include "tune/libraries.h"

#include "base/arena.h"

#include <dlfcn.h>
#include <stdlib.h>

Libraries libraries;

bool libraries_load(Error *error)
{
    /* The matrices are small, and one thread gives the same sums every time. */
    setenv("OPENBLAS_NUM_THREADS", "1", true);
    const char *files[] = {"libopenblas.so.0", "liblapacke.so.3", "libsvm.so.3"};
    bool loaded = true;
    for (int i = 0; loaded && i < LENGTH(files); i++)
        loaded = dlopen(files[i], RTLD_LAZY | RTLD_GLOBAL);
#define FIND(name) loaded = loaded && (libraries.name = dlsym(RTLD_DEFAULT, #name));
    LIBRARY_FUNCTIONS(FIND)
#undef FIND
    return loaded || FAIL(error, "%s; install libopenblas0, liblapacke and libsvm3", dlerror());
}

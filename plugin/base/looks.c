#include "base/looks.h"

static void (*current)(void *, Look);
static void *current_context;

void look_note(LookKind kind, const char *path)
{
    if (current)
        current(current_context, (Look){kind, path, ""});
}

void look_note_listing(const char *path, const char *suffix)
{
    if (current)
        current(current_context, (Look){LOOK_LISTING, path, suffix});
}

void looks_watch(void (*watcher)(void *context, Look look), void *context)
{
    current = watcher;
    current_context = context;
}

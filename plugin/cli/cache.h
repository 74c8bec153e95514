/* Keeps what a command prints, and prints it again while nothing that it rests on has changed. */
#pragma once

#include "cli/command.h"

/* In place of command->run. */
Status cache_run(Arena *arena, const Command *command, const Arguments *arguments, Error *error);

/* Names the interrupt handlers that an estimate gives no calls. */
#pragma once

#include "ir/profile.h"

#include <stdio.h>

void handlers_note(FILE *out, const ProgramProfile *program);

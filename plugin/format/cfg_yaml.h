/* BASE.cfg.yaml: the characterization of Park, Cavazos and Alvarez (2012). */
#pragma once

#include "ir/program.h"

#include <stdio.h>

#define CFG_YAML_SUFFIX ".cfg.yaml"

/* Writes the functions that match `pattern`, or all if it is NULL. */
void cfg_yaml_write(FILE *out, const Program *program, const char *pattern);

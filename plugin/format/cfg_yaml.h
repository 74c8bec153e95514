/* BASE.cfg.yaml: the characterization of Park, Cavazos and Alvarez (2012), and more under keys of
 * its own. docs/formats.md describes it. */
#pragma once

#include "features/description.h"

#include <stdio.h>

#define CFG_YAML_SUFFIX ".cfg.yaml"

void cfg_yaml_write(FILE *out, const ProgramProfile *program, Descriptions functions);

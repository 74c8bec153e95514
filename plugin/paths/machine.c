#include "paths/machine.h"

const char *const unit_kind_names[UNIT_KINDS] = {
#define UNIT(id, name, count, latency, interval, stations) name,
#include "paths/machine.def"
#undef UNIT
};

const Machine default_machine = {
    .issue = 4,
    .buses = 4,
    .units =
        {
#define UNIT(id, name, count, latency, interval, stations) {count, latency, interval, stations},
#include "paths/machine.def"
#undef UNIT
        },
};

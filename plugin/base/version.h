#pragma once

#define STATICPROF_VERSION "0.1.0"

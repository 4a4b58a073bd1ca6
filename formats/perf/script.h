/* The text that `perf script` prints. */
#ifndef FORMATS_PERF_SCRIPT_H
#define FORMATS_PERF_SCRIPT_H

#include "formats/format.h"

bool perf_script_read(struct load *load);

#endif

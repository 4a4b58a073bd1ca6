/* The text that `perf script` prints. */
#ifndef FORMATS_PERF_SCRIPT_READ_H
#define FORMATS_PERF_SCRIPT_READ_H

#include "formats/format.h"

bool perf_script_read(struct load *load);

#endif

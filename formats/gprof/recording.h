/* The records of a gmon.out file, given to the symbols of its executable. */
#ifndef FORMATS_GPROF_RECORDING_H
#define FORMATS_GPROF_RECORDING_H

#include "formats/format.h"
#include "formats/gprof/program.h"

struct recorded_call {
    uint32_t caller, callee; /* symbols */
    uint32_t count;
};

struct recording {
    double *ticks; /* by symbol; a bin that straddles two is shared between them */
    VEC(struct recorded_call) calls;
    int64_t library_calls; /* which are not among `calls` */
    uint32_t rate;         /* ticks for each unit */
    char unit[16];
};

/* It must be freed even if this fails. */
bool recording_read(struct recording *recording, struct load *load, const struct program *program);
void recording_free(struct recording *recording);

#endif

/* The executable that wrote a gmon.out file, which itself holds only addresses. */
#ifndef FORMATS_GPROF_PROGRAM_H
#define FORMATS_GPROF_PROGRAM_H

#include "base/error.h"
#include "symbols/binary.h"

struct program {
    struct binary *binary;
    struct binary_target target;
    /* Not empty. As in gprof, a symbol owns every address up to the next one, whatever its size. */
    const struct symbol_table *table;
};

/* Its binary must be closed even if this fails. */
bool program_open(struct program *program, const char *path, struct error *error);

#endif

/* One of a callgrind file's three tables of names: objects, files or functions. */
#ifndef FORMATS_CALLGRIND_NAMES_H
#define FORMATS_CALLGRIND_NAMES_H

#include "base/interner.h"
#include "formats/scan/id_table.h"

/* A zeroed table is empty. */
struct name_table {
    struct interner names;
    struct id_table name_of; /* by the file's own id */
    uint64_t undefined;      /* how many ids were used without having been defined */
};

/* A function's names, as numbers in the three tables. */
struct naming {
    uint32_t object, file, function;
};

/* Reads "(12) name", which defines an id, "(12)", which uses one, or a bare name. */
uint32_t name_table_read(struct name_table *table, struct text value);

/* Empty for NO_ID and for valgrind's "???". */
struct text name_table_known(const struct name_table *table, uint32_t name);
void name_table_free(struct name_table *table);

#endif

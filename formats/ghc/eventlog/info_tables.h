/* Where each info table comes from, as a build with -finfo-table-map logs it. */
#ifndef FORMATS_GHC_EVENTLOG_INFO_TABLES_H
#define FORMATS_GHC_EVENTLOG_INFO_TABLES_H

#include "base/arena.h"
#include "base/map.h"
#include "base/vec.h"
#include "formats/scan/bytes.h"

/* Any part may be empty. */
struct info_table {
    struct text name;                /* the table's own symbol, such as sat_s4aG_info */
    struct text closure_type;        /* THUNK, FUN, CONSTR... */
    struct text type;                /* the Haskell type */
    struct text label, module, span; /* of the binding that the closure belongs to */
};

/* A zeroed set is empty. A program has very many tables and few are asked for, so each is kept as
 * it was logged. */
struct info_tables {
    VEC(struct text) logged;
    struct map by_address;
    struct arena arena;
};

/* The length of the payload of EVENT_INFO_TABLE that `bytes` begin with; 0 if it is not whole. */
size_t info_table_measure(struct text bytes);

/* Takes the payload of EVENT_INFO_TABLE. */
void info_tables_define(struct info_tables *tables, struct bytes *payload);

/* False if the log does not describe that address. */
bool info_tables_find(const struct info_tables *tables, uint64_t address, struct info_table *table);
void info_tables_free(struct info_tables *tables);

#endif

/* Everything in a pprof file but its samples. It borrows the file's bytes. */
#ifndef FORMATS_PPROF_TABLES_H
#define FORMATS_PPROF_TABLES_H

#include "formats/pprof/pprof.h"
#include "formats/pprof/wire.h"
#include "formats/scan/id_table.h"

/* Messages whose first field is an id, which need not be their position. */
struct table {
    VEC(struct text) messages;
    struct id_table position_of;
    bool repeats_an_id;
};

struct tables {
    struct text sound; /* the start of the file, up to any damage */
    VEC(struct text) strings;
    VEC(struct wire_record) types;
    struct wire_record period_type;
    struct table mappings, locations, functions;
    VEC(uint64_t) comments;
    uint64_t number[PROFILE_FIELDS]; /* the profile's own varints */
    size_t dates, empty_strings;     /* a profile has at most one of each */
};

void tables_read(struct tables *tables, struct text file);
/* Whether a second profile follows the first. On the wire the two merge into one message, in which
 * the second's indexes lead to the first's names. */
bool tables_are_concatenated(const struct tables *tables);
void tables_free(struct tables *tables);

/* The position of the message with this id, or NO_ID. */
static inline uint32_t table_find(const struct table *table, uint64_t id)
{
    return id_table_get(&table->position_of, id);
}

struct wire_record table_record(const struct table *table, uint32_t position);

/* Empty if there is no such string. */
static inline struct text tables_string(const struct tables *tables, uint64_t index)
{
    return index < tables->strings.count ? tables->strings.at[index] : TEXT("");
}

#endif

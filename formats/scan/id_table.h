/* From the numbers that a file gives its records to our own ids. Profilers count from about 1, so
 * an array serves for nearly all of them, and a hash table for the rest. A zeroed table is empty.
 */
#ifndef FORMATS_SCAN_ID_TABLE_H
#define FORMATS_SCAN_ID_TABLE_H

#include "base/map.h"
#include "base/vec.h"

struct id_table {
    id_vec small; /* id + 1, so that a new entry is NO_ID */
    struct map large;
};

/* NO_ID if the number is absent. */
static inline uint32_t id_table_get(const struct id_table *table, uint64_t number)
{
    return number < table->small.count ? table->small.at[number] - 1
                                       : map_get(&table->large, number);
}

static inline void id_table_set(struct id_table *table, uint64_t number, uint32_t id)
{
    enum { SMALL_LIMIT = 1 << 22 };
    if (number < SMALL_LIMIT) {
        if (number >= table->small.count)
            vec_extend(&table->small, (size_t)number + 1);
        table->small.at[number] = id + 1;
    } else {
        map_set(&table->large, number, id);
    }
}

static inline void id_table_free(struct id_table *table)
{
    vec_free(&table->small);
    map_free(&table->large);
}

#endif

/* The table of a heap profile's bands at one census. */
#ifndef QUERY_TABLES_BANDS_H
#define QUERY_TABLES_BANDS_H

#include "document/heap.h"

enum band_key { BAND_SIZE, BAND_CHANGE, BAND_AT_PEAK, BAND_MOST, BAND_NAME, BAND_KEY_COUNT };

struct band_table {
    const struct heap *heap;
    int64_t *size, *before, *at_peak; /* by band */
    id_vec order;
};

/* `base_census` may be out of range, which leaves `before` at 0. */
struct band_table band_table_create(const struct heap *heap, size_t census, size_t base_census);
/* Largest first, a change by its growth, and names from A to Z. */
void band_table_sort(struct band_table *table, enum band_key key, bool reversed);
void band_table_free(struct band_table *table);

#endif

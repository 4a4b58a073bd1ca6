/* What one process, or the kernel, had at each address at each time.
 *
 * perf records no unmapping: a mapping holds until a later one covers its address. Samples are not
 * read in the order of time, so all the mappings are kept side by side.
 *
 *     time 9            |--- b.so ---|            at time 7, x is in a.so
 *     time 5       |------- a.so -------|         at time 9, it is in b.so
 *                             x */
#ifndef FORMATS_PERF_DATA_MAPPINGS_H
#define FORMATS_PERF_DATA_MAPPINGS_H

#include "base/map.h"
#include "base/vec.h"

#include <stdbool.h>

struct mapping {
    uint64_t start, end;
    uint64_t offset; /* in the file, of `start` */
    uint64_t since;
    uint32_t object; /* see objects.h */
    uint32_t order;  /* in which they were made */
    uint32_t longer; /* the nearest one before it in the list that ends later, or NO_ID */
};

/* Zeroed, there are none. */
struct mappings {
    VEC(struct mapping) all;
};

/* The addresses and times around a question that all have the same answer. Each range includes
 * both its ends. */
struct extent {
    uint64_t low, high;
    uint64_t from, until;
};

#define WHOLE_EXTENT ((struct extent){0, UINT64_MAX, 0, UINT64_MAX})

static inline bool extent_holds(const struct extent *extent, uint64_t address, uint64_t time)
{
    return address >= extent->low && address <= extent->high && time >= extent->from &&
           time <= extent->until;
}

/* In the order of time. */
void mappings_add(struct mappings *mappings, struct mapping mapping);
/* Once all are added. */
void mappings_index(struct mappings *mappings);

/* NULL if nothing is mapped there. Narrows `extent`. */
const struct mapping *mappings_find(const struct mappings *mappings, uint64_t address,
                                    uint64_t time, struct extent *extent);

#endif

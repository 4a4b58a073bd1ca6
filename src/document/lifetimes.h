/* How long closures lived, with age measured in bytes allocated meanwhile. */
#ifndef DOCUMENT_LIFETIMES_H
#define DOCUMENT_LIFETIMES_H

#include "base/vec.h"

/* The age of the last group, which takes everything older than the others. */
#define AGE_OLDER INT64_MAX

struct age_group {
    int64_t age; /* its upper bound */
    int64_t died, updated;
};

/* No count is negative, and the sum of each column fits in 64 bits. */
struct lifetimes {
    VEC(struct age_group) groups; /* youngest first; empty if the file is of another kind */
    int64_t allocated, updated;   /* closures */
    int64_t bytes;
};

#endif

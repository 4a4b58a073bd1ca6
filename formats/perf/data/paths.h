/* A path is a stack of sites, before anything is known of the functions at them. */
#ifndef FORMATS_PERF_DATA_PATHS_H
#define FORMATS_PERF_DATA_PATHS_H

#include "formats/perf/data/sites.h"

enum { CACHE_LINE_BYTES = 64 };

enum path_trait {
    PATH_BY_FRAME_POINTERS = 1,
    PATH_HAS_ADDED_LEAF = 2, /* the site before the leaf may be the same call, a moment later */
};

/* The numbers of samples whose outer callers are missing, by the cause. */
struct chain_faults {
    uint64_t too_deep;          /* for the kernel's limit on a call chain */
    uint64_t no_frame_pointers; /* as far as that can be told */
    uint64_t stack_ran_out;
    uint64_t no_unwinding_rule;
    uint64_t no_binary; /* to take the rules from */
    uint64_t lost_in_jit;
    uint64_t is_32_bit;
};

/* It starts zeroed, apart from what `sites` borrows. */
struct paths {
    /* A different thread writes to each of the three parts, so they share no line of the cache. */
    _Alignas(CACHE_LINE_BYTES) struct sites sites;
    _Alignas(CACHE_LINE_BYTES) struct stacks all; /* with sites for frames, and traits for a node */
    id_vec of_sample;
    _Alignas(CACHE_LINE_BYTES) struct chain_faults faults;
};

/* Gives the recorder's samples their stacks, and counts what those lack. False after a cancel. */
bool paths_make_stacks(struct paths *paths);

void paths_free(struct paths *paths);

#endif

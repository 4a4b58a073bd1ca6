/* The stacks of a native heap. A program allocates from too many of them to chart, or to list at
 * every census. So a band is a function that allocates, and a stack's size is kept as its changes.
 *
 *     stack     0       1          2        3          changes   2 +64   3 +16 | 2 -64 |
 *     caller    -       0          1        0                          census 1    census 2
 *     calls     main:9  parse:4    push:7   push:7
 *     band      -       -          push     push */
#ifndef DOCUMENT_HEAP_STACKS_H
#define DOCUMENT_HEAP_STACKS_H

#include "model/builder.h"

/* A function, and the line on which it called the next. */
struct heap_call {
    function_id function;
    uint32_t line;     /* 0 if it is not known */
    const char *file;  /* from functions_keep(), or NULL */
    bool is_allocator; /* it allocates for its caller, as strdup() and std::vector do */
};

/* One address of a program has several calls, outermost first, where they were inlined. */
struct call_range {
    uint32_t first, count;
};

struct heap_stack {
    uint32_t caller; /* an earlier stack, or NO_ID */
    struct call_range calls;
    uint32_t band; /* NO_ID until the stack holds something */
};

struct heap_change {
    uint32_t stack;
    int64_t bytes;
};

/* Zeroed, there are none. */
struct heap_stacks {
    VEC(struct heap_call) calls;
    VEC(struct heap_stack) all;
    VEC(struct heap_change) changes;
};

/* The size of every stack after so many changes, to be freed. */
int64_t *heap_stacks_sizes(const struct heap_stacks *stacks, size_t change_count);

/* The functions of a stack, outermost first. */
void heap_stacks_functions(const struct heap_stacks *stacks, uint32_t stack, id_vec *functions);

/* Gives an empty builder a sample for each stack that has a value. A row of `values` has a number
 * for each of the builder's metrics. `row_of` gives each stack's row; if it is NULL, each has its
 * own, in order. */
void heap_stacks_add_samples(const struct heap_stacks *stacks, const int64_t *values,
                             const uint32_t *row_of, struct builder *builder);

bool heap_stacks_have_lines(const struct heap_stacks *stacks);
void heap_stacks_free(struct heap_stacks *stacks);

#endif

/* Gathers the frames of one sample after another.
 *
 * perf does not say which library an inlined frame is in. It is that of the real frame at the same
 * address, but there may be none, and then only another sample can tell. So the call tree is built
 * of provisional ids, which become functions at the end. */
#ifndef FORMATS_PERF_STACK_H
#define FORMATS_PERF_STACK_H

#include "formats/perf/line.h"
#include "model/stack_batch.h"

struct perf_function {
    uint32_t symbol;
    uint32_t module; /* NO_ID while it is unknown */
};

/* It starts zeroed, apart from `binaries`. */
struct perf_stack {
    id_vec frames;  /* provisional ids, leaf first */
    id_vec inlined; /* the symbols after them that wait for a real frame at `inlined_address` */
    struct buffer inlined_address;
    struct interner symbols, modules;
    struct interner *binaries;           /* borrowed: gets the path of each module */
    VEC(struct perf_function) functions; /* by provisional id */
    id_vec first_function;               /* by symbol */
    struct map other_functions;          /* by symbol and module */
    struct buffer library;               /* that of the latest real frame */
    uint32_t module;                     /* its file name */
};

/* Adds the caller of the frames so far. */
void perf_stack_push(struct perf_stack *stack, const struct perf_frame *frame);

static inline bool perf_stack_is_empty(const struct perf_stack *stack)
{
    return stack->frames.count == 0 && stack->inlined.count == 0;
}

void perf_stack_clear(struct perf_stack *stack);
/* Moves the stack into a batch, and returns its place there. */
size_t perf_stack_move(struct perf_stack *stack, struct stack_batch *batch);

/* Replaces the provisional ids of the builder's nodes with functions. */
void perf_stack_name_nodes(const struct perf_stack *stack, struct builder *builder);
void perf_stack_free(struct perf_stack *stack);

#endif

/* Turns the stacks of a Firefox Profiler file into ours, each when a sample first uses it. */
#ifndef FORMATS_FIREFOX_STACKS_H
#define FORMATS_FIREFOX_STACKS_H

#include "formats/firefox/frames.h"
#include "model/builder.h"

struct level_span {
    uint32_t first, count;
};

/* For one stack table, which several threads may share. */
struct stack_converter {
    struct thread_tables tables;
    struct frame_namer *namer;
    struct builder *builder;

    named_level_vec levels;
    id_vec frame_ids;   /* by level */
    struct map span_of; /* a frame, and whether it is the leaf, to its place in `spans` */
    VEC(struct level_span) spans;
    bool has_lines; /* some level so far has had a line or an address */

    size_t stack_count;
    node_id *caller_node; /* by stack: its node when it has a callee */
    stack_id *converted;  /* by stack: what a sample of it gets */
    id_vec waiting, frames;
};

void stack_converter_start(struct stack_converter *converter, struct thread_tables tables,
                           struct frame_namer *namer, struct builder *builder);

/* `stack` is NO_ID for a sample with none. */
stack_id stack_converter_find(struct stack_converter *converter, uint32_t stack);

/* Harmless on a zeroed one. */
void stack_converter_free(struct stack_converter *converter);

#endif

/* From a recording's stack traces to the builder's stacks.
 *
 * A method shows its parameters only if another has its name, which a later chunk may bring. So the
 * builder is given this table's own numbers for methods, and their functions at the end. */
#ifndef FORMATS_JFR_STACKS_H
#define FORMATS_JFR_STACKS_H

#include "formats/jfr/chunk.h"
#include "model/builder.h"

struct java_method {
    uint32_t name; /* in `names` */
    uint32_t class_length;
    const char *file; /* or NULL */
};

/* Set `builder` in a zeroed one. */
struct jfr_stacks {
    struct builder *builder;
    struct interner signatures; /* by method: "app.Shop.pay(int)" */
    VEC(struct java_method) methods;
    struct interner names; /* "app.Shop.pay" */
    id_vec overloads;      /* by name: how many methods have it */
    struct map frames;     /* by method and line */
    bool are_truncated;

    id_vec stack_methods, stack_frames;
    struct buffer text, part;
};

/* NO_ID if the stack trace is damaged, or a method of it is missing. */
stack_id jfr_stacks_add(struct jfr_stacks *stacks, const struct jfr_chunk *chunk,
                        struct jfr_object trace);

/* Gives each of the builder's nodes its function. */
void jfr_stacks_name_nodes(struct jfr_stacks *stacks);
void jfr_stacks_free(struct jfr_stacks *stacks);

#endif

/* The samples of LLVM's function bodies, each with the bodies that were inlined into it. */
#ifndef DOCUMENT_LLVM_BODIES_H
#define DOCUMENT_LLVM_BODIES_H

#include "model/functions.h"

typedef uint32_t body_id;

/* A place in a function: its offset from the first line, and below that its discriminator. */
typedef uint64_t code_site;

static inline code_site code_site_of(uint32_t offset, uint32_t discriminator)
{
    return (code_site)offset << 32 | discriminator;
}

/* Spelled as LLVM spells it: "4" or "4.2". */
void code_site_add(struct buffer *out, code_site site);

struct body {
    code_site site; /* of the call in the enclosing body, if there is one */
    uint64_t total; /* as stored: it need not be the sum of the lines */
    function_id function;
    body_id end : 31;
    body_id duplicated : 1; /* the function's own record holds these samples too */
    uint32_t first_line, first_target;
};

struct body_line {
    code_site site;
    uint64_t count;
};

struct call_target {
    uint32_t line; /* an index into the lines */
    function_id function;
    uint64_t count;
};

/* Bodies are in preorder, and their lines and targets are in the order of the bodies. A body is
 * tidy if its lines, and the calls inlined into it, are sorted by site and have no repeats.
 * Zeroed, this is empty. */
struct bodies {
    VEC(struct body) all;
    VEC(struct body_line) lines;
    VEC(struct call_target) targets;
};

/* The lines of a body end where those of the next begin; `body` may be one past the last. */
static inline uint32_t bodies_first_line(const struct bodies *bodies, body_id body)
{
    return body < bodies->all.count ? bodies->all.at[body].first_line
                                    : (uint32_t)bodies->lines.count;
}

static inline uint32_t bodies_first_target(const struct bodies *bodies, body_id body)
{
    return body < bodies->all.count ? bodies->all.at[body].first_target
                                    : (uint32_t)bodies->targets.count;
}

/* The lines and targets that are pushed next belong to this body. It is open until closed. */
static inline body_id bodies_open(struct bodies *bodies, code_site site, function_id function,
                                  uint64_t total)
{
    return (body_id)vec_push(&bodies->all,
                             (struct body){.site = site,
                                           .total = total,
                                           .function = function,
                                           .first_line = (uint32_t)bodies->lines.count,
                                           .first_target = (uint32_t)bodies->targets.count});
}

static inline void bodies_close(struct bodies *bodies, body_id body)
{
    bodies->all.at[body].end = bodies->all.count & INT32_MAX;
}

/* Counts stop at the largest value, as in LLVM, where it also stands for "unknown". */
static inline uint64_t counts_add(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

/* Appends to `to` one tidy body that is the sum of `terms`, leaving out whatever is inlined more
 * than `depth` deep. The first term gives the function, the site and `duplicated`. */
body_id bodies_add_sum(struct bodies *to, const struct bodies *from, const id_vec *terms,
                       size_t depth);

/* Appends all of `from`, and returns what that adds to its ids. */
body_id bodies_append(struct bodies *to, const struct bodies *from);

/* Removes `first` and every body after it. */
void bodies_truncate(struct bodies *bodies, body_id first);
void bodies_free(struct bodies *bodies);

#endif

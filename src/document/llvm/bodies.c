#include "document/llvm/bodies.h"

#include "base/sort.h"

/* A line (with NO_ID for its function), a call target or an inlined call of one of the terms. */
struct part {
    code_site site;
    uint64_t value; /* a count, or the id of the inlined body */
    function_id function;
};

/* A body of the sum whose inlined calls are still being added: those in `calls` from `first` on. */
struct unfinished {
    body_id body;
    size_t first;
};

struct summing {
    struct bodies *to;
    const struct bodies *from;
    id_vec terms;
    VEC(struct part) parts;
    VEC(struct keyed) order; /* of the parts */
    VEC(struct part) calls;  /* a stack, with the next one on top */
    VEC(struct unfinished) path;
};

void code_site_add(struct buffer *out, code_site site)
{
    buffer_add_unsigned(out, site >> 32);
    if ((uint32_t)site) {
        buffer_add_byte(out, '.');
        buffer_add_unsigned(out, (uint32_t)site);
    }
}

static bool are_alike(const struct part *a, const struct part *b)
{
    return a->site == b->site && a->function == b->function;
}

/* By site, and then by function with NO_ID first. Parts that are alike keep their order. */
static void order_parts(struct summing *sum)
{
    const struct part *parts = sum->parts.at;
    sum->order.count = 0;
    for (uint32_t i = 0; i < sum->parts.count; i++)
        vec_push(&sum->order, (struct keyed){(function_id)(parts[i].function + 1), i});
    sort_keyed(sum->order.at, sum->order.count);
    for (size_t i = 0; i < sum->order.count; i++)
        sum->order.at[i].key = parts[sum->order.at[i].id].site;
    sort_keyed(sum->order.at, sum->order.count);
}

static void gather_lines(struct summing *sum, body_id term)
{
    const struct bodies *from = sum->from;
    const struct body_line *lines = from->lines.at;
    for (uint32_t i = from->all.at[term].first_line; i < bodies_first_line(from, term + 1); i++)
        vec_push(&sum->parts, (struct part){lines[i].site, lines[i].count, NO_ID});
    for (uint32_t i = from->all.at[term].first_target; i < bodies_first_target(from, term + 1);
         i++) {
        const struct call_target *target = &from->targets.at[i];
        vec_push(&sum->parts,
                 (struct part){lines[target->line].site, target->count, target->function});
    }
}

static void add_lines(struct summing *sum)
{
    struct bodies *to = sum->to;
    sum->parts.count = 0;
    for (size_t i = 0; i < sum->terms.count; i++)
        gather_lines(sum, sum->terms.at[i]);
    order_parts(sum);
    for (size_t i = 0; i < sum->order.count;) {
        const struct part *first = &sum->parts.at[sum->order.at[i].id];
        uint64_t count = 0;
        for (; i < sum->order.count && are_alike(first, &sum->parts.at[sum->order.at[i].id]); i++)
            count = counts_add(count, sum->parts.at[sum->order.at[i].id].value);
        if (first->function == NO_ID)
            vec_push(&to->lines, (struct body_line){first->site, count});
        else
            vec_push(&to->targets,
                     (struct call_target){(uint32_t)to->lines.count - 1, first->function, count});
    }
}

static void stack_calls(struct summing *sum)
{
    const struct body *all = sum->from->all.at;
    sum->parts.count = 0;
    for (size_t i = 0; i < sum->terms.count; i++) {
        const body_id term = sum->terms.at[i];
        for (body_id call = term + 1; call < all[term].end; call = all[call].end)
            vec_push(&sum->parts, (struct part){all[call].site, call, all[call].function});
    }
    order_parts(sum);
    for (size_t i = sum->order.count; i-- > 0;)
        vec_push(&sum->calls, sum->parts.at[sum->order.at[i].id]);
}

static void open_sum_of_terms(struct summing *sum, size_t depth)
{
    const struct body *first = &sum->from->all.at[sum->terms.at[0]];
    uint64_t total = 0;
    for (size_t i = 0; i < sum->terms.count; i++)
        total = counts_add(total, sum->from->all.at[sum->terms.at[i]].total);
    const body_id body = bodies_open(sum->to, first->site, first->function, total);
    sum->to->all.at[body].duplicated = first->duplicated;
    add_lines(sum);
    if (vec_push(&sum->path, (struct unfinished){body, sum->calls.count}) < depth)
        stack_calls(sum);
}

/* Closes the bodies that are complete, and takes the next calls that are alike as the terms. */
static bool take_terms(struct summing *sum)
{
    for (; sum->path.count && vec_last(&sum->path)->first == sum->calls.count; sum->path.count--)
        bodies_close(sum->to, vec_last(&sum->path)->body);
    if (!sum->path.count)
        return false;
    const struct part next = *vec_last(&sum->calls);
    sum->terms.count = 0;
    do
        vec_push(&sum->terms, (body_id)vec_last(&sum->calls)->value);
    while (--sum->calls.count > vec_last(&sum->path)->first &&
           are_alike(&next, vec_last(&sum->calls)));
    return true;
}

body_id bodies_add_sum(struct bodies *to, const struct bodies *from, const id_vec *terms,
                       size_t depth)
{
    const body_id root = (body_id)to->all.count;
    struct summing sum = {.to = to, .from = from};
    sum.terms.at = memory_copy(terms->at, terms->count, sizeof *terms->at);
    sum.terms.count = sum.terms.capacity = terms->count;
    do
        open_sum_of_terms(&sum, depth);
    while (take_terms(&sum));
    vec_free(&sum.terms);
    vec_free(&sum.parts);
    vec_free(&sum.order);
    vec_free(&sum.calls);
    vec_free(&sum.path);
    return root;
}

body_id bodies_append(struct bodies *to, const struct bodies *from)
{
    const body_id shift = (body_id)to->all.count;
    for (size_t i = 0; i < from->all.count; i++) {
        struct body body = from->all.at[i];
        body.end = (body.end + shift) & INT32_MAX;
        body.first_line += (uint32_t)to->lines.count;
        body.first_target += (uint32_t)to->targets.count;
        vec_push(&to->all, body);
    }
    for (size_t i = 0; i < from->targets.count; i++) {
        vec_push(&to->targets, from->targets.at[i]);
        vec_last(&to->targets)->line += (uint32_t)to->lines.count;
    }
    for (size_t i = 0; i < from->lines.count; i++)
        vec_push(&to->lines, from->lines.at[i]);
    return shift;
}

void bodies_truncate(struct bodies *bodies, body_id first)
{
    bodies->lines.count = bodies_first_line(bodies, first);
    bodies->targets.count = bodies_first_target(bodies, first);
    bodies->all.count = first;
}

void bodies_free(struct bodies *bodies)
{
    vec_free(&bodies->all);
    vec_free(&bodies->lines);
    vec_free(&bodies->targets);
}

/* Adds up what a callgrind file says, block by block, by function, call and source line.
 *
 *     fn=parse         begins a block
 *     12 300           a self cost, on line 12
 *     cfn=lex
 *     calls=4 70
 *     13 900           the inclusive cost of four calls from line 13
 */
#ifndef FORMATS_CALLGRIND_SUMS_H
#define FORMATS_CALLGRIND_SUMS_H

#include "formats/callgrind/invocations.h"
#include "model/line_packer.h"

/* A function at one level of recursion. Valgrind names the deeper ones "fib'2". */
struct level {
    vertex_id vertex;
    function_id function;
    bool is_deep;
};

/* The values of one cost line, by event. Those past `count` are 0. */
struct costs {
    int64_t at[METRIC_LIMIT];
    metric_id count;
};

struct vertex_facts {
    bool recurses; /* it has deeper levels */
    bool has_block;
    bool is_called_at_a_cost;
};

struct sums {
    struct functions *functions;
    struct metrics metrics; /* the events, and then the calls */
    metric_id events;
    struct graph_builder builder;
    struct line_costs lines;
    bool has_places; /* some cost has a line or an address */
    bool has_calls;
    bool overflowed;
    int64_t self_total[METRIC_LIMIT]; /* of the blocks that have ended */

    struct level block; /* its vertex is NO_ID between blocks */
    int64_t block_self[METRIC_LIMIT], block_calls[METRIC_LIMIT];
    listed_calls block_callees;

    VEC(struct vertex_facts) facts;
    cost_vec outermost; /* by vertex and event: the total of its first level */

    /* Only for a file with a block for each call. */
    bool may_be_tree; /* until the blocks show that it is none */
    struct invocations invocations;
    bool repeats_lines;
    struct interner line_keys;
    VEC(struct line_cost) listed_lines; /* by key */
    cost_vec line_values;               /* by key and event */
};

/* There must be fewer than METRIC_LIMIT events. */
void sums_start(struct sums *sums, struct functions *functions, const struct metrics *events,
                bool may_be_tree);
struct level sums_find_level(struct sums *sums, struct function function);

void sums_begin_block(struct sums *sums, struct level level);
void sums_end_block(struct sums *sums);
/* True if sums_add_next_self() may follow. */
bool sums_add_self(struct sums *sums, const struct frame *position, const struct costs *costs);
void sums_add_call(struct sums *sums, const struct frame *position, struct level callee,
                   int64_t count, const struct costs *costs);

static inline void sums_add_all(struct sums *sums, int64_t *to, const int64_t *values,
                                metric_id count)
{
    bool overflowed = false;
    for (metric_id i = 0; i < count; i++)
        overflowed |= __builtin_add_overflow(to[i], values[i], &to[i]);
    sums->overflowed |= overflowed;
}

/* For a self cost that follows another, and differs from it only in its line and address. */
static inline void sums_add_next_self(struct sums *sums, uint32_t line, uint64_t address,
                                      const struct costs *costs)
{
    const struct line_position next = {sums->lines.last.entry, line, address};
    sums_add_all(sums, sums->block_self, costs->at, costs->count);
    if (costs->count == 0)
        return;

    sums->has_places |= (line | address) != 0;
    line_costs_pack(&sums->lines, next, costs->at, costs->count);
}

/* How many functions were called at a cost, and have no block of their own. */
size_t sums_count_missing_callees(const struct sums *sums);

/* A tree if `may_be_tree` was set and the blocks bear it out, and otherwise a graph. */
struct profile *sums_finish(struct sums *sums, struct error *error);
/* Harmless on zeroed sums. */
void sums_free(struct sums *sums);

#endif

/* Builds a call tree, for loaders and filters alike. Nodes may be added in any order, each after
 * its parent. Going past a limit is noted on the way and reported by builder_finish().
 *
 *     stacks added     node       0     1      2     3        builder_finish() renumbers them
 *     main parse       function   main  parse  draw  lex      in preorder, as tree.h needs:
 *     main draw        parent     -     0      0     1        main parse lex draw
 *     main parse lex
 *
 * A format that has added its costs up gives them to builder_add(). One that lists samples gives
 * them all to builder_add_sample(), which also keeps them. The fields are private to src/model. */
#ifndef MODEL_BUILDER_H
#define MODEL_BUILDER_H

#include "base/arithmetic.h"
#include "base/error.h"
#include "model/profile.h"

#include <assert.h>

/* One of a list of siblings. The function is here to keep a search in one cache line. */
struct sibling {
    function_id function;
    node_id first_child, next;
};

/* The first child of a parent that has so many that they are in a hash table instead. */
#define WIDE_PARENT (NO_ID - 1)

/* A reader may put a file's own numbers in the place of functions, and those can be of any size. */
enum { FIRST_WIDE_LIMIT = 1 << 22 };

/* Zeroed, it is none. */
struct wide_child {
    node_id parent;
    uint32_t node_plus_one;
};

struct builder {
    struct functions *functions;
    struct metrics metrics;
    node_id count, capacity;
    function_id *function; /* unused while there are `siblings` */
    node_id *parent;
    int64_t *cost[COLUMN_LIMIT];      /* at node + 1, which makes TREE_ROOT wrap round to 0 */
    uint64_t magnitude[COLUMN_LIMIT]; /* while this fits, so does every sum of costs */
    uint64_t magnitude_bits;          /* every value that any magnitude has had, or-ed together */
    uint64_t negative;
    bool full;
    struct sibling *siblings;          /* at node + 1; made by the first builder_child() */
    VEC(struct wide_child) first_wide; /* by function: its first node under a wide parent */
    struct map wide;                   /* (parent, function) to child, for its later ones */
    id_vec last_stack;                 /* the nodes of the last builder_stack() */
    struct recorded recorded;
};

static inline struct sibling *builder_sibling(const struct builder *builder, node_id node)
{
    return &builder->siblings[(node_id)(node + 1)];
}

/* NO_ID if the wide parent has no such child. Most functions there occur once, and keeping those
 * out of the hash table saves 170 ms of a comparison of a million siblings. */
static inline node_id builder_find_wide(const struct builder *builder, node_id parent,
                                        function_id function)
{
    if (function >= FIRST_WIDE_LIMIT)
        return map_get(&builder->wide, map_pair(parent, function));
    if (function >= builder->first_wide.count)
        return NO_ID;

    const struct wide_child first = builder->first_wide.at[function];
    if (first.node_plus_one == 0 || first.parent == parent)
        return first.node_plus_one - 1;
    return map_get(&builder->wide, map_pair(parent, function));
}

/* `metrics` may be NULL, for a reader that meets them as it goes. */
void builder_start(struct builder *builder, struct functions *functions,
                   const struct metrics *metrics);

/* Makes room for `count` nodes at once, which spares the copying as the arrays grow. */
void builder_expect(struct builder *builder, size_t count);

/* Nodes that exist get 0 in the new metric. NO_ID past METRIC_LIMIT. */
metric_id builder_add_metric(struct builder *builder, const struct metric *metric);

/* Multiplies what a metric holds so far, when a finer unit turns out to be needed. */
void builder_rescale(struct builder *builder, metric_id metric, int64_t factor);
/* Divides and rounds instead, to make room for more. Not for a profile with samples. */
void builder_coarsen(struct builder *builder, metric_id metric, int64_t divisor);

/* For a reader that works out a metric in place, once it has all its nodes: their self costs, by
 * node. builder_recount() has to follow any change to them. */
static inline int64_t *builder_lend_costs(struct builder *builder, metric_id metric)
{
    return builder->cost[metric] + 1;
}

void builder_recount(struct builder *builder, metric_id metric);

/* Finds or makes the child of `parent` (or of TREE_ROOT) that is `function`. */
node_id builder_child(struct builder *builder, node_id parent, function_id function);

/* The same for a line of descendants, each the child of the one before. Fills in `nodes`. */
void builder_descend(struct builder *builder, node_id parent, const function_id *frames,
                     size_t count, node_id *nodes);

/* Makes a child without looking for one: for input that is a tree already. One builder takes
 * either this or builder_child() and builder_stack(), never both. */
node_id builder_append(struct builder *builder, node_id parent, function_id function);

/* Undoes the last builder_append(), whose node must have no cost. */
static inline void builder_take_back(struct builder *builder)
{
    assert(builder->count > 0 && !builder->siblings);
    builder->count--;
}

/* Finds or makes the node of a whole stack, outermost frame first. It is quickest when the stack
 * begins as the one before did. */
node_id builder_stack(struct builder *builder, const function_id *frames, size_t depth);

/* Adds to the self cost of a node, or of TREE_ROOT for a stack with no frames. */
static inline void builder_add(struct builder *builder, node_id node, metric_id metric,
                               int64_t value)
{
    int64_t *cost = &builder->cost[metric][(node_id)(node + 1)];
    *cost = (int64_t)((uint64_t)*cost + (uint64_t)value);
    builder->magnitude[metric] += magnitude_of(value);
    builder->magnitude_bits |= builder->magnitude[metric];
    builder->negative |= (uint64_t)(value < 0) << metric;
}

/* The same for `count` neighbouring nodes of another tree, given by their running costs: each
 * one's self cost, times `factor`, goes to its node in `moved_to`. */
void builder_add_moved(struct builder *builder, metric_id metric, const int64_t *running,
                       const node_id *moved_to, size_t count, int64_t factor);

/* builder_append() and a builder_add() for each of the builder's `metric_count` metrics, in one. */
static inline node_id builder_append_with_costs(struct builder *builder, node_id parent,
                                                function_id function, const uint32_t *costs,
                                                metric_id metric_count)
{
    assert(metric_count == builder->metrics.count);
    node_id node = builder->count;
    if (node < builder->capacity) {
        builder->count++;
        builder->function[node] = function;
        builder->parent[node] = parent;
    } else {
        node = builder_append(builder, parent, function);
    }

    uint64_t bits = 0;
#pragma GCC unroll 4
    for (metric_id metric = 0; metric < metric_count; metric++) {
        builder->cost[metric][(size_t)node + 1] = costs[metric];
        builder->magnitude[metric] += costs[metric];
        bits |= builder->magnitude[metric];
    }
    builder->magnitude_bits |= bits;
    return node;
}

/* Keeps a sample, and adds it to its stack's node. `values` has one number for each metric. */
void builder_add_sample(struct builder *builder, struct sample sample, const int64_t *values);

/* The tables that a sample's labels and stack are numbered in. */
static inline struct labels *builder_labels(struct builder *builder)
{
    return &builder->recorded.labels;
}

static inline struct stacks *builder_stacks(struct builder *builder)
{
    return &builder->recorded.stacks;
}

/* For samples_start_at_zero() and samples_set_durations(), once all are added. */
static inline struct samples *builder_samples(struct builder *builder)
{
    return &builder->recorded.samples;
}

/* For a format that has added up its costs by line. */
static inline struct line_costs *builder_lines(struct builder *builder)
{
    return &builder->recorded.lines;
}

/* A reader may change how the metrics are described, but not their number. */
static inline struct metrics *builder_metrics(struct builder *builder)
{
    return &builder->metrics;
}

static inline struct functions *builder_functions(const struct builder *builder)
{
    return builder->functions;
}

static inline node_id builder_node_count(const struct builder *builder)
{
    return builder->count;
}

static inline function_id builder_function(const struct builder *builder, node_id node)
{
    return builder->siblings ? builder_sibling(builder, node)->function : builder->function[node];
}

/* For a reader that learns what a node is only later. No node can be looked for after this. */
static inline void builder_set_function(struct builder *builder, node_id node, function_id function)
{
    if (builder->siblings)
        builder_sibling(builder, node)->function = function;
    else
        builder->function[node] = function;
}

static inline node_id builder_parent(const struct builder *builder, node_id node)
{
    return builder->parent[node];
}

static inline int64_t builder_self(const struct builder *builder, node_id node, metric_id metric)
{
    return builder->cost[metric][(node_id)(node + 1)];
}

/* The sum of the sizes of all that has been added to a metric. */
static inline uint64_t builder_magnitude(const struct builder *builder, metric_id metric)
{
    return builder->magnitude[metric];
}

/* Makes builder_finish() fail, for a cost that did not fit before it could be added. */
static inline void builder_note_overflow(struct builder *builder)
{
    builder->magnitude_bits = UINT64_MAX;
}

/* Checks the limits and puts the nodes in preorder. Either way the builder is spent. */
struct profile *builder_finish(struct builder *builder, struct error *error);
/* The same for a builder that was started with no metrics, and whose samples were given to
 * samples_add(). Their costs take memory only once the indexes have gone, and never move: 280,000
 * pprof samples of four metrics peak 50 MB lower like this. */
struct profile *builder_finish_samples(struct builder *builder, const struct metrics *metrics,
                                       struct error *error);
/* builder_finish() that also tells each node's new number: `*place` is to be freed, and is NULL if
 * all kept theirs. */
struct profile *builder_finish_placed(struct builder *builder, node_id **place,
                                      struct error *error);
/* Harmless on a builder that is spent or zeroed. */
void builder_discard(struct builder *builder);

#endif

#include "model/builder.h"

#include "base/progress.h"
#include "model/preorder.h"

#include <assert.h>

/* A parent with more children than this is wide. */
enum { LONGEST_LIST = 8 };

static void start_metric(struct builder *builder, const struct metric *metric)
{
    const metric_id id = builder->metrics.count++;
    builder->metrics.at[id] = *metric;
    builder->cost[id] = memory_zeroed((size_t)builder->capacity + 1, sizeof(int64_t));
}

static void start_metrics(struct builder *builder, const struct metrics *metrics)
{
    builder->metrics.preferred = metrics->preferred;
    builder->metrics.estimate = metrics->estimate;
    builder->metrics.period = metrics->period;
    for (metric_id metric = 0; metric < metrics->count; metric++)
        start_metric(builder, &metrics->at[metric]);
}

void builder_start(struct builder *builder, struct functions *functions,
                   const struct metrics *metrics)
{
    *builder = (struct builder){.functions = functions};
    if (metrics)
        start_metrics(builder, metrics);
}

metric_id builder_add_metric(struct builder *builder, const struct metric *metric)
{
    if (builder->metrics.count >= METRIC_LIMIT)
        return NO_ID;
    start_metric(builder, metric);
    return builder->metrics.count - 1;
}

void builder_rescale(struct builder *builder, metric_id metric, int64_t factor)
{
    uint64_t *magnitude = &builder->magnitude[metric];
    if (__builtin_mul_overflow(*magnitude, (uint64_t)factor, magnitude))
        builder->magnitude_bits = UINT64_MAX;
    builder->magnitude_bits |= *magnitude;
    if (builder->magnitude_bits > INT64_MAX)
        return;
    for (size_t i = 0; i <= builder->count; i++)
        builder->cost[metric][i] *= factor;
    recorded_scale(&builder->recorded, metric, factor);
}

void builder_coarsen(struct builder *builder, metric_id metric, int64_t divisor)
{
    assert(recorded_is_empty(&builder->recorded));
    for (size_t i = 0; i <= builder->count; i++) {
        int64_t *cost = &builder->cost[metric][i];
        *cost = *cost / divisor + *cost % divisor * 2 / divisor;
    }
    builder_recount(builder, metric);
}

void builder_recount(struct builder *builder, metric_id metric)
{
    const int64_t *cost = builder->cost[metric];
    uint64_t magnitude = 0, bits = 0;
    int64_t signs = 0;
    for (size_t i = 0; i <= builder->count; i++) {
        magnitude += magnitude_of(cost[i]);
        bits |= magnitude;
        signs |= cost[i];
    }

    builder->magnitude[metric] = magnitude;
    builder->magnitude_bits |= bits;
    builder->negative |= (uint64_t)(signs < 0) << metric;
}

static void set_capacity(struct builder *builder, size_t capacity)
{
    builder->capacity = (node_id)capacity;
    builder->parent = memory_resize(builder->parent, capacity, sizeof *builder->parent);
    for (metric_id metric = 0; metric < builder->metrics.count; metric++)
        builder->cost[metric] = memory_resize(builder->cost[metric], capacity + 1, sizeof(int64_t));
    if (builder->siblings)
        builder->siblings = memory_resize(builder->siblings, capacity + 1, sizeof(struct sibling));
    else
        builder->function = memory_resize(builder->function, capacity, sizeof *builder->function);
}

void builder_expect(struct builder *builder, size_t count)
{
    const size_t capacity = MIN(count, NODE_LIMIT);
    if (capacity > builder->capacity)
        set_capacity(builder, capacity);
}

static bool grow(struct builder *builder, size_t more)
{
    const size_t needed = builder->count + more;
    builder_expect(builder, MAX(MAX((size_t)builder->capacity * 2, 1024), needed));
    return needed <= builder->capacity;
}

/* False if the tree may not have so many more nodes. */
static inline bool make_room(struct builder *builder, size_t more)
{
    return more <= builder->capacity - builder->count || grow(builder, more);
}

static inline node_id add_node(struct builder *builder, node_id parent)
{
    if (!make_room(builder, 1)) {
        builder->full = true;
        return builder->count - 1;
    }

    const node_id node = builder->count++;
    builder->parent[node] = parent;
    for (metric_id metric = 0; metric < builder->metrics.count; metric++)
        builder->cost[metric][node + 1] = 0;
    return node;
}

node_id builder_append(struct builder *builder, node_id parent, function_id function)
{
    const node_id node = add_node(builder, parent);
    builder->function[node] = function;
    return node;
}

static node_id append_sibling(struct builder *builder, node_id parent, function_id function,
                              node_id next)
{
    const node_id node = add_node(builder, parent);
    *builder_sibling(builder, node) = (struct sibling){function, NO_ID, next};
    return node;
}

static void note_wide(struct builder *builder, node_id parent, function_id function, node_id child)
{
    if (function < FIRST_WIDE_LIMIT)
        vec_extend(&builder->first_wide, (size_t)function + 1);

    if (function < FIRST_WIDE_LIMIT && builder->first_wide.at[function].node_plus_one == 0)
        builder->first_wide.at[function] = (struct wide_child){parent, child + 1};
    else
        map_set(&builder->wide, map_pair(parent, function), child);
}

static node_id wide_child(struct builder *builder, node_id parent, function_id function)
{
    node_id child = builder_find_wide(builder, parent, function);
    if (child == NO_ID) {
        child = append_sibling(builder, parent, function, NO_ID);
        note_wide(builder, parent, function, child);
    }
    return child;
}

static void widen(struct builder *builder, node_id parent)
{
    node_id child = builder_sibling(builder, parent)->first_child;
    for (; child != NO_ID; child = builder_sibling(builder, child)->next)
        note_wide(builder, parent, builder_sibling(builder, child)->function, child);
    builder_sibling(builder, parent)->first_child = WIDE_PARENT;
}

node_id builder_child(struct builder *builder, node_id parent, function_id function)
{
    if (!builder->siblings) {
        assert(builder->count == 0);
        builder->siblings = memory_alloc((size_t)builder->capacity + 1, sizeof(struct sibling));
        builder_sibling(builder, TREE_ROOT)->first_child = NO_ID;
    }
    if (builder->full)
        return TREE_ROOT;
    const node_id first = builder_sibling(builder, parent)->first_child;
    if (first == WIDE_PARENT)
        return wide_child(builder, parent, function);
    unsigned length = 0;
    for (node_id child = first; child != NO_ID;
         child = builder_sibling(builder, child)->next, length++)
        if (builder_sibling(builder, child)->function == function)
            return child;
    if (length == LONGEST_LIST) {
        widen(builder, parent);
        return wide_child(builder, parent, function);
    }
    const node_id node = append_sibling(builder, parent, function, first);
    builder_sibling(builder, parent)->first_child = node;
    return node;
}

/* Below a node that has no children. Most nodes of a sampled profile are made like this. */
static void append_line(struct builder *builder, node_id parent, const function_id *frames,
                        size_t count, node_id *nodes)
{
    const node_id first = builder->count;
    builder->count += (node_id)count;
    for (metric_id metric = 0; metric < builder->metrics.count; metric++)
        memset(&builder->cost[metric][first + 1], 0, count * sizeof(int64_t));

    builder_sibling(builder, parent)->first_child = first;
    for (node_id i = 0; i < count; i++) {
        const node_id node = first + i;
        builder->parent[node] = parent;
        *builder_sibling(builder, node) = (struct sibling){frames[i], node + 1, NO_ID};
        nodes[i] = parent = node;
    }
    builder_sibling(builder, parent)->first_child = NO_ID;
}

void builder_descend(struct builder *builder, node_id parent, const function_id *frames,
                     size_t count, node_id *nodes)
{
    for (size_t level = 0; level < count; level++) {
        const size_t left = count - level;
        const bool is_leaf =
            builder->siblings && builder_sibling(builder, parent)->first_child == NO_ID;
        if (is_leaf && make_room(builder, left)) {
            append_line(builder, parent, frames + level, left, nodes + level);
            return;
        }
        nodes[level] = parent = builder_child(builder, parent, frames[level]);
    }
}

node_id builder_stack(struct builder *builder, const function_id *frames, size_t depth)
{
    id_vec *path = &builder->last_stack;
    if (builder->full)
        return TREE_ROOT;
    size_t level = 0;
    while (level < MIN(depth, path->count) &&
           builder_sibling(builder, path->at[level])->function == frames[level])
        level++;
    path->count = depth;
    if (depth == 0)
        return TREE_ROOT;

    vec_reserve(path, depth);
    const node_id parent = level ? path->at[level - 1] : TREE_ROOT;
    builder_descend(builder, parent, frames + level, depth - level, path->at + level);
    return path->at[depth - 1];
}

void builder_add_moved(struct builder *builder, metric_id metric, const int64_t *running,
                       const node_id *moved_to, size_t count, int64_t factor)
{
    int64_t *const cost = builder->cost[metric];
    uint64_t magnitude = builder->magnitude[metric], bits = 0;
    int64_t signs = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t value;
        bits |= 0 - (uint64_t)__builtin_mul_overflow(running[i + 1] - running[i], factor, &value);
        int64_t *to = &cost[(node_id)(moved_to[i] + 1)];
        *to = (int64_t)((uint64_t)*to + (uint64_t)value);
        bits |= magnitude += magnitude_of(value);
        signs |= value;
    }
    builder->magnitude[metric] = magnitude;
    builder->magnitude_bits |= bits;
    builder->negative |= (uint64_t)(signs < 0) << metric;
}

void builder_add_sample(struct builder *builder, struct sample sample, const int64_t *values)
{
    struct recorded *recorded = &builder->recorded;
    const node_id node = stack_node(&recorded->stacks, sample.stack);
    for (metric_id metric = 0; metric < builder->metrics.count; metric++)
        builder_add(builder, node, metric, values[metric]);

    samples_add(&recorded->samples, sample, values, builder->metrics.count);
}

static void free_indexes(struct builder *builder)
{
    free(builder->siblings);
    builder->siblings = NULL;
    vec_free(&builder->first_wide);
    map_free(&builder->wide);
    vec_free(&builder->last_stack);
    stacks_free_indexes(&builder->recorded.stacks);
}

void builder_discard(struct builder *builder)
{
    free_indexes(builder);
    free(builder->function);
    free(builder->parent);
    for (metric_id metric = 0; metric < builder->metrics.count; metric++)
        free(builder->cost[metric]);
    recorded_free(&builder->recorded);
    *builder = (struct builder){0};
}

static bool is_too_deep(const struct tree *tree)
{
    /* A subtree too small to reach the limit is passed over whole. */
    id_vec path = {0};
    size_t deepest = 0;
    for (node_id node = 0; node < tree->limit && deepest < DEPTH_LIMIT;) {
        const size_t depth = tree_advance_path(tree, &path, node);
        deepest = MAX(deepest, depth);
        node = depth + (tree->end[node] - node) <= DEPTH_LIMIT ? tree->end[node] : node + 1;
    }
    vec_free(&path);
    return deepest >= DEPTH_LIMIT;
}

static int64_t *running_magnitudes(const int64_t *cost, size_t count)
{
    int64_t *running = memory_alloc(count + 1, sizeof *running);
    running[0] = 0;
    for (size_t i = 1; i <= count; i++)
        running[i] = running[i - 1] + (int64_t)magnitude_of(cost[i]);
    return running;
}

/* Turns the builder's arrays into the profile's, in place. */
static struct profile *hand_over(struct builder *builder, node_id *end)
{
    struct profile *profile = profile_create(builder->functions, &builder->metrics);
    struct tree *tree = &profile->tree;
    *tree = (struct tree){
        .limit = builder->count, .function = builder->function, .parent = builder->parent};
    tree->end = end;

    for (metric_id metric = 0; metric < builder->metrics.count; metric++) {
        progress_poll(metric, builder->metrics.count);
        int64_t *running = tree->running_cost[metric] = builder->cost[metric];
        if (builder->negative >> metric & 1)
            tree->running_magnitude[metric] = running_magnitudes(running, builder->count);
        tree->root_cost[metric] = running[0];
        int64_t sum = running[0] = 0;
        for (size_t i = 1; i <= builder->count; i++)
            running[i] = sum += running[i];
    }
    profile->negative = builder->negative;
    profile_take_recorded(profile, &builder->recorded);
    *builder = (struct builder){0};
    return profile;
}

static bool check_limits(const struct builder *builder, struct error *error)
{
    if (builder->full)
        return fail(error, "the call tree has more than 500 million nodes");
    if (progress_cancelled())
        return fail(error, "cancelled");
    if (builder->magnitude_bits > INT64_MAX)
        return fail(error, "the costs overflow 64 bits when they are added up");
    return true;
}

/* Frees `end`, which is what builder_put_in_preorder() gave. */
static struct profile *finish_in_preorder(struct builder *builder, node_id *end,
                                          struct error *error)
{
    if (!check_limits(builder, error)) {
        free(end);
        builder_discard(builder);
        return NULL;
    }

    struct profile *profile = hand_over(builder, end);
    if (!is_too_deep(&profile->tree))
        return profile;
    fail(error, "a stack is more than 1,000,000 frames deep");
    profile_release(profile);
    return NULL;
}

/* The siblings' memory becomes the array of functions. Keeping both all along took 16 MB more for
 * 4 million nodes. */
static void keep_only_functions(struct builder *builder)
{
    char *memory = (char *)builder->siblings;
    for (node_id node = 0; node < builder->count; node++) {
        const function_id function = builder_sibling(builder, node)->function;
        memcpy(memory + node * sizeof function, &function, sizeof function);
    }

    free(builder->function);
    builder->function = memory_resize(memory, builder->count, sizeof *builder->function);
    builder->siblings = NULL;
}

/* NULL for a builder that is going to fail. */
static node_id *order_nodes(struct builder *builder, node_id **place)
{
    *place = NULL;
    if (builder->siblings)
        keep_only_functions(builder);
    free_indexes(builder);
    if (builder->full || progress_cancelled())
        return NULL;

    /* A sum keeps the tree of each of its files, so room to spare would add up. */
    set_capacity(builder, builder->count);
    return builder_put_in_preorder(builder, place);
}

struct profile *builder_finish(struct builder *builder, struct error *error)
{
    node_id *place = NULL;
    struct profile *profile = builder_finish_placed(builder, &place, error);
    free(place);
    return profile;
}

struct profile *builder_finish_placed(struct builder *builder, node_id **place, struct error *error)
{
    return finish_in_preorder(builder, order_nodes(builder, place), error);
}

struct profile *builder_finish_samples(struct builder *builder, const struct metrics *metrics,
                                       struct error *error)
{
    assert(builder->metrics.count == 0);
    node_id *place;
    node_id *end = order_nodes(builder, &place);
    free(place);
    start_metrics(builder, metrics);

    const struct samples *samples = &builder->recorded.samples;
    for (size_t sample = 0; sample < samples->count && progress_step(sample, samples->count);
         sample++) {
        const node_id node = stack_node(&builder->recorded.stacks, samples->stack[sample]);
        for (metric_id metric = 0; metric < metrics->count; metric++)
            builder_add(builder, node, metric, column_at(&samples->value[metric], sample));
    }
    return finish_in_preorder(builder, end, error);
}

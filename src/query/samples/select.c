#include "query/samples/select.h"

#include "query/samples/copier.h"
#include "query/samples/cursor.h"
#include "query/samples/label_rows.h"

#include <assert.h>

/* Self costs on the loaded tree's nodes. Both arrays go by the node plus one. */
struct sums {
    metric_id metric_count;
    int64_t *cost; /* all the metrics of a node together */
    bool *is_needed;
};

static struct sums sum_samples(const struct profile *loaded, const struct selection *selection)
{
    const size_t count = (size_t)loaded->tree.limit + 1;
    const metric_id metric_count = loaded->metrics.count;
    const struct sums sums = {metric_count, memory_zeroed(count * metric_count, sizeof(int64_t)),
                              memory_zeroed(count, sizeof(bool))};

    struct sample_cursor cursor;
    cursor_start_selected(&cursor, loaded, selection);
    while (cursor_next(&cursor)) {
        /* No sum overflows, as the sizes of all the samples together did not. */
        const size_t at = (node_id)(cursor.node + 1);
        sums.is_needed[at] = true;
        for (metric_id metric = 0; metric < metric_count; metric++)
            sums.cost[at * metric_count + metric] += cursor_value(&cursor, metric);
    }

    /* Callers come before their callees, so one pass backwards reaches them all. */
    for (node_id node = loaded->tree.limit; node-- > 0;)
        sums.is_needed[(node_id)(loaded->tree.parent[node] + 1)] |= sums.is_needed[node + 1];
    return sums;
}

static void add_costs(struct builder *builder, node_id node, const struct sums *sums, size_t at)
{
    for (metric_id metric = 0; metric < sums->metric_count; metric++)
        builder_add(builder, node, metric, sums->cost[at * sums->metric_count + metric]);
}

struct profile *samples_select(struct profile *loaded, const struct selection *selection,
                               struct error *error)
{
    if (!selection->by_time && selection->label_sets.count == 0)
        return profile_retain(loaded);

    const struct tree *tree = &loaded->tree;
    const struct sums sums = sum_samples(loaded, selection);
    node_fate *fates = memory_zeroed((size_t)tree->limit + 1, sizeof *fates);

    struct builder builder;
    builder_start(&builder, loaded->functions, &loaded->metrics);
    builder_expect(&builder, tree->limit);
    fates[0] = fate_of(TREE_ROOT, FATE_KEEPS_BOTH);
    add_costs(&builder, TREE_ROOT, &sums, 0);

    for (node_id node = 0; node < tree->limit; node++) {
        if (!sums.is_needed[node + 1])
            continue;
        const node_id parent = fate_node(fates[(node_id)(tree->parent[node] + 1)]);
        const node_id copy = builder_append(&builder, parent, tree->function[node]);
        fates[node + 1] = fate_of(copy, FATE_KEEPS_BOTH);
        add_costs(&builder, copy, &sums, node + 1);
    }
    free(sums.cost);
    free(sums.is_needed);

    /* The nodes were made in preorder, so they stay where they are. */
    struct profile *selected = builder_finish(&builder, error);
    lineage_follow_tree(
        selected, &(struct tree_step){.from = loaded, .fates = fates, .selection = selection});
    free(fates);
    return selected;
}

/* What a loaded node has become under one top row. */
struct node_copy {
    function_id top;
    node_id node_plus_one; /* 0 if there is none yet */
};

struct splitting {
    const struct profile *loaded;
    struct text key; /* its bytes are NULL for a copy, which has no new top rows */
    bool compares_runs;
    struct builder builder;
    struct sample_copier copier;
    function_id *top_of; /* by label set; NO_ID until it is needed */
    struct map stacks;   /* a top row's function and a loaded stack, to the new stack */
    node_id *moved_to;   /* by loaded node, for a copy; NO_ID until a sample ends there */
    /* Most nodes of a large tree are under one top row alone, and need no search. With the
     * copier's list of frames, that takes the split of a large perf.data from 1.5 to 0.6 s. */
    struct node_copy *first_copy; /* by loaded node */
    struct map later_copies;      /* a top row's function and a loaded node, to the new node */
    id_vec missing;
};

/* The key as its module keeps a thread called main apart from the function. */
static function_id top_function(struct splitting *splitting, label_set set)
{
    if (!splitting->key.at || splitting->top_of[set] != NO_ID)
        return splitting->top_of[set];

    const struct text key = splitting->key;
    const struct label *label = label_set_find(&splitting->loaded->recorded->labels, set, key);
    struct buffer name = {0};
    if (!label)
        buffer_printf(&name, "(no %.*s)", TEXT_ARG(key));
    else if (splitting->compares_runs)
        label_add_lasting_value(&name, *label);
    else
        buffer_add(&name, label->value);

    const struct function top = {.symbol = buffer_text(&name), .module = key};
    splitting->top_of[set] = functions_add(splitting->loaded->functions, &top);
    vec_free(&name);
    return splitting->top_of[set];
}

static node_id find_copy(const struct splitting *splitting, function_id top, node_id loaded_node)
{
    const struct node_copy first = splitting->first_copy[loaded_node];
    if (first.node_plus_one == 0)
        return NO_ID;
    if (first.top == top)
        return first.node_plus_one - 1;
    return map_get(&splitting->later_copies, map_pair(top, loaded_node));
}

static void note_copy(struct splitting *splitting, function_id top, node_id loaded_node,
                      node_id node)
{
    if (splitting->first_copy[loaded_node].node_plus_one == 0)
        splitting->first_copy[loaded_node] = (struct node_copy){top, node + 1};
    else
        map_set(&splitting->later_copies, map_pair(top, loaded_node), node);
}

/* Climbs only as far as a node that is known, or a deep stack would be walked once for each level.
 */
static node_id node_under(struct splitting *splitting, function_id top, node_id loaded_node)
{
    const struct tree *tree = &splitting->loaded->tree;
    id_vec *missing = &splitting->missing;
    node_id node = NO_ID;
    for (; loaded_node != TREE_ROOT; loaded_node = tree->parent[loaded_node]) {
        node = find_copy(splitting, top, loaded_node);
        if (node != NO_ID)
            break;
        vec_push(missing, loaded_node);
    }
    if (loaded_node == TREE_ROOT)
        node = top == NO_ID ? TREE_ROOT : builder_child(&splitting->builder, TREE_ROOT, top);

    while (missing->count) {
        loaded_node = missing->at[--missing->count];
        node = builder_child(&splitting->builder, node, tree->function[loaded_node]);
        note_copy(splitting, top, loaded_node, node);
    }
    return node;
}

static stack_id split_stack(struct splitting *splitting, const struct sample_cursor *cursor)
{
    const function_id top = top_function(splitting, cursor->labels);
    const uint64_t key = map_pair(top, cursor->stack);
    stack_id stack = map_get(&splitting->stacks, key);
    if (stack == NO_ID) {
        const node_id node = node_under(splitting, top, cursor->loaded_node);
        stack = copier_stack(&splitting->copier, cursor->stack, node, top != NO_ID);
        map_set(&splitting->stacks, key, stack);
        if (cursor->loaded_node != TREE_ROOT)
            splitting->moved_to[cursor->loaded_node] = node;
    }
    return stack;
}

static void split_samples(struct splitting *splitting, const struct selection *selection)
{
    struct sample_cursor cursor;
    cursor_start_selected(&cursor, splitting->loaded, selection);
    while (cursor_next(&cursor)) {
        int64_t values[METRIC_LIMIT];
        for (metric_id metric = 0; metric < splitting->loaded->metrics.count; metric++)
            values[metric] = cursor_value(&cursor, metric);

        const struct sample sample = {cursor_time(&cursor).start, split_stack(splitting, &cursor),
                                      copier_labels(&splitting->copier, cursor.labels)};
        builder_add_sample(&splitting->builder, sample, values);
    }
}

struct profile *samples_split(const struct profile *loaded, const struct selection *selection,
                              struct text key, bool compares_runs, struct error *error)
{
    assert(loaded->recorded);
    struct splitting splitting = {.loaded = loaded, .key = key, .compares_runs = compares_runs};
    splitting.top_of = ids_unset(labels_set_count(&loaded->recorded->labels));
    splitting.moved_to = ids_unset(loaded->tree.limit);
    splitting.first_copy = memory_zeroed(loaded->tree.limit, sizeof *splitting.first_copy);
    builder_start(&splitting.builder, loaded->functions, &loaded->metrics);
    copier_start(&splitting.copier, loaded->recorded, &splitting.builder);

    split_samples(&splitting, selection);

    /* No format has both labels to split by and lines that are added up. */
    if (!key.at)
        copier_add_line_shares(&splitting.copier, &loaded->tree, splitting.moved_to);

    const struct samples *samples = &loaded->recorded->samples;
    if (samples->have_durations)
        samples_set_durations(builder_samples(&splitting.builder), samples->duration_metric,
                              &loaded->metrics.at[samples->duration_metric]);

    copier_free(&splitting.copier);
    free(splitting.top_of);
    free(splitting.moved_to);
    map_free(&splitting.stacks);
    free(splitting.first_copy);
    map_free(&splitting.later_copies);
    vec_free(&splitting.missing);
    return builder_finish(&splitting.builder, error);
}

struct profile *samples_copy(const struct profile *loaded, const struct selection *selection,
                             struct error *error)
{
    return samples_split(loaded, selection, (struct text){0}, false, error);
}

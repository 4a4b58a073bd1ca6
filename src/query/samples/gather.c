#include "query/samples/gather.h"

#include "base/progress.h"
#include "query/lines/added_up.h"
#include "query/samples/cursor.h"

struct gathering {
    const struct profile *profile;
    metric_id first_column, metric_count;
    struct recorded gathered;
    id_vec path;   /* the nodes of one stack, the top row first */
    id_vec frames; /* one for each of those */
};

static int64_t self_of(const struct tree *tree, metric_id column, node_id node)
{
    return node == TREE_ROOT ? tree->root_cost[column] : tree_self(tree, column, node);
}

/* Leaves `frames` with no line at any level. */
static void start_stack(struct gathering *gathering, node_id node)
{
    tree_move_path(&gathering->profile->tree, &gathering->path, node);
    const frame_id unknown = stacks_add_frame(&gathering->gathered.stacks, &(struct frame){0});

    gathering->frames.count = 0;
    for (size_t level = 0; level < gathering->path.count; level++)
        vec_push(&gathering->frames, unknown);
}

static frame_id copy_line(struct gathering *gathering, const struct frame *frame)
{
    return stacks_add_frame(&gathering->gathered.stacks,
                            &(struct frame){.file = frame->file, .line = frame->line});
}

static stack_id finish_stack(struct gathering *gathering, node_id node)
{
    return stacks_add(&gathering->gathered.stacks, node, gathering->frames.at,
                      gathering->frames.count);
}

/* Both stacks are walked from the leaf. Where a filter has made one level of several frames, it
 * gets the line of the innermost. */
static stack_id copy_stack(struct gathering *gathering, const struct sample_cursor *cursor)
{
    const struct stacks *stacks = &cursor->recorded->stacks;
    start_stack(gathering, cursor->node);

    size_t level = gathering->path.count;
    node_id loaded_node = cursor->loaded_node;
    for (size_t loaded_level = stack_depth(stacks, cursor->stack); loaded_level > 0 && level > 0;
         loaded_level--) {
        const node_fate fate = lineage_fate(&cursor->lineage, loaded_node);
        loaded_node = cursor->lineage.ancestor->tree.parent[loaded_node];
        if (!(fate & FATE_KEEPS_FRAME) || fate_node(fate) != gathering->path.at[level - 1])
            continue;

        const frame_id frame = stack_frame(stacks, cursor->stack, loaded_level - 1);
        gathering->frames.at[--level] = copy_line(gathering, &stacks->frames.at[frame]);
    }
    return finish_stack(gathering, cursor->node);
}

static void copy_samples(struct gathering *gathering, bool with_lines)
{
    const struct profile *profile = gathering->profile;
    struct recorded *gathered = &gathering->gathered;
    struct sample_cursor cursor;
    const bool has_times = cursor_start(&cursor, profile, gathering->first_column, &ALL_TIME);
    if (!has_times && !cursor_start(&cursor, profile, gathering->first_column, NULL))
        return;

    const struct recorded *loaded = cursor.recorded;
    label_set *sets = ids_unset(labels_set_count(&loaded->labels));
    stack_id *stacks = ids_unset(loaded->stacks.node.count);

    while (cursor_next(&cursor)) {
        if (sets[cursor.labels] == NO_ID)
            sets[cursor.labels] =
                labels_copy_set(&gathered->labels, &loaded->labels, cursor.labels);

        struct sample sample = {NO_TIME, stack_of_node(cursor.node), sets[cursor.labels]};
        if (has_times)
            sample.time = cursor_time(&cursor).start;
        if (with_lines && cursor.stack & STACK_HAS_FRAMES) {
            stack_id *copy = &stacks[cursor.stack & ~STACK_HAS_FRAMES];
            if (*copy == NO_ID)
                *copy = copy_stack(gathering, &cursor);
            sample.stack = *copy;
        }

        int64_t values[METRIC_LIMIT];
        for (metric_id metric = 0; metric < gathering->metric_count; metric++)
            values[metric] = cursor_value(&cursor, gathering->first_column + metric);
        samples_add(&gathered->samples, sample, values, gathering->metric_count);
    }

    for (metric_id metric = 0; metric < gathering->metric_count; metric++) {
        const metric_id column = gathering->first_column + metric;
        if (loaded->samples.have_durations &&
            cursor.lineage.ancestor_metric[column] == loaded->samples.duration_metric)
            samples_set_durations(&gathered->samples, metric, &profile->metrics.at[column]);
    }

    free(sets);
    free(stacks);
}

/* The self costs of one metric, at node + 1 - first. To be freed. */
static int64_t *copy_self_costs(const struct gathering *gathering, metric_id metric)
{
    const struct tree *tree = &gathering->profile->tree;
    int64_t *costs = memory_alloc((size_t)tree->limit - tree->first + 1, sizeof *costs);
    costs[0] = tree->root_cost[gathering->first_column + metric];
    for (node_id node = tree->first; node < tree->limit; node++)
        costs[node - tree->first + 1] = tree_self(tree, gathering->first_column + metric, node);
    return costs;
}

static size_t place_of(const struct tree *tree, node_id node)
{
    return node == TREE_ROOT ? 0 : (size_t)node - tree->first + 1;
}

static void add_cost(struct gathering *gathering, stack_id stack, metric_id metric, int64_t cost)
{
    int64_t values[METRIC_LIMIT] = {0};
    values[metric] = cost;
    if (cost != 0)
        samples_add(&gathering->gathered.samples, (struct sample){NO_TIME, stack, NO_LABELS},
                    values, gathering->metric_count);
}

/* Makes a sample of each part of a node's self cost. */
static void split_metric_by_line(struct gathering *gathering, metric_id metric,
                                 const struct line_parts *parts)
{
    for (size_t i = 0; i < parts->parts.count; i++) {
        const struct line_part *part = &parts->parts.at[i];
        start_stack(gathering, part->node);
        *vec_last(&gathering->frames) = copy_line(gathering, &part->cost.frame);
        add_cost(gathering, finish_stack(gathering, part->node), metric, part->cost.self);
    }

    const struct tree *tree = &gathering->profile->tree;
    add_cost(gathering, stack_of_node(TREE_ROOT), metric,
             tree->root_cost[gathering->first_column + metric]);
}

static bool are_exact_by_node(const struct line_parts *parts)
{
    for (size_t i = 0; i < parts->parts.count; i++)
        if (parts->parts.at[i].node == NO_ID)
            return false;
    return parts->parts.count > 0 && !parts->is_estimate;
}

/* V8 has added up its lines for each node, and its samples have none. */
static void split_by_line(struct gathering *gathering)
{
    for (metric_id metric = 0; metric < gathering->metric_count; metric++) {
        struct line_parts parts = line_parts_of_tree(
            gathering->profile, gathering->first_column + metric, BY_FUNCTION_LINE);
        const bool are_usable = are_exact_by_node(&parts);
        if (are_usable)
            split_metric_by_line(gathering, metric, &parts);
        vec_free(&parts.parts);

        if (!are_usable) {
            recorded_free(&gathering->gathered);
            return;
        }
    }
}

static node_id node_of_sample(const struct gathering *gathering, size_t sample)
{
    const struct recorded *gathered = &gathering->gathered;
    return stack_node(&gathered->stacks, gathered->samples.stack[sample]);
}

/* The tree holds rounded means, and the samples are those of all the runs. So each node's cost is
 * shared among its samples. */
static void share_means(struct gathering *gathering, metric_id metric)
{
    const struct tree *tree = &gathering->profile->tree;
    struct samples *samples = &gathering->gathered.samples;
    struct sample_column *column = &samples->value[metric];

    struct sharing *means = memory_zeroed((size_t)tree->limit - tree->first + 1, sizeof *means);
    for (size_t i = 0; i < samples->count; i++) {
        const node_id node = node_of_sample(gathering, i);
        struct sharing *mean = &means[place_of(tree, node)];
        mean->amount_left = self_of(tree, gathering->first_column + metric, node);
        mean->weight_left = saturating_add(mean->weight_left, column_at(column, i));
    }

    int64_t *shares = memory_alloc(samples->capacity, sizeof *shares);
    for (size_t i = 0; i < samples->count; i++) {
        struct sharing *mean = &means[place_of(tree, node_of_sample(gathering, i))];
        shares[i] = sharing_take(mean, column_at(column, i));
    }

    free(column->at);
    column->at = shares;
    free(means);
}

static bool has_negative_value(const struct samples *samples, metric_id metric)
{
    for (size_t i = 0; i < samples->count; i++)
        if (column_at(&samples->value[metric], i) < 0)
            return true;
    return false;
}

/* They do not if there are none, or if the tree holds means that could not be shared out. */
static bool samples_add_up(const struct gathering *gathering)
{
    const struct tree *tree = &gathering->profile->tree;
    const struct recorded *gathered = &gathering->gathered;
    bool add_up = gathered->samples.count > 0;

    for (metric_id metric = 0; add_up && metric < gathering->metric_count; metric++) {
        int64_t *left = copy_self_costs(gathering, metric);
        for (size_t i = 0; i < gathered->samples.count; i++) {
            int64_t *cost = &left[place_of(tree, node_of_sample(gathering, i))];
            *cost = saturating_add(*cost, -column_at(&gathered->samples.value[metric], i));
        }

        for (size_t place = 0; place <= tree->limit - tree->first; place++)
            add_up &= left[place] == 0;
        free(left);
    }
    return add_up;
}

static void add_node(struct gathering *gathering, node_id node)
{
    int64_t values[METRIC_LIMIT];
    bool has_cost = false;
    for (metric_id metric = 0; metric < gathering->metric_count; metric++) {
        values[metric] = self_of(&gathering->profile->tree, gathering->first_column + metric, node);
        has_cost |= values[metric] != 0;
    }

    if (has_cost)
        samples_add(&gathering->gathered.samples,
                    (struct sample){NO_TIME, stack_of_node(node), NO_LABELS}, values,
                    gathering->metric_count);
}

static void add_nodes(struct gathering *gathering)
{
    const struct tree *tree = &gathering->profile->tree;
    add_node(gathering, TREE_ROOT);
    for (node_id node = tree->first; node < tree->limit && progress_step(node, tree->limit); node++)
        add_node(gathering, node);
}

struct recorded samples_gather(const struct profile *profile, metric_id first_column,
                               bool with_lines)
{
    struct gathering gathering = {.profile = profile,
                                  .first_column = first_column,
                                  .metric_count = profile_metric_count(profile)};

    if (with_lines)
        split_by_line(&gathering);
    if (gathering.gathered.samples.count == 0)
        copy_samples(&gathering, with_lines);

    for (metric_id metric = 0; profile->sides && metric < gathering.metric_count; metric++)
        if (!has_negative_value(&gathering.gathered.samples, metric))
            share_means(&gathering, metric);

    if (!samples_add_up(&gathering)) {
        recorded_free(&gathering.gathered);
        add_nodes(&gathering);
    }

    vec_free(&gathering.path);
    vec_free(&gathering.frames);
    return gathering.gathered;
}

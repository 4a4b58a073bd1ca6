/* Added-up line costs under the selection and filters of a tree. */
#include "base/progress.h"
#include "query/lines/added_up.h"
#include "query/samples/cursor.h"

/* What has become of the cost of a function, or of the calls from one function to another. */
struct remains {
    int64_t loaded, kept;
    int64_t absorbed;     /* of a call: the part of `kept` that is now the caller's self cost */
    function_id function; /* what the function or the caller is now; NO_ID if it is gone */
    node_id node;         /* what the node is now, if these are the remains of one; or NO_ID */
};

struct following {
    const struct tree *shown, *loaded;
    struct lineage lineage;
    metric_id metric; /* of the loaded profile */
    int64_t *running; /* the kept self costs of all earlier loaded nodes, in the column's unit */
    int64_t factor;   /* from the loaded unit to that */
    struct map index; /* a function, and a callee or NO_ID, to its remains */
    VEC(struct remains) remains;
};

static void sum_kept_costs(struct following *following, const struct profile *profile,
                           metric_id column)
{
    const struct tree *loaded = following->loaded;
    int64_t *running = memory_zeroed((size_t)loaded->limit + 1, sizeof *running);

    struct sample_cursor cursor;
    if (cursor_start(&cursor, profile, column, NULL)) {
        while (cursor_next(&cursor))
            running[(node_id)(cursor.loaded_node + 1)] += cursor_value(&cursor, column);
    } else {
        for (node_id node = 0; node < loaded->limit; node++)
            if (lineage_fate(&following->lineage, node) & FATE_KEEPS_COST)
                running[node + 1] = tree_self(loaded, following->metric, node) * following->factor;
    }

    running[0] = 0;
    for (node_id node = 0; node < loaded->limit; node++)
        running[node + 1] += running[node];
    following->running = running;
}

static int64_t kept_between(const struct following *following, node_id first, node_id limit)
{
    return following->running[limit] - following->running[first];
}

static function_id function_now(const struct following *following, node_id loaded_node)
{
    const node_fate fate = lineage_fate(&following->lineage, loaded_node);
    return fate & FATE_KEEPS_FRAME ? following->shown->function[fate_node(fate)] : NO_ID;
}

static struct remains *remains_of(struct following *following, function_id function,
                                  function_id callee)
{
    const uint32_t index = map_intern(&following->index, map_pair(function, callee),
                                      (uint32_t)following->remains.count);
    if (index == following->remains.count)
        vec_push(&following->remains, (struct remains){.function = NO_ID, .node = NO_ID});
    return &following->remains.at[index];
}

static struct remains remains_of_node(const struct following *following, node_id node)
{
    struct remains remains = {.loaded = tree_self(following->loaded, following->metric, node),
                              .function = function_now(following, node),
                              .node = fate_node(lineage_fate(&following->lineage, node))};
    if (remains.function != NO_ID)
        remains.kept = kept_between(following, node, node + 1);
    return remains;
}

static void add_remains(struct remains *sum, struct remains more)
{
    sum->loaded = saturating_add(sum->loaded, more.loaded);
    sum->kept = saturating_add(sum->kept, more.kept);
    sum->absorbed = saturating_add(sum->absorbed, more.absorbed);
    if (more.function != NO_ID)
        sum->function = more.function;
}

static void sum_by_function(struct following *following)
{
    const struct tree *loaded = following->loaded;

    /* By node: the cost of the unbroken line of hidden frames that starts there. */
    int64_t *hidden = memory_zeroed((size_t)loaded->limit, sizeof *hidden);
    for (node_id node = loaded->limit;
         node-- > 0 && progress_step(loaded->limit - node, loaded->limit);) {
        const struct remains own = remains_of_node(following, node);
        add_remains(remains_of(following, loaded->function[node], NO_ID), own);
        if (own.function == NO_ID)
            hidden[node] += kept_between(following, node, node + 1);
        else
            hidden[node] = 0;

        const node_id parent = loaded->parent[node];
        if (parent == TREE_ROOT)
            continue;
        hidden[parent] += hidden[node];

        struct remains call = {.loaded = tree_total(loaded, following->metric, node),
                               .function = function_now(following, parent)};
        if (call.function != NO_ID) {
            call.kept = kept_between(following, node, loaded->end[node]);
            call.absorbed = hidden[node];
        }
        add_remains(remains_of(following, loaded->function[parent], loaded->function[node]), call);
    }
    free(hidden);
}

static struct remains remains_of_entry(struct following *following, const struct line_cost *entry)
{
    if (entry->node != NO_ID)
        return remains_of_node(following, entry->node);

    if (following->remains.count == 0)
        sum_by_function(following);
    return *remains_of(following, entry->function, entry->callee);
}

static void add_part(struct line_parts *parts, const struct line_cost *entry, int64_t value,
                     struct remains remains, int64_t factor)
{
    const int64_t whole = saturating_multiply(remains.loaded, factor);
    value = saturating_multiply(value, factor);

    struct line_total cost = {.function = remains.function, .frame = entry->frame};
    cost.total = line_parts_share(parts, value, remains.kept, whole);
    cost.self = cost.total;
    if (entry->callee != NO_ID)
        cost.self = line_parts_share(parts, value, remains.absorbed, whole);
    vec_push(&parts->parts, (struct line_part){cost, entry->callee, remains.node});
}

/* What is kept of the part of a node's self cost that the file puts on no line. The caller of a
 * hidden node has all of its cost, and the file does not say which line made the call. */
static int64_t unplaced_cost(const struct following *following, struct line_parts *parts,
                             node_id node, int64_t placed)
{
    const int64_t kept = kept_between(following, node, node + 1);
    if (placed == 0 || function_now(following, node) == NO_ID)
        return kept;

    const int64_t self = tree_self(following->loaded, following->metric, node);
    return line_parts_share(parts, saturating_multiply(self - placed, following->factor), kept,
                            saturating_multiply(self, following->factor));
}

/* `placed` has what the lines of each loaded node add up to. */
static void add_unplaced_parts(const struct following *following, struct line_parts *parts,
                               const int64_t *placed)
{
    for (node_id node = 0; node < following->loaded->limit; node++) {
        const node_id now = fate_node(lineage_fate(&following->lineage, node));
        if (now == TREE_ROOT)
            continue;

        const int64_t self = unplaced_cost(following, parts, node, placed[node]);
        const struct line_total cost = {
            .function = following->shown->function[now], .self = self, .total = self};
        if (self != 0)
            vec_push(&parts->parts, (struct line_part){cost, NO_ID, now});
    }
}

struct line_parts line_parts_of_tree(const struct profile *profile, metric_id column,
                                     enum line_grain grain)
{
    struct line_parts parts = {0};
    struct following following = {.shown = &profile->tree};
    if (!lineage_of(profile, column, &following.lineage))
        return parts;

    const struct line_costs *lines = &following.lineage.ancestor->recorded->lines;
    following.loaded = &following.lineage.ancestor->tree;
    following.metric = following.lineage.ancestor_metric[column];
    following.factor = following.lineage.factor[column];
    if (lines->entries.count == 0 || following.metric >= lines->metric_count)
        return parts;

    parts.is_estimate = lines->is_estimate;
    sum_kept_costs(&following, profile, column);
    const bool is_by_node = lines->entries.at[0].node != NO_ID;
    int64_t *placed = memory_zeroed(is_by_node ? following.loaded->limit : 0, sizeof *placed);

    struct line_cursor cursor = {.costs = lines, .merges_addresses = !is_by_address(grain)};
    for (size_t done = 0; line_cursor_next(&cursor) && progress_step(done, lines->entries.count);
         done++) {
        const struct line_cost *entry = &cursor.cost;
        const struct remains remains = remains_of_entry(&following, entry);
        if (remains.function != NO_ID)
            add_part(&parts, entry, cursor.values[following.metric], remains, following.factor);
        if (is_by_node)
            placed[entry->node] += cursor.values[following.metric];
    }
    if (is_by_node)
        add_unplaced_parts(&following, &parts, placed);

    free(placed);
    free(following.running);
    map_free(&following.index);
    vec_free(&following.remains);
    return parts;
}

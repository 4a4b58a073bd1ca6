#include "query/compare/combine.h"

#include "base/progress.h"
#include "model/call_list.h"
#include "model/graph_builder.h"
#include "query/compare/metric_pairing.h"
#include "query/compare/pairing.h"
#include "query/samples/copier.h"

#include <assert.h>

/* From so many trees on, all are merged at once. For 1,000 trees with 4 million nodes between
 * them that takes 120 ms, where searching for each node and then ordering them took 470 ms. */
enum { MANY_PARTS = 8 };

/* How one profile's values enter the result. */
struct part {
    const struct profile *profile;
    struct metric_conversion to;
    const struct renaming *rows; /* for a tree whose functions are not paired yet; or NULL */
    node_id *moved_to;           /* for a tree: each node's in the result, from `tree.first` on */
};

struct combination {
    struct part *parts;
    size_t count;
    struct metrics metrics;
    bool is_comparison;
    bool overflowed;
};

bool profiles_check_shapes(const struct profile *first, const struct profile *second,
                           struct error *error)
{
    return !first->graph == !second->graph ||
           fail(error, "one profile has stacks and the other is a call graph");
}

static inline int64_t converted(struct combination *combination, const struct part *part,
                                metric_id metric, int64_t value)
{
    combination->overflowed |= __builtin_mul_overflow(value, part->to.factor[metric], &value);
    return value;
}

static void place_tree(struct part *part, struct builder *builder)
{
    const struct tree *tree = &part->profile->tree;
    node_id *moved_to = memory_alloc(tree->limit - tree->first, sizeof *moved_to);
    for (node_id node = tree->first; node < tree->limit && progress_step(node, tree->limit);
         node++) {
        const node_id parent = tree_parent(tree, node);
        const node_id above = parent == TREE_ROOT ? TREE_ROOT : moved_to[parent - tree->first];
        moved_to[node - tree->first] = part->rows
                                           ? renaming_place(part->rows, tree, node, builder, above)
                                           : builder_child(builder, above, tree->function[node]);
    }
    part->moved_to = moved_to;
}

static size_t node_count(const struct part *part)
{
    return part->profile->tree.limit - part->profile->tree.first;
}

/* Gives the same nodes as place_tree() for each in turn, and with no search. */
static void place_all_trees(struct combination *combination, size_t all_nodes,
                            struct builder *builder)
{
    struct call_list list = {0};
    vec_reserve(&list.calls, all_nodes);
    for (size_t i = 0; i < combination->count; i++)
        call_list_add_tree(&list, &combination->parts[i].profile->tree);
    call_list_merge(&list, builder, TREE_ROOT, false);

    const struct call *call = list.calls.at;
    for (size_t i = 0; i < combination->count; i++) {
        struct part *part = &combination->parts[i];
        const size_t count = node_count(part);
        part->moved_to = memory_alloc(count, sizeof *part->moved_to);
        for (size_t node = 0; node < count; node++)
            part->moved_to[node] = call++->node;
    }
    call_list_free(&list);
}

static void place_trees(struct combination *combination, struct builder *builder)
{
    size_t all_nodes = 0;
    for (size_t i = 0; i < combination->count; i++)
        all_nodes += node_count(&combination->parts[i]);

    if (combination->count >= MANY_PARTS && all_nodes < NODE_LIMIT) {
        place_all_trees(combination, all_nodes, builder);
        return;
    }

    builder_expect(builder, node_count(&combination->parts[0]));
    for (size_t i = 0; i < combination->count && progress_poll(i, combination->count); i++)
        place_tree(&combination->parts[i], builder);
}

static void add_costs(struct combination *combination, const struct part *part,
                      struct builder *builder)
{
    const struct tree *tree = &part->profile->tree;
    for (metric_id metric = 0; metric < part->profile->metrics.count && !progress_cancelled();
         metric++) {
        const metric_id column = part->to.column[metric];
        if (column == NO_ID)
            continue;
        builder_add(builder, TREE_ROOT, column,
                    converted(combination, part, metric, tree->root_cost[metric]));
        builder_add_moved(builder, column, tree->running_cost[metric] + tree->first, part->moved_to,
                          node_count(part), part->to.factor[metric]);
    }
}

static bool has_samples(const struct part *part)
{
    return part->profile->recorded && part->profile->recorded->samples.count;
}

/* As is a run that has nothing in the chosen time. */
static bool is_empty(const struct profile *profile)
{
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        if (profile_magnitude(profile, metric) != 0)
            return false;
    return true;
}

/* Unless every part with a cost has samples, they would not add up to the sum. */
static void sum_samples(const struct combination *combination, struct builder *builder)
{
    for (size_t i = 0; i < combination->count; i++)
        if (!has_samples(&combination->parts[i]) && !is_empty(combination->parts[i].profile))
            return;

    for (size_t i = 0; i < combination->count; i++) {
        const struct part *part = &combination->parts[i];
        if (!has_samples(part))
            continue;

        struct sample_copier copier;
        copier_start(&copier, part->profile->recorded, builder);
        copier_add_samples(&copier, part->moved_to, &part->to, part->profile->metrics.count);
        copier_free(&copier);
    }
}

static void sum_lines(const struct combination *combination, struct line_costs *lines)
{
    lines->metric_count = combination->metrics.count;
    for (size_t i = 0; i < combination->count; i++) {
        const struct part *part = &combination->parts[i];
        if (part->profile->recorded)
            line_costs_append(lines, &part->profile->recorded->lines, part->moved_to, &part->to);
    }
}

static void follow_side(struct profile *comparison, const struct part *part, const node_id *place)
{
    if (!profile_has_lineage(part->profile))
        return;

    const size_t count = node_count(part);
    node_fate *fates = memory_alloc(count + 1, sizeof *fates);
    fates[0] = fate_of(TREE_ROOT, FATE_KEEPS_BOTH);
    for (size_t i = 0; i < count; i++)
        fates[i + 1] = fate_of(part->moved_to[i], FATE_KEEPS_BOTH);

    const struct tree_step step = {
        .from = part->profile, .fates = fates, .place = place, .conversion = &part->to};
    lineage_follow_tree(comparison, &step);
    free(fates);
}

static void add_graph_metric(struct combination *combination, const struct part *part,
                             metric_id metric, struct graph_builder *builder,
                             const vertex_id *moved_to)
{
    const struct graph *graph = part->profile->graph;
    const metric_id column = part->to.column[metric];
    builder->least_grand_total[column] =
        saturating_add(builder->least_grand_total[column],
                       converted(combination, part, metric, graph->grand_total[metric]));
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        graph_builder_add_self(builder, moved_to[vertex], column,
                               converted(combination, part, metric, graph->self[metric][vertex]));
        if (builder->kind == GRAPH_MEASURED)
            graph_builder_add_total(
                builder, moved_to[vertex], column,
                converted(combination, part, metric, graph->total[metric][vertex]));
    }
    for (arc_id arc = 0; arc < graph->arc_count && progress_step(arc, graph->arc_count); arc++) {
        const struct arc ends = graph->arcs[arc];
        graph_builder_add_to_arc(
            builder, graph_builder_arc(builder, moved_to[ends.caller], moved_to[ends.callee]),
            column, converted(combination, part, metric, graph->arc_cost[metric][arc]));
    }
}

static void add_graph(struct combination *combination, const struct part *part,
                      struct graph_builder *builder, bool with_recursive_calls)
{
    const struct graph *graph = part->profile->graph;
    vertex_id *moved_to = memory_alloc(graph->vertex_count, sizeof *moved_to);
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        progress_step(vertex, graph->vertex_count);
        const struct vertex *old = &graph->vertices[vertex];
        moved_to[vertex] = graph_builder_vertex(builder, old->function);
        builder->vertices.at[moved_to[vertex]].is_root |=
            old->is_root && combination->is_comparison;
        if (with_recursive_calls)
            graph_builder_add_recursive_calls(builder, moved_to[vertex], old->recursive_calls);
    }
    for (metric_id metric = 0; metric < part->profile->metrics.count; metric++)
        if (part->to.column[metric] != NO_ID)
            add_graph_metric(combination, part, metric, builder, moved_to);
    free(moved_to);
}

/* A sum of gprof's runs is apportioned afresh, as gprof does it. */
static struct profile *combine_graphs(struct combination *combination, struct error *error)
{
    const struct profile *first = combination->parts[0].profile;
    const bool is_sum = !combination->is_comparison;
    bool alike = true;
    for (size_t i = 1; i < combination->count; i++)
        alike &= combination->parts[i].profile->graph->kind == first->graph->kind;

    struct graph_builder builder;
    graph_builder_start(&builder, first->functions, &combination->metrics,
                        is_sum && alike ? first->graph->kind : GRAPH_MEASURED);
    builder.calls_include_recursion = first->graph->calls_include_recursion;
    for (size_t i = 0; i < combination->count; i++)
        add_graph(combination, &combination->parts[i], &builder, is_sum || i == 0);
    builder.overflowed |= combination->overflowed;
    struct profile *result = graph_builder_finish(&builder, error);

    if (result && is_sum) {
        struct recorded recorded = {0};
        sum_lines(combination, &recorded.lines);
        profile_take_recorded(result, &recorded);
    }
    for (size_t i = 0; !is_sum && i < combination->count; i++)
        lineage_follow_graph(result, combination->parts[i].profile, GRAPH_STEP_RENAME, NULL,
                             &combination->parts[i].to);
    return result;
}

static struct profile *combine(struct combination *combination, struct error *error)
{
    const struct profile *first = combination->parts[0].profile;
    if (first->graph)
        return combine_graphs(combination, error);
    struct builder builder;
    builder_start(&builder, first->functions, &combination->metrics);
    place_trees(combination, &builder);
    for (size_t i = 0; i < combination->count && progress_poll(i, combination->count); i++)
        add_costs(combination, &combination->parts[i], &builder);
    if (!combination->is_comparison && !progress_cancelled()) {
        sum_samples(combination, &builder);
        sum_lines(combination, builder_lines(&builder));
    }
    if (combination->overflowed)
        builder_note_overflow(&builder);

    node_id *place;
    struct profile *result = builder_finish_placed(&builder, &place, error);
    for (size_t i = 0; i < combination->count; i++) {
        if (result && combination->is_comparison)
            follow_side(result, &combination->parts[i], place);
        free(combination->parts[i].moved_to);
    }
    free(place);
    return result;
}

struct profile *profiles_add(const struct run_set *runs, const struct metrics *metrics,
                             struct error *error)
{
    struct combination combination = {.parts = memory_zeroed(runs->count, sizeof(struct part)),
                                      .count = runs->count,
                                      .metrics = *metrics};
    for (size_t i = 0; i < runs->count; i++) {
        combination.parts[i].profile = runs->at[i];
        combination.parts[i].to = metrics_convert(&runs->at[i]->metrics, metrics);
    }

    struct profile *sum = combine(&combination, error);
    free(combination.parts);
    return sum;
}

/* `build` sets the two sums side by side. `rows` may be NULL. */
static struct profile *compare(const struct comparison_input *input, const struct renaming *rows,
                               struct profile *(*build)(struct combination *, struct error *),
                               struct error *error)
{
    const struct profile *after = input->after.sum, *before = input->before.sum;
    struct metric_pairing pairing;
    if (!profiles_check_shapes(after, before, error) ||
        !metrics_pair_for_comparison(&pairing, &after->metrics, &before->metrics, error))
        return NULL;
    struct sides *sides = means_prepare(&pairing, input);

    struct part parts[PAIRED_SIDES] = {
        [PAIRED_AFTER] = {.profile = after}, [PAIRED_BEFORE] = {.profile = before}};
    for (unsigned side = 0; side < PAIRED_SIDES; side++) {
        parts[side].to = pairing.sides[side];
        if (rows && renaming_changes_anything(&rows[side]))
            parts[side].rows = &rows[side];
    }

    struct combination combination = {
        .parts = parts, .count = PAIRED_SIDES, .metrics = pairing.metrics, .is_comparison = true};
    struct profile *comparison = build(&combination, error);
    if (!comparison) {
        sides_release(sides);
        return NULL;
    }

    comparison->compared = true;
    means_apply(comparison, sides);
    return comparison;
}

struct profile *profiles_compare(const struct comparison_input *input, struct error *error)
{
    return compare(input, NULL, combine, error);
}

/* The trees are renamed as they are added. Copies took a third more time and memory for two GHC
 * reports of 600,000 nodes. */
struct profile *profiles_pair_and_compare(const struct comparison_input *input, struct error *error)
{
    assert(!input->after.sum->graph && !input->after.runs && !input->before.runs);
    struct renaming rows[PAIRED_SIDES];
    pairing_find((const struct profile *const[]){input->after.sum, input->before.sum}, rows);

    struct profile *comparison = compare(input, rows, combine, error);
    for (unsigned side = 0; side < PAIRED_SIDES; side++)
        renaming_free(&rows[side]);
    return comparison;
}

/* Two costs of opposite sign give both the total and the magnitude. */
static void add_totals(struct combination *combination, const struct part *part,
                       struct builder *builder, node_id negative_part)
{
    for (metric_id metric = 0; metric < part->profile->metrics.count; metric++) {
        if (part->to.column[metric] == NO_ID)
            continue;
        const int64_t total = profile_total(part->profile, metric);
        const int64_t below_zero =
            (int64_t)(((uint64_t)profile_magnitude(part->profile, metric) - (uint64_t)total) / 2);
        builder_add(builder, TREE_ROOT, part->to.column[metric],
                    converted(combination, part, metric, total + below_zero));
        builder_add(builder, negative_part, part->to.column[metric],
                    converted(combination, part, metric, -below_zero));
    }
}

static struct profile *combine_totals(struct combination *combination, struct error *error)
{
    struct builder builder;
    builder_start(&builder, combination->parts[0].profile->functions, &combination->metrics);
    const node_id negative_part = builder_append(&builder, TREE_ROOT, NO_ID);
    for (size_t i = 0; i < combination->count; i++)
        add_totals(combination, &combination->parts[i], &builder, negative_part);

    if (combination->overflowed)
        builder_note_overflow(&builder);
    return builder_finish(&builder, error);
}

struct profile *profiles_compare_totals(const struct comparison_input *input, struct error *error)
{
    return compare(input, NULL, combine_totals, error);
}

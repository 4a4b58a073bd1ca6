#include "query/compare/combine.h"

#include "base/progress.h"
#include "model/builder.h"
#include "model/graph_builder.h"

/* How one profile's values enter the result. */
struct part {
    const struct profile *profile;
    metric_id column[COLUMN_LIMIT]; /* by its own metric; NO_ID for one that is left out */
    int64_t factor[COLUMN_LIMIT];
};

struct combination {
    struct part parts[2];
    struct metrics metrics;
    bool is_comparison;
    function_id *stand_in; /* the function that stands for each name; NULL if each is its own */
    bool overflowed;
};

/* Finds a unit that both can be counted in exactly, and the factors that lead to it. */
static bool common_unit(const struct metric *a, const struct metric *b, struct metric *common,
                        int64_t factor[2])
{
    const bool same_unit =
        a->nanoseconds == b->nanoseconds && (a->nanoseconds || strcmp(a->unit, b->unit) == 0);
    if (a->kind != b->kind || !(same_unit || (a->nanoseconds && b->nanoseconds)))
        return false;
    *common = *a;
    common->decimals = MAX(a->decimals, b->decimals);
    if (!same_unit) {
        common->unit = "nanoseconds";
        common->nanoseconds = 1;
    }
    for (int side = 0; side < 2; side++) {
        const struct metric *own = side ? b : a;
        if (__builtin_mul_overflow((int64_t)power_of_ten(common->decimals - own->decimals),
                                   same_unit ? 1 : own->nanoseconds, &factor[side]))
            return false;
    }
    return true;
}

static void assign(struct combination *combination, int side, metric_id from, metric_id column,
                   int64_t factor)
{
    const struct metric *own = &combination->parts[side].profile->metrics.at[from];
    struct metric *combined = &combination->metrics.at[column];
    int64_t per_sample;
    combination->parts[side].column[from] = column;
    combination->parts[side].factor[from] = factor;
    combination->overflowed |= __builtin_mul_overflow(own->per_sample, factor, &per_sample);
    combined->per_sample = MAX(combined->per_sample, per_sample);
    combined->accuracy = MAX(combined->accuracy, own->accuracy);
}

static struct metric *add_column(struct combination *combination, const struct metric *metric)
{
    struct metric *added = &combination->metrics.at[combination->metrics.count++];
    *added = *metric;
    added->per_sample = 0;
    added->accuracy = ACCURACY_EXACT;
    return added;
}

static bool start(struct combination *combination, const struct profile *first,
                  const struct profile *second, struct error *error)
{
    *combination = (struct combination){.parts = {{.profile = first}, {.profile = second}}};
    for (int side = 0; side < 2; side++)
        memset(combination->parts[side].column, 0xff, sizeof combination->parts[side].column);
    combination->metrics.estimate =
        first->metrics.estimate ? first->metrics.estimate : second->metrics.estimate;
    return !first->graph == !second->graph ||
           fail(error, "one profile has stacks and the other is a call graph");
}

static bool pair_for_sum(struct combination *combination, struct error *error)
{
    const struct metrics *first = &combination->parts[0].profile->metrics;
    const struct metrics *second = &combination->parts[1].profile->metrics;
    combination->metrics.preferred = first->preferred;
    for (metric_id metric = 0; metric < first->count; metric++) {
        const metric_id other = metrics_find(second, text_of(first->at[metric].name));
        struct metric common = first->at[metric];
        int64_t factor[2] = {1, 1};
        if (other != NO_ID && !common_unit(&first->at[metric], &second->at[other], &common, factor))
            return fail(error, "'%s' is in %s in one profile and in %s in the other", common.name,
                        first->at[metric].unit, second->at[other].unit);
        add_column(combination, &common);
        assign(combination, 0, metric, metric, factor[0]);
        if (other != NO_ID)
            assign(combination, 1, other, metric, factor[1]);
    }
    for (metric_id metric = 0; metric < second->count; metric++) {
        if (combination->parts[1].column[metric] != NO_ID)
            continue;
        if (combination->metrics.count == METRIC_LIMIT)
            return fail(error, "together the profiles have more than %d metrics", METRIC_LIMIT);
        add_column(combination, &second->at[metric]);
        assign(combination, 1, metric, combination->metrics.count - 1, 1);
    }
    return true;
}

static bool pair_for_comparison(struct combination *combination, struct error *error)
{
    const struct metrics *after = &combination->parts[0].profile->metrics;
    const struct metrics *before = &combination->parts[1].profile->metrics;
    combination->is_comparison = true;
    for (int side = 0; side < 2; side++) {
        for (metric_id metric = 0; metric < after->count; metric++) {
            const metric_id other = metrics_find(before, text_of(after->at[metric].name));
            struct metric common;
            int64_t factor[2];
            if (other == NO_ID ||
                !common_unit(&after->at[metric], &before->at[other], &common, factor))
                continue;
            if (side == 0 && metric == after->preferred)
                combination->metrics.preferred = combination->metrics.count;
            add_column(combination, &common);
            assign(combination, side, side ? other : metric, combination->metrics.count - 1,
                   factor[side]);
        }
    }
    return combination->metrics.count > 0 ||
           fail(error, "the two profiles have no metric in common ('%s' in %s against '%s' in %s)",
                before->at[before->preferred].name, before->at[before->preferred].unit,
                after->at[after->preferred].name, after->at[after->preferred].unit);
}

/* A name keeps its location from the newer side, which is where the code is now. */
static void pair_functions(struct combination *combination)
{
    struct functions *functions = combination->parts[0].profile->functions;
    if (!functions_may_share_names(functions))
        return;
    struct interner names = {0};
    function_id *first_of_name = ids_unset(functions_count(functions));
    combination->stand_in = ids_unset(functions_count(functions));
    for (int side = 0; side < 2; side++) {
        bool *used = profile_functions_used(combination->parts[side].profile);
        for (function_id id = 0; id < functions_count(functions); id++) {
            if (!used[id] || combination->stand_in[id] != NO_ID)
                continue;
            const uint32_t name = interner_add(&names, function_name(functions, id));
            first_of_name[name] = first_of_name[name] == NO_ID ? id : first_of_name[name];
            combination->stand_in[id] = first_of_name[name];
        }
        free(used);
    }
    interner_free(&names);
    free(first_of_name);
}

static inline function_id stand_in(const struct combination *combination, function_id function)
{
    return combination->stand_in ? combination->stand_in[function] : function;
}

static inline int64_t converted(struct combination *combination, const struct part *part,
                                metric_id metric, int64_t value)
{
    combination->overflowed |= __builtin_mul_overflow(value, part->factor[metric], &value);
    return value;
}

static void add_threads(struct combination *combination, const struct part *part,
                        struct builder *builder, const node_id *moved_to)
{
    const struct threads *threads = &part->profile->threads;
    id_vec ids = {0};
    for (size_t i = 0; i < threads->names.texts.count; i++)
        vec_push(&ids, builder_thread(builder, threads->names.texts.at[i]));
    for (size_t i = 0; ids.count && i < threads->costs.count; i++) {
        struct thread_cost cost = threads->costs.at[i];
        cost.node = cost.node == TREE_ROOT ? TREE_ROOT : moved_to[cost.node];
        cost.value = converted(combination, part, cost.metric, cost.value);
        cost.thread = ids.at[cost.thread] % THREAD_LIMIT;
        cost.metric = (uint8_t)part->column[cost.metric];
        vec_push(&builder->threads.costs, cost);
    }
    vec_free(&ids);
}

static void add_tree(struct combination *combination, const struct part *part,
                     struct builder *builder)
{
    const struct tree *tree = &part->profile->tree;
    node_id *moved_to = memory_alloc(tree->limit - tree->first, sizeof *moved_to);
    for (node_id node = tree->first; node < tree->limit && progress_step(node, tree->limit);
         node++) {
        const node_id parent = tree_parent(tree, node);
        moved_to[node - tree->first] =
            builder_child(builder, parent == TREE_ROOT ? TREE_ROOT : moved_to[parent - tree->first],
                          stand_in(combination, tree->function[node]));
    }
    for (metric_id metric = 0; metric < part->profile->metrics.count && !progress_cancelled();
         metric++) {
        const metric_id column = part->column[metric];
        if (column == NO_ID)
            continue;
        builder_add(builder, TREE_ROOT, column,
                    converted(combination, part, metric, tree->root_cost[metric]));
        builder_add_moved(builder, column, tree->running_cost[metric] + tree->first, moved_to,
                          tree->limit - tree->first, part->factor[metric]);
    }
    if (!combination->is_comparison && !progress_cancelled())
        add_threads(combination, part, builder, moved_to);
    free(moved_to);
}

static void add_graph_metric(struct combination *combination, const struct part *part,
                             metric_id metric, struct graph_builder *builder,
                             const vertex_id *moved_to)
{
    const struct graph *graph = part->profile->graph;
    const metric_id column = part->column[metric];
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
    for (arc_id arc = 0; arc < graph->arc_count; arc++) {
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
        const struct vertex *old = &graph->vertices[vertex];
        moved_to[vertex] = graph_builder_vertex(builder, stand_in(combination, old->function));
        builder->vertices.at[moved_to[vertex]].is_root |=
            old->is_root && combination->is_comparison;
        if (with_recursive_calls)
            graph_builder_add_recursive_calls(builder, moved_to[vertex], old->recursive_calls);
    }
    for (metric_id metric = 0; metric < part->profile->metrics.count; metric++)
        if (part->column[metric] != NO_ID)
            add_graph_metric(combination, part, metric, builder, moved_to);
    free(moved_to);
}

/* A sum of gprof's runs is apportioned afresh, as gprof does it. */
static struct profile *combine_graphs(struct combination *combination, struct error *error)
{
    const struct profile *first = combination->parts[0].profile;
    const bool is_sum = !combination->is_comparison;
    const bool alike = first->graph->kind == combination->parts[1].profile->graph->kind;
    struct graph_builder builder;
    graph_builder_start(&builder, first->functions, &combination->metrics,
                        is_sum && alike ? first->graph->kind : GRAPH_MEASURED);
    builder.calls_include_recursion = first->graph->calls_include_recursion;
    add_graph(combination, &combination->parts[0], &builder, true);
    add_graph(combination, &combination->parts[1], &builder, is_sum);
    builder.overflowed |= combination->overflowed;
    return graph_builder_finish(&builder, error);
}

static struct profile *finish_tree(const struct combination *combination, struct builder *builder,
                                   struct error *error)
{
    builder->magnitude_bits |= combination->overflowed ? UINT64_MAX : 0;
    return builder_finish(builder, error);
}

static struct profile *combine(struct combination *combination, struct error *error)
{
    const struct profile *first = combination->parts[0].profile;
    if (first->graph)
        return combine_graphs(combination, error);
    struct builder builder;
    builder_start(&builder, first->functions, &combination->metrics);
    builder_expect(&builder, first->tree.limit - first->tree.first);
    add_tree(combination, &combination->parts[0], &builder);
    add_tree(combination, &combination->parts[1], &builder);
    return finish_tree(combination, &builder, error);
}

struct profile *profiles_add(const struct profile *first, const struct profile *second,
                             struct error *error)
{
    struct combination combination;
    if (!start(&combination, first, second, error) || !pair_for_sum(&combination, error))
        return NULL;
    return combine(&combination, error);
}

static struct profile *as_comparison(struct profile *profile)
{
    if (profile)
        profile->compared = true;
    return profile;
}

struct profile *profiles_compare(const struct profile *after, const struct profile *before,
                                 struct error *error)
{
    struct combination combination;
    if (!start(&combination, after, before, error) || !pair_for_comparison(&combination, error))
        return NULL;
    pair_functions(&combination);
    struct profile *result = combine(&combination, error);
    free(combination.stand_in);
    return as_comparison(result);
}

/* Two costs of opposite sign give both the total and the magnitude. */
static void add_totals(struct combination *combination, const struct part *part,
                       struct builder *builder, node_id negative_part)
{
    for (metric_id metric = 0; metric < part->profile->metrics.count; metric++) {
        if (part->column[metric] == NO_ID)
            continue;
        const int64_t total = profile_total(part->profile, metric);
        const int64_t below_zero =
            (int64_t)(((uint64_t)profile_magnitude(part->profile, metric) - (uint64_t)total) / 2);
        builder_add(builder, TREE_ROOT, part->column[metric],
                    converted(combination, part, metric, total + below_zero));
        builder_add(builder, negative_part, part->column[metric],
                    converted(combination, part, metric, -below_zero));
    }
}

struct profile *profiles_compare_totals(const struct profile *after, const struct profile *before,
                                        struct error *error)
{
    struct combination combination;
    if (!start(&combination, after, before, error) || !pair_for_comparison(&combination, error))
        return NULL;
    struct builder builder;
    builder_start(&builder, after->functions, &combination.metrics);
    const node_id negative_part = builder_append(&builder, TREE_ROOT, NO_ID);
    add_totals(&combination, &combination.parts[0], &builder, negative_part);
    add_totals(&combination, &combination.parts[1], &builder, negative_part);
    return as_comparison(finish_tree(&combination, &builder, error));
}

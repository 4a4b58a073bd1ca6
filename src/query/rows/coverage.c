#include "query/rows/coverage.h"

#include "query/graph/filters.h"

static int64_t calls_in_graph(const struct graph *graph, const bool *matches, metric_id metric)
{
    int64_t calls = 0;
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        if (matches[graph->vertices[vertex].function])
            calls += graph->self[metric][vertex];
    return calls;
}

/* A match's cost covers the matches below it. A count is each node's own, and covers nothing. */
static void cover_tree(struct coverage *coverage, const struct tree *tree, const bool *matches,
                       metric_id metric, bool is_count)
{
    node_id covered_until = 0;
    size_t nodes = 0;
    for (node_id node = tree->first; node < tree->limit; node++) {
        const bool is_match = matches[tree->function[node]];
        nodes += is_match;
        if (node < covered_until || !is_match)
            continue;

        if (is_count) {
            coverage->cost += tree_self(tree, metric, node);
        } else {
            coverage->cost += tree_total(tree, metric, node);
            covered_until = tree->end[node];
        }
    }
    coverage->nodes = nodes;
}

struct coverage coverage_of(const struct profile *profile, const bool *matches,
                            size_t function_count, metric_id metric)
{
    struct coverage coverage = {0};
    for (size_t id = 0; id < function_count; id++)
        coverage.functions += matches[id];

    const bool is_count = profile->metrics.at[metric].kind == METRIC_COUNT;
    if (!profile->graph)
        cover_tree(&coverage, &profile->tree, matches, metric, is_count);
    else if (is_count)
        coverage.cost = calls_in_graph(profile->graph, matches, metric);
    else
        coverage.cost = graph_cost_under(profile, matches, metric);
    return coverage;
}

#include "query/rows/coverage.h"

#include "query/graph/filters.h"

struct coverage coverage_of(const struct profile *profile, const bool *matches,
                            size_t function_count, metric_id metric)
{
    const struct tree *tree = &profile->tree;
    const bool is_count = profile->metrics.at[metric].kind == METRIC_COUNT;
    struct coverage coverage = {0};
    for (size_t id = 0; id < function_count; id++)
        coverage.functions += matches[id];
    if (profile->graph && !is_count)
        coverage.cost = graph_cost_under(profile, matches, metric);
    for (vertex_id vertex = 0; profile->graph && is_count && vertex < profile->graph->vertex_count;
         vertex++)
        coverage.cost += matches[profile->graph->vertices[vertex].function]
                             ? profile->graph->self[metric][vertex]
                             : 0;
    node_id covered_until = 0;
    for (node_id node = tree->first; node < tree->limit; node++) {
        const bool is_match = matches[tree->function[node]];
        coverage.nodes += is_match;
        if ((node >= covered_until) & is_match) {
            coverage.cost +=
                is_count ? tree_self(tree, metric, node) : tree_total(tree, metric, node);
            covered_until = is_count ? node : tree->end[node];
        }
    }
    return coverage;
}

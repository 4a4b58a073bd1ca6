#include "formats/v8/line_ticks.h"

#include "base/sort.h"

#include <assert.h>

enum { MOST_METRICS = 2 };

/* Shares the self cost of one node among the `count` entries of `line_ticks` that `group` lists.
 * `files` holds the file of each function that has been met. */
static void add_node(const struct v8_recording *recording, const struct keyed *group, size_t count,
                     const char **files, struct builder *builder)
{
    const node_id node = (node_id)group->key;
    const function_id function = builder_function(builder, node);
    struct functions *functions = builder_functions(builder);
    if (!files[function])
        files[function] =
            functions_keep(functions, function_file(function_at(functions, function)));

    struct line_costs *lines = builder_lines(builder);
    struct line_cost entry = {
        .frame.file = files[function], .function = function, .callee = NO_ID, .node = node};

    int64_t all_ticks = 0;
    for (size_t i = 0; i < count; i++)
        all_ticks += recording->line_ticks.at[group[i].id].count;

    struct sharing costs[MOST_METRICS] = {0};
    for (metric_id metric = 0; metric < lines->metric_count; metric++)
        costs[metric] = (struct sharing){builder_self(builder, node, metric), all_ticks};

    for (size_t i = 0; i < count; i++) {
        const struct line_ticks *ticks = &recording->line_ticks.at[group[i].id];
        entry.frame.line = ticks->line;
        int64_t values[MOST_METRICS];
        for (metric_id metric = 0; metric < lines->metric_count; metric++)
            values[metric] = sharing_take(&costs[metric], ticks->count);
        line_costs_add(lines, &entry, values, lines->metric_count);
    }
}

void line_ticks_add(const struct v8_recording *recording, const node_id *place,
                    struct functions *functions, struct builder *builder)
{
    const size_t count = recording->line_ticks.count;
    builder_lines(builder)->metric_count = builder_metrics(builder)->count;
    assert(builder_metrics(builder)->count <= MOST_METRICS);

    /* Several recorded nodes can have one place in the tree. */
    struct keyed *by_node = memory_alloc(count, sizeof *by_node);
    for (size_t i = 0; i < count; i++)
        by_node[i] = (struct keyed){place[recording->line_ticks.at[i].node], (uint32_t)i};
    sort_keyed(by_node, count);

    const char **files = memory_zeroed(functions_count(functions), sizeof *files);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_node[end].key == by_node[first].key)
            end++;
        if (by_node[first].key != TREE_ROOT)
            add_node(recording, &by_node[first], end - first, files, builder);
    }
    free(files);
    free(by_node);
}

#include "model/lineage.h"

#include "base/arithmetic.h"
#include "base/bisect.h"

#include <assert.h>

struct selection selection_copy(const struct selection *selection)
{
    struct selection copy = {.by_time = selection->by_time,
                             .divides_threads = selection->divides_threads};
    for (size_t i = 0; i < selection->ranges.count; i++)
        vec_push(&copy.ranges, selection->ranges.at[i]);
    for (size_t i = 0; i < selection->label_sets.count; i++)
        vec_push(&copy.label_sets, selection->label_sets.at[i]);
    return copy;
}

void selection_free(struct selection *selection)
{
    vec_free(&selection->ranges);
    vec_free(&selection->label_sets);
    selection->by_time = selection->divides_threads = false;
}

struct time_range selection_bounds(const struct selection *selection)
{
    const time_range_vec *ranges = &selection->ranges;
    if (ranges->count == 0)
        return (struct time_range){0};
    return (struct time_range){ranges->at[0].start, vec_last(ranges)->end};
}

static size_t first_ending_after(const struct time_range *ranges, size_t count, int64_t time)
{
    size_t first;
    BISECT(first, 0, count, ranges[first].end <= time);
    return first;
}

bool ranges_contain(const struct time_range *ranges, size_t count, int64_t time)
{
    const size_t index = first_ending_after(ranges, count, time);
    return index < count && ranges[index].start <= time;
}

int64_t ranges_overlap(const struct time_range *ranges, size_t count, struct time_range range)
{
    int64_t sum = 0;
    for (size_t i = first_ending_after(ranges, count, range.start); i < count; i++) {
        const struct time_range common = time_range_overlap(ranges[i], range);
        if (time_range_is_empty(common))
            break;
        sum += common.end - common.start;
    }
    return sum;
}

bool selection_meets(const struct selection *selection, struct time_range range)
{
    const time_range_vec *ranges = &selection->ranges;
    const size_t index = first_ending_after(ranges->at, ranges->count, range.start);
    return index < ranges->count && ranges->at[index].start < range.end;
}

int64_t selection_overlap(const struct selection *selection, struct time_range range)
{
    if (!selection->by_time)
        return time_range_length(range);
    return ranges_overlap(selection->ranges.at, selection->ranges.count, range);
}

static struct lineage own_lineage(const struct profile *profile)
{
    struct lineage lineage = {.ancestor = profile->owner};
    for (metric_id column = 0; column < COLUMN_LIMIT; column++) {
        lineage.ancestor_metric[column] = column < profile->metrics.count ? column : NO_ID;
        lineage.factor[column] = 1;
    }
    return lineage;
}

bool lineage_of(const struct profile *profile, metric_id column, struct lineage *lineage)
{
    bool found = profile->recorded && !profile->graph;
    if (found)
        *lineage = own_lineage(profile);

    for (size_t side = 0; side < LENGTH(profile->lineage) && !found; side++) {
        found = profile->lineage[side] && profile->lineage[side]->ancestor_metric[column] != NO_ID;
        if (found)
            *lineage = *profile->lineage[side];
    }

    if (found && profile->owner != profile)
        lineage->zoom = &profile->tree;
    return found;
}

/* A new lineage of `made` with the ancestor of `earlier`, whose columns are converted. */
static struct lineage *attach(struct profile *made, const struct lineage *earlier,
                              const struct metric_conversion *conversion, metric_id column_count)
{
    struct lineage *lineage = memory_zeroed(1, sizeof *lineage);
    lineage->ancestor = profile_retain(earlier->ancestor);
    for (metric_id column = 0; column < COLUMN_LIMIT; column++)
        lineage->ancestor_metric[column] = NO_ID;

    for (metric_id old = 0; old < column_count; old++) {
        const metric_id column = conversion ? conversion->column[old] : old;
        if (column == NO_ID)
            continue;
        lineage->ancestor_metric[column] = earlier->ancestor_metric[old];
        lineage->factor[column] = earlier->factor[old];
        if (conversion)
            lineage->factor[column] =
                saturating_multiply(earlier->factor[old], conversion->factor[old]);
    }

    const size_t side = made->lineage[0] != NULL;
    assert(!made->lineage[side]);
    made->lineage[side] = lineage;
    return lineage;
}

/* What becomes of a loaded node in one more step. It keeps only what both steps keep. */
static node_fate next_fate(node_fate earlier, const struct tree_step *step)
{
    if (!(earlier & FATE_KEEPS_BOTH))
        return FATE_GONE;

    const node_id between = fate_node(earlier);
    const node_fate later =
        step->fates[between == TREE_ROOT ? 0 : between - step->from->tree.first + 1];

    node_id node = fate_node(later);
    if (step->place && node != TREE_ROOT)
        node = step->place[node];
    return fate_of(node, earlier & later & FATE_KEEPS_BOTH);
}

void lineage_follow_tree(struct profile *made, const struct tree_step *step)
{
    assert(!step->from->compared);
    struct lineage earlier;
    if (!made || !lineage_of(step->from, 0, &earlier))
        return;

    struct lineage *lineage = attach(made, &earlier, step->conversion, step->from->metrics.count);
    lineage->selection = selection_copy(step->selection ? step->selection : &earlier.selection);

    const size_t count = (size_t)earlier.ancestor->tree.limit + 1;
    lineage->fates = memory_alloc(count, sizeof *lineage->fates);
    for (size_t i = 0; i < count; i++)
        lineage->fates[i] = next_fate(lineage_fate(&earlier, (node_id)(i - 1)), step);
}

void lineage_follow_graph(struct profile *made, const struct profile *from, enum graph_step step,
                          const function_id *renamed, const struct metric_conversion *conversion)
{
    if (!made || made == from || !made->graph || !profile_has_lineage(from))
        return;

    const struct lineage earlier = own_lineage(from);
    struct lineage *lineage = attach(made, &earlier, conversion, from->metrics.count);
    lineage->step = step;
    if (!renamed)
        return;

    /* `renamed` need not reach the functions that the table has gained since it was made. */
    lineage->renamed = ids_unset(functions_count(from->functions));
    for (vertex_id vertex = 0; vertex < from->graph->vertex_count; vertex++) {
        const function_id function = from->graph->vertices[vertex].function;
        lineage->renamed[function] = renamed[function];
    }
}

void lineage_free(struct lineage *lineage)
{
    if (!lineage)
        return;

    profile_release(lineage->ancestor);
    selection_free(&lineage->selection);
    free(lineage->fates);
    free(lineage->renamed);
    free(lineage);
}

/* The named stretches of a run: how long those of each name last, and the cost inside them. */
#include "base/progress.h"
#include "base/sort.h"
#include "model/sides.h"
#include "query/samples/choose.h"
#include "query/samples/series.h"
#include "query/tables/cost_columns.h"
#include "units/amount.h"

enum {
    NAME,
    START,
    COUNT,
    BASE_LENGTH,
    LENGTH_OF_ALL,
    LONGEST,
    COSTS,
    COLUMN_COUNT = COSTS + COST_COLUMN_COUNT
};

struct listing {
    struct table *table;
    const struct table_request *request;
    struct interner names; /* by row */
};

/* One side of what may be a comparison. */
struct side {
    const struct tracks *tracks;
    const struct selection *selection;
    bool is_baseline;
    metric_id column;
    struct series series; /* its samples, so that spans that overlap do not walk them again */
};

/* The spans of one name that reach into the chosen time. */
struct group {
    time_range_vec ranges; /* the chosen time that they cover */
    int64_t count, longest;
};

static struct group make_group(const struct side *side, const struct keyed *members, size_t count)
{
    struct group group = {0};
    for (size_t i = 0; i < count; i++) {
        const struct time_range range = side->tracks->spans.at[members[i].id].range;
        if (side->selection->by_time && !selection_meets(side->selection, range))
            continue;

        group.count++;
        group.longest = MAX(group.longest, selection_overlap(side->selection, range));
        ranges_add_merged(&group.ranges, range);
    }

    if (side->selection->by_time && group.count) {
        const time_range_vec common = ranges_in_common(&group.ranges, &side->selection->ranges);
        vec_free(&group.ranges);
        group.ranges = common;
    }
    return group;
}

static void list_samples(const struct table_request *request, struct side *side)
{
    if (!request_has_samples(request))
        return;

    const struct profile *shown = request->shown;
    side->column = side->is_baseline ? profile_baseline(shown, request->metric) : request->metric;
    struct sample_cursor cursor;
    if (!cursor_start(&cursor, shown, side->column, &ALL_TIME))
        return;

    /* The ranges that are asked for lie in the chosen time already. */
    cursor.lineage.selection.by_time = false;
    while (cursor_next(&cursor))
        series_add(&side->series, &cursor, side->column, cursor_value(&cursor, side->column));
    series_finish(&side->series);
}

static int64_t cost_inside(const struct table_request *request, const struct side *side,
                           const time_range_vec *ranges)
{
    if (side->series.members.count == 0)
        return 0;

    int64_t cost = 0;
    for (size_t i = 0; i < ranges->count; i++)
        cost = saturating_add(cost, series_cost_within(&side->series, ranges->at[i]));
    return profile_weigh(request->shown, side->column, cost);
}

static int64_t *cells_of(struct listing *listing, struct text name, int64_t start)
{
    const size_t known = listing->table->rows.count;
    int64_t *cells = table_named_row(listing->table, &listing->names, name);
    if (listing->table->rows.count > known)
        cells[START] = start;
    return cells;
}

static void add_group(struct listing *listing, const struct side *side,
                      const struct time_span *first, const struct group *group)
{
    const int64_t start = group->ranges.count ? group->ranges.at[0].start : first->range.start;
    int64_t *cells = cells_of(listing, side->tracks->span_names.texts.at[first->name], start);
    const int64_t cost = cost_inside(listing->request, side, &group->ranges);

    int64_t length = 0;
    for (size_t i = 0; i < group->ranges.count; i++)
        length = saturating_add(length, time_range_length(group->ranges.at[i]));

    if (side->is_baseline) {
        cells[BASE_LENGTH] = length;
        cost_cells_set(cells + COSTS, cost, cells[COSTS + COST_TOTAL]);
    } else {
        cells[COUNT] = group->count;
        cells[LENGTH_OF_ALL] = length;
        cells[LONGEST] = group->longest;
        cost_cells_set(cells + COSTS, 0, cost);
    }
}

static void add_side(struct listing *listing, struct side *side)
{
    list_samples(listing->request, side);

    const size_t count = side->tracks->spans.count;
    struct keyed *by_name = memory_alloc(count, sizeof *by_name);
    for (uint32_t i = 0; i < count; i++)
        by_name[i] = (struct keyed){side->tracks->spans.at[i].name, i};
    sort_keyed(by_name, count);

    for (size_t first = 0; first < count && progress_poll(first, count);) {
        size_t limit = first + 1;
        while (limit < count && by_name[limit].key == by_name[first].key)
            limit++;

        struct group group = make_group(side, by_name + first, limit - first);
        if (group.count)
            add_group(listing, side, &side->tracks->spans.at[by_name[first].id], &group);
        vec_free(&group.ranges);
        first = limit;
    }
    free(by_name);
    series_free(&side->series);
}

static void fill(struct table *table, const struct table_request *request)
{
    const struct metric *time = &plain_nanoseconds;
    struct table_column columns[COLUMN_COUNT] = {
        [NAME] = {"name", "Span", .type = COLUMN_NAME},
        [START] = {"start_nanoseconds", "Start", .metric = time, .ascending = true},
        [COUNT] = {"count", "Count", .metric = &plain_count},
        [BASE_LENGTH] = {"base_nanoseconds", "Lasted before", .metric = time},
        [LENGTH_OF_ALL] = {"nanoseconds", "Lasted", .metric = time,
                           .whole = time_range_length(document_extent(request->document))},
        [LONGEST] = {"longest_nanoseconds", "Longest", .metric = time},
    };
    cost_columns_describe(columns, COSTS, request);
    table_set_columns(table, columns, COLUMN_COUNT);
    table->sorted_by = START;
    table->min_column = LENGTH_OF_ALL;
    cost_table_describe(table, request, "span");

    const bool is_compared = cost_table_divides_baseline(table, COSTS, request);
    if (is_compared)
        table->columns[LONGEST].hidden = IN_TEXT;
    else
        table->columns[BASE_LENGTH].hidden = EVERYWHERE;

    struct listing listing = {.table = table, .request = request};
    add_side(&listing,
             &(struct side){.tracks = &request->document->tracks, .selection = request->selection});
    if (is_compared)
        add_side(&listing, &(struct side){.tracks = &request->base_document->tracks,
                                          .selection = request->base_selection,
                                          .is_baseline = true});
    interner_free(&listing.names);
}

static bool is_in(const struct document *document)
{
    return document->tracks.spans.count > 0;
}

const struct table_kind spans_table = {.name = "spans",
                                       .help = "the named stretches of a run, and the cost inside",
                                       .title = "Spans",
                                       .needs = "spans; " HOW_TO_MARK_SPANS,
                                       .follows_analysis = true,
                                       .needs_clock = true,
                                       .is_in = is_in,
                                       .fill = fill};

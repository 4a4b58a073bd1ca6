/* The chosen time, or else the run, in equal slices: the cost in each, and what the runtime did. */
#include "model/sides.h"
#include "query/samples/choose.h"
#include "query/samples/slices.h"
#include "query/samples/time_text.h"
#include "query/tables/cost_columns.h"
#include "units/amount.h"

enum { MOST_SLICES = 50 };

enum {
    NAME,
    START,
    BASE_START,
    SLICE_LENGTH,
    COSTS,
    RUNNING = COSTS + COST_COLUMN_COUNT,
    COLLECTING,
    COLUMN_COUNT
};

static struct time_range chosen_time(const struct document *document,
                                     const struct selection *selection)
{
    return selection->by_time ? selection_bounds(selection) : document_extent(document);
}

/* To be freed. */
static int64_t *costs_of(const struct table_request *request, struct slices slices,
                         bool of_baseline)
{
    int64_t *costs = memory_zeroed((size_t)slices.count, sizeof *costs);
    if (!request_has_samples(request) || (of_baseline && !request->shown->compared))
        return costs;

    const struct profile *shown = request->shown;
    const metric_id column =
        of_baseline ? profile_baseline(shown, request->metric) : request->metric;
    slices_add_costs(slices, &(struct slicing){.profile = shown, .column = column}, costs);
    for (int i = 0; i < slices.count; i++)
        costs[i] = profile_weigh(shown, column, costs[i]);
    return costs;
}

static bool is_of_capability(const struct activity *activity, enum activity_state state)
{
    return activity->state == state && text_equal(activity->owner.key, LABEL_CAPABILITY);
}

/* The runtime's events follow a choice of time, but no choice of labels and no comparison. */
static unsigned unless_logged(const struct table_request *request, enum activity_state state)
{
    const struct tracks *tracks = &request->document->tracks;
    if (request->selection->label_sets.count || request_has_two_sides(request))
        return EVERYWHERE;

    for (size_t i = 0; i < tracks->activities.count; i++)
        if (is_of_capability(&tracks->activities.at[i], state))
            return 0;
    return EVERYWHERE;
}

static int64_t time_in_state(const struct tracks *tracks, enum activity_state state,
                             const time_range_vec *ranges)
{
    int64_t sum = 0;
    for (size_t i = 0; i < tracks->activities.count; i++) {
        const struct activity *activity = &tracks->activities.at[i];
        for (size_t r = 0; is_of_capability(activity, state) && r < ranges->count; r++)
            sum = saturating_add(sum, activity_within(activity, ranges->at[r]));
    }
    return sum;
}

static void set_runtime_cells(int64_t *cells, const struct table_request *request,
                              struct time_range slice)
{
    const time_range_vec whole = {&slice, 1, 0};
    time_range_vec chosen = ranges_in_common(
        &whole, request->selection->by_time ? &request->selection->ranges : &whole);
    cells[RUNNING] = time_in_state(&request->document->tracks, ACTIVITY_RUNNING, &chosen);
    cells[COLLECTING] = time_in_state(&request->document->tracks, ACTIVITY_COLLECTING, &chosen);
    vec_free(&chosen);
}

/* A baseline is cut into slices of the same length, from its own start. */
static void add_rows(struct table *table, const struct table_request *request, bool is_compared)
{
    const struct time_range time = chosen_time(request->document, request->selection);
    struct time_range base_time = {0};
    if (is_compared)
        base_time = chosen_time(request->base_document, request->base_selection);

    const int64_t length = MAX(time_range_length(time), time_range_length(base_time));
    struct slices slices = slices_cover((struct time_range){0, length}, MOST_SLICES);
    struct slices base_slices = slices;
    slices.start = time.start;
    base_slices.start = base_time.start;
    int64_t *after = costs_of(request, slices, false);
    int64_t *before = costs_of(request, base_slices, true);

    struct buffer name = {0};
    for (int i = 0; length > 0 && i < slices.count; i++) {
        struct time_range slice = slices_at(slices, i);
        slice.end = MIN(slice.end, saturating_add(time.start, length));
        name.count = 0;
        time_range_add_exact(&name, slice);

        int64_t *cells = table_add_row(table, (uint32_t)i, NO_ID);
        cells[NAME] = table_text_cell(table, buffer_text(&name));
        cells[START] = slice.start;
        cells[BASE_START] = slices_time(base_slices, i);
        cells[SLICE_LENGTH] = time_range_length(slice);
        cost_cells_set(cells + COSTS, before[i], after[i]);
        set_runtime_cells(cells, request, slice);
    }

    vec_free(&name);
    free(before);
    free(after);
}

static void fill(struct table *table, const struct table_request *request)
{
    const struct metric *time = &plain_nanoseconds;
    struct table_column columns[COLUMN_COUNT] = {
        [NAME] = {"name", "Slice", .type = COLUMN_NAME},
        [START] = {"start_nanoseconds", .metric = time, .ascending = true},
        [BASE_START] = {"base_start_nanoseconds", .metric = time, .ascending = true},
        [SLICE_LENGTH] = {"nanoseconds", .metric = time},
        [RUNNING] = {"running_nanoseconds", "Running", .metric = time,
                     .hidden = unless_logged(request, ACTIVITY_RUNNING)},
        [COLLECTING] = {"gc_nanoseconds", "GC", .metric = time,
                        .hidden = unless_logged(request, ACTIVITY_COLLECTING)},
    };
    cost_columns_describe(columns, COSTS, request);
    table_set_columns(table, columns, COLUMN_COUNT);
    table->sorted_by = START;
    table->min_column = COSTS + COST_TOTAL;

    cost_table_describe(table, request, "slice");
    const bool is_compared = cost_table_divides_baseline(table, COSTS, request);
    if (!is_compared)
        table->columns[BASE_START].hidden = EVERYWHERE;
    add_rows(table, request, is_compared);
}

const struct table_kind timeline_table = {
    .name = "timeline",
    .help = "the cost in equal slices of time",
    .title = "Slices",
    .needs = "times; an eventlog (+RTS -p -l), perf record and node --cpu-prof have them",
    .follows_analysis = true,
    .needs_clock = true,
    .is_in = document_has_timeline,
    .fill = fill};

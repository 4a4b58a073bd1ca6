/* The threads of a profile, by name: their cost, and for Haskell's, where their time went. */
#include "base/arithmetic.h"
#include "base/progress.h"
#include "query/runtime/advice.h"
#include "query/runtime/thread_times.h"
#include "query/samples/label_rows.h"
#include "query/tables/cost_columns.h"
#include "units/amount.h"

enum {
    NAME,
    COSTS,
    TOTAL = COSTS + COST_TOTAL,
    FIRST_STATE = COSTS + COST_COLUMN_COUNT, /* one column for each of thread_change's states */
    WAITS = FIRST_STATE + THREAD_STATE_COUNT,
    MEMBERS,
    COLUMN_COUNT
};

/* In the order in which a narrow screen gives columns up, from the last. */
enum { SPARE_REASON = 1, SPARE_WAITS, SPARE_FOREIGN, SPARE_READY, SPARE_MEMBERS, SPARE_SLIGHT };

static const struct table_column state_columns[THREAD_STATE_COUNT] = {
    [THREAD_RUNNING] = {.key = "running_nanoseconds", .title = "Running"},
    [THREAD_ON_MVAR] = {.key = "mvar_nanoseconds", .title = "MVar", .spare = SPARE_REASON},
    [THREAD_ON_STM] = {.key = "stm_nanoseconds", .title = "STM", .spare = SPARE_REASON},
    [THREAD_ON_BLACK_HOLE] = {.key = "black_hole_nanoseconds",
                              .title = "Black hole",
                              .spare = SPARE_REASON},
    [THREAD_ON_IO] = {.key = "io_nanoseconds", .title = "I/O", .spare = SPARE_REASON},
    [THREAD_IN_DELAY] = {.key = "delay_nanoseconds", .title = "Delay", .spare = SPARE_REASON},
    [THREAD_ON_OTHER] = {.key = "other_nanoseconds", .title = "Other", .spare = SPARE_REASON},
    [THREAD_IN_FOREIGN_CALL] = {"foreign_nanoseconds", "Foreign", .spare = SPARE_FOREIGN},
    [THREAD_READY] = {"ready_nanoseconds", "Ready", .spare = SPARE_READY},
};

struct listing {
    struct table *table;
    struct interner names; /* by row */
};

static bool has_thread_labels(const struct profile *loaded)
{
    if (!loaded || !loaded->recorded)
        return false;

    const struct labels *labels = &loaded->recorded->labels;
    for (size_t i = 0; i < labels->all.count; i++)
        if (text_equal(labels->all.at[i].key, LABEL_THREAD))
            return true;
    return false;
}

/* A heap census has no threads. */
static bool has_costs(const struct table_request *request)
{
    return request_has_samples(request) && has_thread_labels(request->document->profile);
}

/* The scheduler's events follow a choice of time or of whole threads, but no comparison. */
static bool has_times(const struct table_request *request)
{
    const struct runtime *runtime = request->document->runtime;
    if (!runtime || !runtime->has_scheduler)
        return false;
    if (has_costs(request) && request->shown->compared)
        return false;
    return !request->selection->divides_threads;
}

static void set_columns(struct table *table, const struct table_request *request)
{
    const bool is_compared = has_costs(request) && request->shown->compared;
    const unsigned unless_times = has_times(request) ? 0 : EVERYWHERE;
    struct table_column columns[COLUMN_COUNT] = {
        [NAME] = {"name", "Thread", .type = COLUMN_NAME},
        [WAITS] = {"waits", "Waits", .metric = &plain_count, .hidden = unless_times,
                   .spare = SPARE_WAITS},
        [MEMBERS] = {"threads", "Threads", .metric = &plain_count, .hidden = unless_times,
                     .spare = SPARE_MEMBERS},
    };
    cost_columns_describe(columns, COSTS, request);
    if (!has_costs(request))
        columns[TOTAL].hidden = EVERYWHERE;
    if (!has_costs(request) || has_times(request))
        columns[COSTS + COST_SHARE].hidden = EVERYWHERE;

    for (size_t state = 0; state < THREAD_STATE_COUNT; state++) {
        struct table_column *column = &columns[FIRST_STATE + state];
        *column = state_columns[state];
        column->metric = &plain_nanoseconds;
        column->hidden = unless_times;
    }
    table_set_columns(table, columns, COLUMN_COUNT);

    table->sum_column = has_times(request) ? FIRST_STATE + THREAD_RUNNING : TOTAL;
    table->sorted_by = is_compared ? COSTS + COST_CHANGE : table->sum_column;
    table->min_column = table->sum_column;
    table->row_noun = "thread";
}

static int64_t *cells_of(struct listing *listing, struct text name)
{
    return table_named_row(listing->table, &listing->names, name);
}

static void add_costs(struct listing *listing, const struct table_request *request)
{
    cost_table_describe(listing->table, request, "thread");
    struct label_rows rows =
        label_rows_make(request->shown, request->metric, request->compares_runs);
    for (size_t i = 0; i < rows.all.count && progress_step(i, rows.all.count); i++) {
        const struct label_row *row = &rows.all.at[i];
        if (text_equal(row->label.key, LABEL_THREAD))
            cost_cells_set(cells_of(listing, row->label.value) + COSTS, row->before, row->after);
    }
    label_rows_free(&rows);
}

/* People are spared the states that no thread was in. */
static void rank_columns(struct table *table)
{
    int64_t sums[COLUMN_COUNT] = {0};
    for (uint32_t row = 0; row < table->rows.count; row++)
        for (size_t column = FIRST_STATE; column < COLUMN_COUNT; column++)
            sums[column] = saturating_add(sums[column], table_cell(table, row, column));

    const int64_t running = sums[FIRST_STATE + THREAD_RUNNING];
    table->columns[FIRST_STATE + THREAD_RUNNING].whole = running;
    for (size_t column = FIRST_STATE + THREAD_RUNNING + 1; column < WAITS; column++) {
        if (sums[column] == 0)
            table->columns[column].hidden |= IN_TEXT | ON_SCREEN;
        if (sums[column] < running / 100)
            table->columns[column].spare = SPARE_SLIGHT;
    }
    if (sums[MEMBERS] <= (int64_t)table->rows.count)
        table->columns[MEMBERS].hidden |= IN_TEXT | ON_SCREEN;
}

static void describe_times(struct table *table, size_t thread_count)
{
    const int64_t running = table->columns[FIRST_STATE + THREAD_RUNNING].whole;
    amount_add_grouped(&table->status, thread_count);
    buffer_add_string(&table->status, thread_count == 1 ? " thread ran for " : " threads ran for ");
    amount_add(&table->status, &plain_nanoseconds, running);
    if (!table->metric) {
        table->metric = &plain_nanoseconds;
        table->total = running;
        buffer_add(&table->caption, buffer_text(&table->status));
    }
}

static void add_thread(struct listing *listing, struct text name, const struct thread_times *times)
{
    int64_t *cells = cells_of(listing, name);
    for (size_t state = 0; state < THREAD_STATE_COUNT; state++)
        cells[FIRST_STATE + state] =
            saturating_add(cells[FIRST_STATE + state], times->nanoseconds[state]);
    cells[WAITS] += thread_times_waits(times);
    cells[MEMBERS]++;
}

/* The names of the threads that a choice of labels has kept. To be freed. */
static struct interner list_chosen_threads(const struct table_request *request)
{
    struct interner names = {0};
    for (label_set set = 0; set < request->selection->label_sets.count; set++) {
        const struct labels *labels = &request->document->profile->recorded->labels;
        const struct label *thread = label_set_find(labels, set, LABEL_THREAD);
        if (thread && request->selection->label_sets.at[set])
            interner_add(&names, thread->value);
    }
    return names;
}

static void add_times(struct listing *listing, const struct table_request *request)
{
    const struct run_part part = run_part_of(request);
    const struct runtime *runtime = part.runtime;
    struct thread_times *times = thread_times_measure(&part);
    const bool is_narrowed = request->selection->label_sets.count > 0;
    struct interner chosen = list_chosen_threads(request);
    struct buffer name = {0};
    size_t listed = 0;
    size_t labelled = 0;

    for (uint32_t thread = 0; thread < runtime->threads.count; thread++) {
        if (thread_times_life(&times[thread]) == 0)
            continue;

        name.count = 0;
        runtime_add_thread_name(&name, runtime, thread);
        if (is_narrowed && interner_find(&chosen, buffer_text(&name)) == NO_ID) {
            times[thread] = (struct thread_times){0}; /* nor is it part of a finding */
            continue;
        }

        add_thread(listing, buffer_text(&name), &times[thread]);
        listed++;
        labelled += runtime->threads.at[thread].label != NO_ID;
    }

    advice_on_threads(&listing->table->findings, &part, times);
    rank_columns(listing->table);
    describe_times(listing->table, listed);
    if (labelled < listed / 2)
        listing->table->status_note = "GHC.Conc.labelThread gives them names";

    vec_free(&name);
    interner_free(&chosen);
    free(times);
}

static void fill(struct table *table, const struct table_request *request)
{
    struct listing listing = {.table = table};
    set_columns(table, request);
    if (has_costs(request))
        add_costs(&listing, request);
    if (has_times(request))
        add_times(&listing, request);

    if (table->rows.count == 0)
        table->why_empty = "No thread has a cost in this metric and time.";
    if (!has_costs(request) && request_has_two_sides(request))
        buffer_add_string(&table->findings,
                          "These times are not compared, so only the new run is listed.\n");
    interner_free(&listing.names);
}

static bool is_in(const struct document *document)
{
    const bool has_scheduler = document->runtime && document->runtime->has_scheduler;
    return has_scheduler || has_thread_labels(document->profile);
}

const struct table_kind threads_table = {
    .name = "threads",
    .help = "the cost of each thread; for Haskell's, the time running and blocked",
    .title = "Threads",
    .tab = THREADS_TAB,
    .needs = "threads; perf record has them, and an eventlog of +RTS -l or -l-as",
    .follows_analysis = true,
    .is_in = is_in,
    .fill = fill};

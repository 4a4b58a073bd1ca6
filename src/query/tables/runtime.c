/* What GHC's +RTS -s prints, from an eventlog: a summary, and a row for each generation. */
#include "query/runtime/advice.h"
#include "query/runtime/summary.h"
#include "units/amount.h"

enum { NAME, COUNT, PARALLEL, TIME, AVERAGE, LONGEST, COLUMN_COUNT };

static void set_columns(struct table *table)
{
    const struct metric *time = &plain_nanoseconds;
    const struct table_column columns[COLUMN_COUNT] = {
        [NAME] = {"name", "Of", .type = COLUMN_NAME},
        [COUNT] = {"collections", "Collections", .type = COLUMN_DIGITS},
        [PARALLEL] = {"parallel", "Parallel", .type = COLUMN_DIGITS},
        [TIME] = {"nanoseconds", "Time", .type = COLUMN_SECONDS, .metric = time, .decimals = 3},
        [AVERAGE] = {"average_nanoseconds", "Average", .type = COLUMN_SECONDS, .metric = time,
                     .decimals = 4},
        [LONGEST] = {"longest_nanoseconds", "Longest", .type = COLUMN_SECONDS, .metric = time,
                     .decimals = 4},
    };
    table_set_columns(table, columns, COLUMN_COUNT);
}

static void add_row(struct table *table, const char *name, const struct pause_figures *figures)
{
    int64_t *cells = table_add_row(table, (uint32_t)table->rows.count, NO_ID);
    cells[NAME] = table_text_cell(table, text_of(name));
    cells[COUNT] = figures->count;
    cells[PARALLEL] = figures->parallel_count;
    cells[TIME] = figures->nanoseconds;
    cells[AVERAGE] = figures->count ? figures->whole_nanoseconds / figures->count : 0;
    cells[LONGEST] = figures->longest;
}

static void add_rows(struct table *table, const struct runtime *runtime,
                     const struct run_figures *figures)
{
    for (size_t generation = 0; generation < figures->generations.count; generation++) {
        char *name = string_printf("generation %zu", generation);
        add_row(table, name, &figures->generations.at[generation]);
        free(name);
    }
    if (figures->generations.count == 0 && runtime->collections.count)
        add_row(table, "all generations", &figures->collections);

    for (size_t kind = 0; runtime->phases.count && kind < PHASE_KIND_COUNT; kind++)
        add_row(table, phase_names[kind], &figures->phases[kind]);
}

static void fill(struct table *table, const struct table_request *request)
{
    static const struct metric elapsed = {
        .name = "elapsed", .unit = "nanoseconds", .nanoseconds = 1};
    const struct run_part part = run_part_of(request);
    struct run_figures figures = run_figures_measure(&part);

    set_columns(table);
    add_rows(table, part.runtime, &figures);
    table->metric = &elapsed;
    table->total = figures.elapsed;
    summary_state_facts(table, part.runtime, &figures);

    advice_on_run(&table->findings, &part, &figures, &request->document->heap);
    summary_add_lines(&table->summary, &part, &figures);
    table->summary_has_columns = true;
    run_figures_free(&figures);
}

static bool is_in(const struct document *document)
{
    return document->runtime != NULL;
}

const struct table_kind runtime_table = {
    .name = "runtime",
    .help = "what GHC's +RTS -s prints, from an eventlog, and what it means",
    .title = "Runtime",
    .needs = NEEDS_RUNTIME,
    .follows_time = true,
    .needs_clock = true,
    .is_in = is_in,
    .fill = fill};

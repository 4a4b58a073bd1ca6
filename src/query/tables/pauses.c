/* Each time that GHC's garbage collector stopped the program, the longest first. */
#include "base/arithmetic.h"
#include "query/runtime/part.h"
#include "units/amount.h"

enum { NAME, START, DURATION, BAR, GENERATION, COPIED, LIVE, COLUMN_COUNT };

/* The cells that many rows share. */
struct names {
    int64_t minor, major, unknown, sync;
};

static void set_columns(struct table *table)
{
    const struct metric *time = &plain_nanoseconds;
    const struct table_column columns[COLUMN_COUNT] = {
        [NAME] = {"name", "Kind", .type = COLUMN_NAME},
        [START] = {"start_nanoseconds", "Start", .type = COLUMN_SECONDS, .metric = time,
                   .decimals = 4, .ascending = true},
        [DURATION] = {"nanoseconds", "Pause", .metric = time},
        [BAR] = {NULL, "", .type = COLUMN_BAR},
        [GENERATION] = {"generation", "Gen", .metric = &plain_count, .absent = "-"},
        [COPIED] = {"copied_bytes", "Copied", .metric = &plain_bytes, .absent = "-"},
        [LIVE] = {"live_bytes", "Live", .metric = &plain_bytes, .absent = "-"},
    };
    table_set_columns(table, columns, COLUMN_COUNT);
    table->sorted_by = table->sum_column = DURATION;
    table->row_noun = "pause";
}

/* Returns the row's cells. */
static int64_t *add_pause(struct table *table, size_t id, int64_t name, struct time_range range)
{
    const int64_t duration = range.end - range.start;
    table->total = saturating_add(table->total, duration);
    table->columns[BAR].whole = MAX(table->columns[BAR].whole, duration);

    int64_t *cells = table_add_row(table, (uint32_t)id, NO_ID);
    cells[NAME] = name;
    cells[START] = range.start;
    cells[DURATION] = cells[BAR] = duration;
    cells[GENERATION] = cells[COPIED] = cells[LIVE] = CELL_ABSENT;
    return cells;
}

static void add_collection(struct table *table, const struct runtime *runtime, size_t index,
                           const struct names *names)
{
    const struct collection *collection = &runtime->collections.at[index];
    int64_t *cells = add_pause(table, index, names->unknown, collection->range);
    if (collection->generation == UNKNOWN_GENERATION)
        return;

    const bool is_major = collection->generation == runtime->oldest_generation;
    cells[NAME] = is_major ? names->major : names->minor;
    cells[GENERATION] = collection->generation;
    cells[COPIED] = collection->copied;
    if (collection->live)
        cells[LIVE] = collection->live;
}

static void add_rows(struct table *table, const struct run_part *part)
{
    struct names names;
    names.minor = table_text_cell(table, TEXT("minor GC"));
    names.major = table_text_cell(table, TEXT("major GC"));
    names.unknown = table_text_cell(table, TEXT("GC"));
    names.sync = table_text_cell(table, text_of(phase_names[PHASE_SYNC]));

    const struct runtime *runtime = part->runtime;
    for (size_t i = 0; i < runtime->collections.count; i++)
        if (run_part_contains(part, runtime->collections.at[i].range.start))
            add_collection(table, runtime, i, &names);

    for (size_t i = 0; i < runtime->phases.count; i++) {
        const struct phase *phase = &runtime->phases.at[i];
        if (phase->kind == PHASE_SYNC && run_part_contains(part, phase->range.start))
            add_pause(table, runtime->collections.count + i, names.sync, phase->range);
    }
}

static void describe(struct buffer *out, const struct table *table)
{
    amount_add_grouped(out, table->rows.count);
    buffer_add_string(out, table->rows.count == 1 ? " pause, " : " pauses, ");
    amount_add(out, &plain_nanoseconds, table->total);
    buffer_add_string(out, " in all");
}

static void fill(struct table *table, const struct table_request *request)
{
    const struct run_part part = run_part_of(request);
    set_columns(table);
    add_rows(table, &part);
    table->metric = &plain_nanoseconds;
    if (!part.runtime->has_collector && table->rows.count == 0) {
        buffer_add_string(&table->caption, "no GC events; +RTS -l or -l-ag records them");
        table->why_empty = "";
        return;
    }

    table_state_unsigned(table, "pauses", table->rows.count);
    describe(&table->caption, table);
    describe(&table->status, table);
    if (!request->document->profile && !request->document->heap.breakdown)
        table->status_note = "+RTS -p or -hT adds costs by function";
}

static bool is_in(const struct document *document)
{
    return document->runtime != NULL;
}

/* On the screen, the pauses are the lower half of the Runtime view. */
const struct table_kind pauses_table = {.name = "pauses",
                                        .help = "the pauses for garbage collection in an eventlog",
                                        .title = "Runtime",
                                        .tab = RUNTIME_TAB,
                                        .needs = NEEDS_RUNTIME,
                                        .follows_time = true,
                                        .needs_clock = true,
                                        .is_in = is_in,
                                        .fill = fill};

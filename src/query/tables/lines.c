/* The costs of each line of each function. */
#include "query/lines/lines.h"
#include "query/tables/kinds.h"

#include <inttypes.h>

enum {
    NAME,
    BEFORE,
    SELF,
    SELF_SHARE,
    CHANGE,
    TOTAL,
    TOTAL_SHARE,
    BASE_SELF,
    BASE_TOTAL,
    MODULE,
    LOCATION,
    COLUMN_COUNT
};

static void set_columns(struct table *table, const struct table_request *request)
{
    const struct metric *metric = &request->shown->metrics.at[request->metric];
    const int64_t whole = profile_magnitude(request->whole, request->metric);
    const unsigned if_compared = request->shown->compared ? EVERYWHERE : 0;
    const unsigned unless_compared = EVERYWHERE - if_compared;

    const struct table_column columns[COLUMN_COUNT] = {
        [NAME] = {"name", "Function", .type = COLUMN_FUNCTION},
        [BEFORE] = {NULL, "Before", .metric = metric, .hidden = unless_compared},
        [SELF] = {"self", "Self", .metric = metric, .whole = whole},
        [SELF_SHARE] = {NULL, "%", .type = COLUMN_SHARE, .whole = whole, .hidden = if_compared},
        [CHANGE] = {"change", "Change", .type = COLUMN_CHANGE, .metric = metric, .base = BEFORE,
                    .hidden = unless_compared},
        [TOTAL] = {"total", "Total", .metric = metric, .whole = whole},
        [TOTAL_SHARE] = {NULL, "%", .type = COLUMN_SHARE, .whole = whole, .hidden = if_compared},
        [BASE_SELF] = {"base_self", .metric = metric, .hidden = unless_compared},
        [BASE_TOTAL] = {"base_total", .metric = metric, .hidden = unless_compared},
        [MODULE] = {"module", .type = COLUMN_TEXT},
        [LOCATION] = {"location", "Line", .type = COLUMN_TEXT},
    };
    table_set_columns(table, columns, COLUMN_COUNT);
    table->sorted_by = request->shown->compared ? CHANGE : SELF;
    table->min_column = TOTAL;
    table->sum_column = SELF;
}

struct listing {
    struct table *table;
    struct interner rows; /* each row's function and location */
    struct buffer key;
};

/* The cells of a line's row, which the two sides of a comparison share. */
static int64_t *cells_of(struct listing *listing, const struct line_total *line)
{
    struct table *table = listing->table;
    struct buffer *key = &listing->key;
    key->count = 0;
    buffer_add(key, (struct text){(const char *)&line->function, sizeof line->function});
    if (line->frame.file)
        buffer_add_string(key, line->frame.file);
    if (line->frame.line)
        buffer_printf(key, ":%" PRIu32, line->frame.line);

    const uint32_t row = interner_add(&listing->rows, buffer_text(key));
    if (row < table->rows.count)
        return &table->cells.at[(size_t)row * table->column_count];

    int64_t *cells = table_add_row(table, row, line->function);
    cells[MODULE] = table_text_cell(table, function_at(table->functions, line->function)->module);
    cells[LOCATION] = table_text_cell(table, text_after(buffer_text(key), sizeof line->function));
    return cells;
}

static void add_side(struct listing *listing, const struct profile *shown, metric_id column)
{
    const bool is_baseline = column >= profile_metric_count(shown);
    struct line_totals lines = lines_tally(shown, column, BY_FUNCTION_LINE);
    for (size_t i = 0; i < lines.rows.count; i++) {
        const struct line_total *line = &lines.rows.at[i];
        int64_t *cells = cells_of(listing, line);
        if (is_baseline) {
            cells[BEFORE] = cells[BASE_SELF] += line->self;
            cells[BASE_TOTAL] += line->total;
        } else {
            cells[SELF_SHARE] = cells[CHANGE] = cells[SELF] += line->self;
            cells[TOTAL_SHARE] = cells[TOTAL] += line->total;
        }
    }

    listing->table->is_estimate |= lines.is_estimate;
    vec_free(&lines.rows);
}

static void fill(struct table *table, const struct table_request *request)
{
    const struct profile *shown = request->shown;
    set_columns(table, request);
    table->metric = &shown->metrics.at[request->metric];
    table->total = profile_total(shown, request->metric);
    table->is_estimate = table->metric->accuracy != ACCURACY_EXACT;
    table->row_noun = "line";
    table->why_empty = "No line has a cost in this metric.";

    struct listing listing = {.table = table};
    add_side(&listing, shown, request->metric);
    if (shown->compared) {
        const metric_id baseline = profile_baseline(shown, request->metric);
        add_side(&listing, shown, baseline);
        table_state_amount(table, "base_total", table->metric, profile_total(shown, baseline));
    }

    buffer_printf(&table->caption, "%s by line%s", table->metric->name,
                  table->is_estimate ? ", estimated" : "");
    interner_free(&listing.rows);
    vec_free(&listing.key);
}

static bool is_in(const struct document *document)
{
    if (heap_stacks_have_lines(&document->heap.stacks))
        return true;
    return document->profile && profile_has_lines(document->profile, 0);
}

const struct table_kind lines_table = {
    .name = "lines",
    .help = "the costs of each line of each function",
    .title = "Lines",
    .needs = "costs by line; perf.data of a program built with -g, pprof, callgrind and V8 "
             "profiles do",
    .follows_analysis = true,
    .is_in = is_in,
    .fill = fill};

/* The cost under each value of each label. */
#include "base/progress.h"
#include "query/samples/label_rows.h"
#include "query/tables/cost_columns.h"

enum { NAME, COSTS, KEY = COSTS + COST_COLUMN_COUNT, VALUE, COLUMN_COUNT };

static void add_rows(struct table *table, const struct table_request *request)
{
    struct label_rows rows =
        label_rows_make(request->shown, request->metric, request->compares_runs);
    struct buffer name = {0};
    for (uint32_t i = 0; i < rows.all.count && progress_step(i, rows.all.count); i++) {
        const struct label_row *row = &rows.all.at[i];
        name.count = 0;
        buffer_add(&name, row->label.key);
        buffer_add_byte(&name, '=');
        buffer_add(&name, row->label.value);

        int64_t *cells = table_add_row(table, i, NO_ID);
        cells[NAME] = table_text_cell(table, buffer_text(&name));
        cells[KEY] = table_text_cell(table, row->label.key);
        cells[VALUE] = table_text_cell(table, row->label.value);
        cost_cells_set(cells + COSTS, row->before, row->after);
    }

    vec_free(&name);
    label_rows_free(&rows);
}

static void fill(struct table *table, const struct table_request *request)
{
    struct table_column columns[COLUMN_COUNT] = {
        [NAME] = {"name", "Label", .type = COLUMN_NAME},
        [KEY] = {"key", .type = COLUMN_TEXT},
        [VALUE] = {"value", .type = COLUMN_TEXT},
    };
    cost_columns_describe(columns, COSTS, request);
    table_set_columns(table, columns, COLUMN_COUNT);
    table->min_column = COSTS + COST_TOTAL;
    table->sorted_by = COSTS + (request->shown->compared ? COST_CHANGE : COST_TOTAL);

    cost_table_describe(table, request, "label");
    add_rows(table, request);
}

static bool is_in(const struct document *document)
{
    const struct profile *profile = document->profile;
    return profile && profile->recorded && profile->recorded->labels.all.count > 0;
}

const struct table_kind labels_table = {
    .name = "labels",
    .help = "the cost under each thread, process and label",
    .title = "Labels",
    .needs = "threads or labels; an eventlog (+RTS -p -l), perf record and Go's pprof.Do have them",
    .follows_analysis = true,
    .is_in = is_in,
    .fill = fill};

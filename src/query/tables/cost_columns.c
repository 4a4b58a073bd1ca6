#include "query/tables/cost_columns.h"

#include "query/samples/cursor.h"
#include "units/amount.h"

/* A copy of no samples, as --split makes of an idle time, has no lineage that leads to any. */
static bool shows_no_sample_of_many(const struct table_request *request)
{
    const struct profile *loaded = request->document->profile;
    if (!loaded || !loaded->recorded || loaded->recorded->samples.count == 0)
        return false;

    const struct text metric = text_of(request->shown->metrics.at[request->metric].name);
    const bool is_of_census = metrics_find(&loaded->metrics, metric) == NO_ID;
    return !is_of_census && profile_magnitude(request->shown, request->metric) == 0;
}

bool request_has_samples(const struct table_request *request)
{
    if (!request->shown)
        return false;

    struct sample_cursor cursor;
    return cursor_start(&cursor, request->shown, request->metric, NULL) ||
           shows_no_sample_of_many(request);
}

bool request_has_two_sides(const struct table_request *request)
{
    if (!request->shown || !request->shown->compared)
        return false;
    return request->compares_runs || request_has_samples(request);
}

void cost_columns_describe(struct table_column *columns, size_t first,
                           const struct table_request *request)
{
    const bool has_costs = request_has_samples(request);
    const bool is_compared = has_costs && request->shown->compared;
    const unsigned unless_costs = has_costs ? 0 : EVERYWHERE;
    const unsigned unless_compared = is_compared ? 0 : EVERYWHERE;

    const struct metric *metric = &plain_nanoseconds;
    int64_t whole = 0;
    if (has_costs) {
        metric = &request->shown->metrics.at[request->metric];
        whole = profile_magnitude(request->whole, request->metric);
    }

    const struct table_column described[COST_COLUMN_COUNT] = {
        [COST_BEFORE] = {NULL, "Before", .metric = metric, .hidden = unless_compared},
        [COST_TOTAL] = {"total", "Total", .metric = metric, .whole = whole, .hidden = unless_costs},
        [COST_SHARE] = {NULL, "%", .type = COLUMN_SHARE, .whole = whole,
                        .hidden = is_compared ? EVERYWHERE : unless_costs},
        [COST_CHANGE] = {"change", "Change", .type = COLUMN_CHANGE, .metric = metric,
                         .base = first + COST_BEFORE, .hidden = unless_compared},
        [COST_BASE_TOTAL] = {"base_total", .metric = metric, .hidden = unless_compared},
    };
    memcpy(columns + first, described, sizeof described);
}

void cost_cells_set(int64_t *cells, int64_t before, int64_t after)
{
    cells[COST_BEFORE] = cells[COST_BASE_TOTAL] = before;
    cells[COST_TOTAL] = cells[COST_SHARE] = cells[COST_CHANGE] = after;
}

void cost_table_describe(struct table *table, const struct table_request *request, const char *noun)
{
    table->row_noun = noun;
    if (!request_has_samples(request))
        return;

    const struct profile *shown = request->shown;
    table->metric = &shown->metrics.at[request->metric];
    table->total = profile_total(shown, request->metric);
    table->is_estimate = table->metric->accuracy == ACCURACY_ESTIMATED;
    buffer_printf(&table->caption, "%s by %s", table->metric->name, noun);
    if (shown->compared)
        table_state_amount(table, "base_total", table->metric,
                           profile_total(shown, profile_baseline(shown, request->metric)));
}

bool cost_table_divides_baseline(struct table *table, size_t first,
                                 const struct table_request *request)
{
    if (!request_has_two_sides(request))
        return false;
    if (document_has_timed_samples(request->base_document))
        return true;

    table->columns[first + COST_BEFORE].hidden = EVERYWHERE;
    table->columns[first + COST_CHANGE].hidden = EVERYWHERE;
    table->columns[first + COST_BASE_TOTAL].hidden = EVERYWHERE;
    buffer_add_string(&table->findings,
                      "The baseline has no one clock, so only the new run is listed.\n");
    return false;
}

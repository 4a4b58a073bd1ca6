#include "session/source_costs.h"

#include "base/arithmetic.h"
#include "base/progress.h"
#include "session/source_shifts.h"

void source_costs_free(struct source_costs *costs)
{
    for (size_t grain = 0; grain < LENGTH(costs->tallies); grain++)
        vec_free(&costs->tallies[grain].totals.rows);
    vec_free(&costs->baseline.totals.rows);
    *costs = (struct source_costs){0};
}

/* False if it was cancelled. Part of a tally would be wrong, so it is then empty. */
static bool tally(struct line_totals *totals, const struct profile *profile, metric_id column,
                  enum line_grain grain)
{
    if (!profile || !profile_has_lines(profile, column))
        return true;

    *totals = lines_tally(profile, column, grain);
    if (!progress_cancelled())
        return true;
    vec_free(&totals->rows);
    return false;
}

const struct line_totals *source_costs_tally(struct source_costs *costs, enum line_grain grain)
{
    if (!costs->tallies[grain].is_made)
        costs->tallies[grain].is_made =
            tally(&costs->tallies[grain].totals, costs->profile, costs->metric, grain);
    return &costs->tallies[grain].totals;
}

static const struct line_totals *baseline_tally(struct source_costs *costs)
{
    if (!costs->baseline.is_made)
        costs->baseline.is_made =
            tally(&costs->baseline.totals, costs->profile,
                  profile_baseline(costs->profile, costs->metric), BY_FILE_LINE);
    return &costs->baseline.totals;
}

void source_costs_of_function(struct source_costs *costs, enum line_grain grain,
                              function_id function, line_total_vec *rows)
{
    const line_total_vec *all = &source_costs_tally(costs, grain)->rows;
    rows->count = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        const struct frame *frame = &all->at[i].frame;
        const bool is_placed =
            grain == BY_FUNCTION_LINE ? frame->file && frame->line : frame->binary != NULL;
        if (all->at[i].function == function && is_placed)
            vec_push(rows, all->at[i]);
    }
}

/* NULL beyond the end of the file, which may have been edited since. */
static struct margin_cost *margin_at(const struct source_margin *margin, int64_t line)
{
    return line >= 1 && line <= (int64_t)margin->lines.count ? &margin->lines.at[line - 1] : NULL;
}

static void add_row(struct cost *cost, const struct line_total *row)
{
    cost->self = saturating_add(cost->self, row->self);
    cost->total = saturating_add(cost->total, row->total);
}

static void add_baseline(struct source_margin *margin, struct source_costs *costs, const char *file)
{
    const struct line_totals *totals = baseline_tally(costs);
    struct source_shifts shifts = source_shifts_find(costs->session, file);
    for (size_t i = 0; i < totals->rows.count; i++) {
        const struct line_total *row = &totals->rows.at[i];
        struct margin_cost *cost = margin_at(margin, source_shifts_follow(&shifts, &row->frame));
        if (cost)
            add_row(&cost->before, row);
    }

    margin->is_estimate |= totals->is_estimate;
    vec_free(&shifts.functions);
}

bool source_margin_by_line(struct source_margin *margin, struct source_costs *costs,
                           struct text file, size_t line_count)
{
    const char *kept = functions_keep(&costs->session->functions, file);
    const struct line_totals *totals = source_costs_tally(costs, BY_FILE_LINE);
    margin->lines.count = 0;
    vec_extend(&margin->lines, line_count);
    margin->is_by_line = false;
    margin->is_estimate = totals->is_estimate;

    for (size_t i = 0; i < totals->rows.count; i++) {
        const struct line_total *row = &totals->rows.at[i];
        if (row->frame.file != kept || row->frame.line == 0)
            continue;

        margin->is_by_line = true;
        struct margin_cost *cost = margin_at(margin, row->frame.line);
        if (cost)
            add_row(&cost->now, row);
    }

    /* A baseline that has no lines would make every line look new. */
    if (margin->is_by_line && costs->profile->compared) {
        margin->is_by_line =
            profile_has_lines(costs->profile, profile_baseline(costs->profile, costs->metric));
        add_baseline(margin, costs, kept);
    }
    return margin->is_by_line;
}

/* Spans that start on one line nest, so their self costs add up and the largest total holds them.
 */
static void add_nested(struct cost *line, struct cost cost)
{
    line->self = saturating_add(line->self, cost.self);
    line->total = MAX(MAX(line->total, cost.total), line->self);
}

static uint32_t line_in_file(const struct functions *functions, function_id id, struct text file,
                             const struct haskell_module *module)
{
    const struct function *function = function_at(functions, id);
    if (text_has_prefix(function->location, file)) {
        const struct span span = span_of(function->location);
        return text_equal(span.file, file) ? span.first_line : 0;
    }

    if (!module ||
        !text_equal(function->module, function_at(functions, *module->functions.at)->module) ||
        !haskell_lacks_span(function))
        return 0;

    struct buffer name = {0};
    const uint32_t line = haskell_module_definition(module, id, &name).first_line;
    vec_free(&name);
    return line;
}

void source_margin_by_function(struct source_margin *margin, const struct source_costs *costs,
                               struct rows *flat, function_id selected, struct span span,
                               const struct haskell_module *module)
{
    const struct profile *profile = costs->profile;
    for (size_t i = 0; i < margin->lines.count; i++)
        margin->lines.at[i] = (struct margin_cost){0};
    margin->is_estimate = profile->metrics.at[costs->metric].accuracy != ACCURACY_EXACT;

    id_vec rows = {0};
    rows_children(flat, ROW_ROOT, &rows);
    for (size_t i = 0; i < rows.count; i++) {
        const row_id row = rows.at[i];
        const function_id function = rows_function(flat, row);
        uint32_t line = span.first_line;
        if (function != selected)
            line = line_in_file(profile->functions, function, span.file, module);

        struct margin_cost *cost = margin_at(margin, line);
        if (!cost)
            continue;
        add_nested(&cost->now, rows_cost(flat, row, costs->metric));
        if (profile->compared)
            add_nested(&cost->before,
                       rows_cost(flat, row, profile_baseline(profile, costs->metric)));
    }
    vec_free(&rows);
}

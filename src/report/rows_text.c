/* A view's rows for people. */
#include "report/rows_report.h"
#include "report/text_table.h"
#include "units/amount.h"

/* Deeper rows state their depth, or a stack of 100,000 frames would take gigabytes of spaces. */
enum { DEEPEST_INDENT = 100 };

struct page {
    const struct report *report;
    struct buffer *out;
    struct walk *walk;
    metric_id metric, calls;
    int64_t whole;
    enum accuracy accuracy;
    enum field fields[2];
    size_t field_count;
    bool saw_noise, saw_run;
    VEC(struct text) names; /* by function, escaped once */
    struct arena arena;
};

static void write_total(const struct page *page, metric_id column)
{
    const struct profile *profile = page->walk->rows->profile;
    const struct metric *metric = &profile->metrics.at[column];
    amount_add(page->out, metric, profile_total(profile, column));
    buffer_add_string(page->out, " (");
    buffer_add_fixed(page->out, profile_total(profile, column), metric->decimals);
    buffer_add_byte(page->out, ' ');
    page->report->escape(page->out, text_of(metric->unit));
    buffer_add_byte(page->out, ')');
}

static void write_heading(const struct page *page)
{
    const struct profile *profile = page->walk->rows->profile;
    text_title(page->report);
    buffer_add_string(page->out, "   ");
    page->report->escape(page->out, text_of(profile->metrics.at[page->metric].name));
    buffer_add_string(page->out, ": ");
    if (profile->compared) {
        write_total(page, profile_baseline(profile, page->metric));
        buffer_add_string(page->out, " -> ");
    }
    write_total(page, page->metric);

    const int64_t kept = profile_magnitude(profile, page->metric);
    if (kept != page->whole) {
        buffer_add_string(page->out, ", ");
        amount_add_share(page->out, kept, page->whole);
        buffer_add_string(page->out, "% of all");
    }
    buffer_add_string(page->out, "\n\n");
    if (profile->compared) {
        text_change_headings(page->out);
        buffer_printf(page->out, "   Name (%s cost)\n",
                      page->fields[0] == FIELD_SELF ? "self" : "total");
        return;
    }
    for (size_t i = 0; i < page->field_count; i++)
        text_heading(page->out, page->fields[i] == FIELD_SELF ? "Self" : "Total",
                     SHARE_WIDTH + AMOUNT_WIDTH);
    if (page->calls != NO_ID)
        text_heading(page->out,
                     strcmp(profile->metrics.at[page->calls].name, "entries") == 0 ? "Entries"
                                                                                   : "Calls",
                     AMOUNT_WIDTH);
    buffer_add_string(page->out, "  Name\n");
}

static void write_figures(struct page *page)
{
    struct rows *rows = page->walk->rows;
    const struct metrics *metrics = &rows->profile->metrics;
    for (size_t i = 0; i < page->field_count; i++) {
        const struct change change =
            run_change(rows, page->walk->run, page->metric, page->fields[i]);
        const bool estimated = field_is_estimated(page->fields[i], page->accuracy);
        if (rows->profile->compared) {
            const bool is_noise = change_is_noise(rows->profile, page->metric, change);
            text_change(page->out, &metrics->at[page->metric],
                        rows_presence(rows, page->walk->row, change), estimated);
            buffer_add_byte(page->out, is_noise ? '?' : ' ');
            page->saw_noise |= is_noise;
            return;
        }
        text_share(page->out, change.after, page->whole);
        text_amount(page->out, &metrics->at[page->metric], change.after, estimated);
    }
    if (page->calls != NO_ID)
        text_amount(page->out, &metrics->at[page->calls],
                    rows_cost(rows, page->walk->row, page->calls).self,
                    rows_accuracy(rows, page->calls) != ACCURACY_EXACT);
}

static void write_name(struct page *page, function_id id)
{
    const struct profile *profile = page->walk->rows->profile;
    if (page->names.at[id].at) {
        buffer_add(page->out, page->names.at[id]);
        return;
    }
    const struct function *function = function_at(profile->functions, id);
    const struct text name = function_name(profile->functions, id);
    const struct text place = function->location.length ? function->location : function->module;
    const size_t start = page->out->count;
    page->report->escape(page->out, name);
    if (profile_cycle_of(profile, id))
        buffer_printf(page->out, " <cycle %u>", profile_cycle_of(profile, id));
    if (function->shared_by)
        buffer_printf(page->out, " <%u functions>", (unsigned)function->shared_by);
    if (place.length && !text_equal(place, name)) {
        buffer_add_string(page->out, "  ");
        page->report->escape(page->out, place);
    }
    buffer_add_byte(page->out, '\n');
    page->names.at[id] = arena_keep(&page->arena, text_after(buffer_text(page->out), start));
}

/* The name that follows is that of the run's last frame, and so is the place after it. */
static void write_run_start(struct page *page, struct run run)
{
    const struct rows *rows = page->walk->rows;
    page->report->escape(page->out,
                         function_name(rows->profile->functions, rows_function(rows, run.first)));
    buffer_printf(page->out, " > %u more > ", run.length - 2);
    page->saw_run = true;
}

static void write_row(struct page *page)
{
    const size_t depth = page->walk->depth;
    write_figures(page);
    buffer_repeat(page->out, ' ', 2 + 2 * MIN(depth, DEEPEST_INDENT));
    if (depth > DEEPEST_INDENT)
        buffer_printf(page->out, "[%zu] ", depth);
    if (page->walk->run.length > 1)
        write_run_start(page, page->walk->run);
    write_name(page, rows_function(page->walk->rows, page->walk->run.last));
}

static void write_notes(const struct page *page)
{
    const char *reason = rows_estimate_reason(page->walk->rows);
    if (page->walk->cut)
        buffer_printf(page->out, "\nRows under %g%% are left out; --min 0 shows them.\n",
                      page->report->min);
    if (page->saw_run)
        buffer_add_string(
            page->out,
            "\n\"a > 2 more > d\" is a run of frames that pass their cost on, with a's total\n"
            "and the self cost of them all; --all-frames gives each a row.\n");
    if (page->saw_noise)
        buffer_add_string(page->out, "\n? marks a change that is within sampling noise.\n");
    if (page->accuracy != ACCURACY_EXACT && reason) {
        buffer_add_string(page->out, "\n~ marks an estimate. ");
        page->report->escape(page->out, text_of(reason));
        buffer_add_byte(page->out, '\n');
    }
}

void rows_write_text(const struct report *report, struct walk *walk, metric_id metric)
{
    const struct rows *rows = walk->rows;
    const struct profile *profile = rows->profile;
    const bool is_count = profile->metrics.at[metric].kind == METRIC_COUNT;
    const bool self_first =
        profile->compared ? walk->order.field == FIELD_SELF : rows->view == VIEW_FLAT;
    struct page page = {
        .report = report,
        .out = &report->output->buffer,
        .walk = walk,
        .metric = metric,
        .calls = is_count ? NO_ID : metrics_find_count(&profile->metrics),
        .whole = profile_magnitude(report->whole ? report->whole : profile, metric),
        .accuracy = rows_accuracy(rows, metric),
        .fields = {self_first ? FIELD_SELF : FIELD_TOTAL, self_first ? FIELD_TOTAL : FIELD_SELF},
        .field_count = !is_count && (rows->view == VIEW_TREE || rows->view == VIEW_FLAT) ? 2 : 1};
    vec_extend(&page.names, functions_count(profile->functions));
    walk->folds_runs = report->folds_runs;
    write_heading(&page);
    for (size_t written = 0; report_has_room(report, written) && walk_next(walk); written++)
        write_row(&page);
    write_notes(&page);
    vec_free(&page.names);
    arena_free(&page.arena);
}

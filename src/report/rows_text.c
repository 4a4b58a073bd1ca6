/* A view's rows for people, as plain text or as Markdown. */
#include "query/compare/noise.h"
#include "query/rows/inverted_rows.h"
#include "report/rows_report.h"
#include "report/text_table.h"
#include "units/amount.h"

/* Deeper rows state their depth, or a stack of 100,000 frames would take gigabytes of spaces. */
enum { DEEPEST_INDENT = 100, MARGIN_WIDTH = AMOUNT_WIDTH + 1 };

_Static_assert(INVERTED_DEPTH_LIMIT == 1000, "the note gives the limit");
const char depth_limit_note[] =
    "callers beyond 1,000 frames are left out; --fold-recursion makes the stacks shorter";

struct page {
    const struct report *report;
    struct buffer *out;
    struct walk *walk;
    metric_id metric, calls;
    int64_t whole;
    enum accuracy accuracy;
    enum field fields[2];
    size_t field_count;
    bool is_markdown, has_spread;
    bool saw_noise, saw_chain;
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

static void write_total_change(const struct page *page)
{
    const struct profile *profile = page->walk->rows->profile;
    const struct metric *metric = &profile->metrics.at[page->metric];
    const struct change total = noise_test_total(profile, page->metric);
    if (total.after == total.before)
        return;

    buffer_add_string(page->out, page->is_markdown ? "\nThe total: " : "The total: ");
    change_add_amount(page->out, metric, total);
    change_add_margin(page->out, metric, total, " +-");
    buffer_add_string(page->out, " (");
    change_add_ratio(page->out, total);
    buffer_add_string(page->out, change_is_noise(total) ? "), within noise\n" : ")\n");
}

static void write_heading(const struct page *page)
{
    const struct profile *profile = page->walk->rows->profile;
    report_title(page->report);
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
    buffer_add_byte(page->out, '\n');

    if (page->has_spread)
        write_total_change(page);
    buffer_add_byte(page->out, '\n');
}

/* Notes in `alignments` that there is one more column of figures. */
static void write_title(const struct page *page, const char *title, size_t width,
                        struct buffer *alignments)
{
    figures_add_heading(page->out, title, width);
    report_end_cell(page->report);
    buffer_add_byte(alignments, 'r');
}

static void write_change_titles(const struct page *page, struct buffer *alignments)
{
    write_title(page, "Before", AMOUNT_WIDTH, alignments);
    write_title(page, "After", AMOUNT_WIDTH, alignments);
    write_title(page, "Change", AMOUNT_WIDTH, alignments);
    if (page->has_spread)
        write_title(page, "Noise", MARGIN_WIDTH, alignments);
    write_title(page, "Ratio", SHARE_WIDTH, alignments);
    buffer_printf(page->out, "   Name (%s cost)", page->fields[0] == FIELD_SELF ? "self" : "total");
}

static void write_cost_titles(const struct page *page, struct buffer *alignments)
{
    for (size_t i = 0; i < page->field_count; i++) {
        const bool is_self = page->fields[i] == FIELD_SELF;
        size_t width = SHARE_WIDTH + AMOUNT_WIDTH;
        if (page->is_markdown) {
            write_title(page, is_self ? "Self %" : "Total %", SHARE_WIDTH, alignments);
            width = AMOUNT_WIDTH;
        }
        write_title(page, is_self ? "Self" : "Total", width, alignments);
    }

    if (page->calls != NO_ID) {
        const char *name = page->walk->rows->profile->metrics.at[page->calls].name;
        write_title(page, strcmp(name, "entries") == 0 ? "Entries" : "Calls", AMOUNT_WIDTH,
                    alignments);
    }
    buffer_add_string(page->out, "  Name");
}

static void write_titles(const struct page *page)
{
    struct buffer alignments = {0};
    report_start_row(page->report);
    if (page->walk->rows->profile->compared)
        write_change_titles(page, &alignments);
    else
        write_cost_titles(page, &alignments);
    buffer_add_string(page->out, page->is_markdown ? " | Place |\n" : "\n");

    buffer_add_string(&alignments, "ll");
    report_rule(page->report, buffer_string(&alignments));
    vec_free(&alignments);
}

static void write_amount(const struct page *page, metric_id metric, int64_t value, bool estimated)
{
    figures_add_amount(page->out, &page->walk->rows->profile->metrics.at[metric], value, estimated);
    report_end_cell(page->report);
}

/* Makes a cell of what has been written since `start`. */
static void end_figure(const struct page *page, size_t start, size_t width)
{
    buffer_align_right(page->out, start, width);
    report_end_cell(page->report);
}

static void write_change(struct page *page)
{
    struct rows *rows = page->walk->rows;
    const struct metric *metric = &rows->profile->metrics.at[page->metric];
    const struct change change =
        chain_tested_change(rows, page->walk->chain, page->metric, page->fields[0]);
    const bool estimated = field_is_estimated(page->fields[0], page->accuracy);
    write_amount(page, page->metric, change.before, estimated);
    write_amount(page, page->metric, change.after, estimated);

    size_t start = page->out->count;
    change_add_amount(page->out, metric, change);
    end_figure(page, start, AMOUNT_WIDTH);

    if (page->has_spread) {
        start = page->out->count;
        change_add_margin(page->out, metric, change, " +-");
        end_figure(page, start, MARGIN_WIDTH);
    }

    start = page->out->count;
    change_add_ratio(page->out, rows_presence(rows, page->walk->row, change));
    buffer_add_byte(page->out, change_is_noise(change) ? '?' : ' ');
    end_figure(page, start, SHARE_WIDTH + 1);
    page->saw_noise |= change_is_noise(change);
}

static void write_costs(const struct page *page)
{
    struct rows *rows = page->walk->rows;
    for (size_t i = 0; i < page->field_count; i++) {
        const int64_t cost =
            chain_change(rows, page->walk->chain, page->metric, page->fields[i]).after;
        figures_add_share(page->out, cost, page->whole);
        report_end_cell(page->report);
        write_amount(page, page->metric, cost, field_is_estimated(page->fields[i], page->accuracy));
    }

    if (page->calls != NO_ID)
        write_amount(page, page->calls, rows_cost(rows, page->walk->row, page->calls).self,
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
    report_cell_escaper(page->report)(page->out, name);

    const char *opening = page->is_markdown ? "&lt;" : "<";
    if (profile_cycle_of(profile, id))
        buffer_printf(page->out, " %scycle %u>", opening, profile_cycle_of(profile, id));
    if (function->flags & FUNCTION_INLINED)
        buffer_add_string(page->out, " (inlined)");
    if (function->shared_by)
        buffer_printf(page->out, " %s%u functions>", opening, (unsigned)function->shared_by);
    report_end_cell(page->report);

    if (place.length && !text_equal(place, name)) {
        buffer_add_string(page->out, "  ");
        report_cell_escaper(page->report)(page->out, place);
    }
    report_end_cell(page->report);
    buffer_add_byte(page->out, '\n');
    page->names.at[id] = arena_keep(&page->arena, text_after(buffer_text(page->out), start));
}

/* The name that follows is that of the chain's last frame, and so is the place after it. */
static void write_chain_start(struct page *page, struct chain chain)
{
    const struct rows *rows = page->walk->rows;
    report_cell_escaper(page->report)(
        page->out, function_name(rows->profile->functions, rows_function(rows, chain.first)));
    buffer_printf(page->out, " > %u more > ", chain.length - 2);
    page->saw_chain = true;
}

static void write_row(struct page *page)
{
    const size_t depth = page->walk->depth;
    report_start_row(page->report);
    if (page->walk->rows->profile->compared)
        write_change(page);
    else
        write_costs(page);

    /* Markdown drops the spaces that a cell begins with. */
    const size_t indent = MIN(depth, DEEPEST_INDENT);
    buffer_repeat(page->out, ' ', page->is_markdown ? 2 : 2 + 2 * indent);
    for (size_t level = 0; page->is_markdown && level < indent; level++)
        buffer_add_string(page->out, "&emsp;");
    if (depth > DEEPEST_INDENT)
        buffer_printf(page->out, "[%zu] ", depth);
    if (page->walk->chain.length > 1)
        write_chain_start(page, page->walk->chain);
    write_name(page, rows_function(page->walk->rows, page->walk->chain.last));
}

static void write_noise_note(const struct page *page)
{
    if (page->has_spread) {
        buffer_add_string(
            page->out,
            "\nNoise is a 95% interval by Welch's t-test on the runs, with a weighted Bonferroni\n"
            "correction for the number of rows. ? marks a change that is within it.\n");
        return;
    }

    if (page->saw_noise)
        buffer_add_string(page->out, "\n? marks a change that is within sampling noise.");
    if (page->report->baseline)
        buffer_add_string(
            page->out,
            "\nWith one run a side, noise is a lower bound: it leaves out how runs differ.");
    if (page->saw_noise || page->report->baseline)
        buffer_add_byte(page->out, '\n');
}

static void write_notes(const struct page *page)
{
    const char *reason = rows_estimate_reason(page->walk->rows);
    if (page->walk->cut && page->report->min > 0)
        buffer_printf(page->out, "\nRows under %g%% are left out; --min 0 shows them.\n",
                      page->report->min);
    if (page->walk->saw_depth_limit)
        buffer_printf(page->out, "\nSome %s.\n", depth_limit_note);
    if (page->saw_chain)
        buffer_add_string(
            page->out,
            "\n\"a > 2 more > d\" is a chain of frames that pass their cost on, with a's total\n"
            "and the self cost of them all; --all-frames gives each a row.\n");
    if (page->walk->rows->profile->compared)
        write_noise_note(page);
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
        .is_markdown = report->format == REPORT_MARKDOWN,
        .has_spread = sides_have_spread(profile->sides),
        .calls = is_count ? NO_ID : metrics_find_count(&profile->metrics),
        .whole = profile_magnitude(report->whole ? report->whole : profile, metric),
        .accuracy = rows_accuracy(rows, metric),
        .fields = {self_first ? FIELD_SELF : FIELD_TOTAL, self_first ? FIELD_TOTAL : FIELD_SELF},
        .field_count = !is_count && (rows->view == VIEW_TREE || rows->view == VIEW_FLAT) ? 2 : 1};
    vec_extend(&page.names, functions_count(profile->functions));
    walk->folds_chains = report->folds_chains;
    write_heading(&page);
    write_titles(&page);
    for (size_t written = 0; report_has_room(report, written) && walk_next(walk); written++)
        write_row(&page);
    write_notes(&page);
    vec_free(&page.names);
    arena_free(&page.arena);
}

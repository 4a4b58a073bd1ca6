/* A report that gprof printed: the flat profile, the call graph or both, in GNU or BSD layout. */
#include "base/arithmetic.h"
#include "formats/gprof/metrics.h"
#include "formats/gprof/text_report.h"
#include "formats/gprof/text_rows.h"

#include <math.h>

static bool detect(struct text head)
{
    enum { MOST_LINES = 400 };
    int heading_at = -GPROF_HEADING_LINES;
    bool titled = false;
    struct text line;
    for (int number = 0; number < MOST_LINES && text_take_line(&head, &line); number++) {
        line = text_trim(line);
        const struct gprof_row row = gprof_row_of(line);
        if (row.kind == GPROF_PRIMARY ||
            (row.kind == GPROF_FLAT && number - heading_at <= GPROF_HEADING_LINES &&
             heading_at >= 0) ||
            (titled && text_starts(line, "Each sample counts as ")))
            return true;
        titled |= text_is(line, "Flat profile:");
        heading_at = text_starts(line, "% ") || text_starts(line, "%\t") ? number : heading_at;
    }
    return false;
}

/* Figures are printed in hundredths. */
static const double most_rounding = 0.005, tolerated_excess = 0.0101;

static double share_of_excess(double excess, size_t rows)
{
    return fabs(excess) > tolerated_excess
               ? fmax(-most_rounding, fmin(excess / (double)rows, most_rounding))
               : 0;
}

/* Hundreds of functions with half a tick each are printed as 0.01, which can add several percent.
 * The cumulative column shows which runs of equal rows were rounded, and by how much. */
static void correct_flat_rows(struct gprof_report *report)
{
    struct listing *rows = report->flat.at;
    double sum = 0;
    for (size_t first = 0, end = 0; first < report->flat.count; first = end) {
        for (; end < report->flat.count && rows[end].self == rows[first].self &&
               rows[end].percent == rows[first].percent;
             end++)
            sum += rows[end].self;
        const double excess = sum - rows[end - 1].cumulative;
        if (rows[first].self == 0 && (excess > 0 || rows[first].percent == 0))
            continue;
        for (size_t i = first; i < end; i++) {
            rows[i].correction = -share_of_excess(excess, end - first);
            sum += rows[i].correction;
        }
    }
}

/* A call graph alone has only its heading to go by, and may leave functions out. */
static void correct_entries(struct gprof_report *report)
{
    double excess = -report->stated;
    size_t timed = 0;
    for (size_t i = 0; i < report->functions.count; i++) {
        excess += report->functions.at[i].self;
        timed += report->functions.at[i].self > 0;
    }
    for (size_t i = 0; report->stated > 0 && excess > 0 && i < report->functions.count; i++)
        if (report->functions.at[i].self > 0)
            report->functions.at[i].correction = -share_of_excess(excess, timed);
}

/* What a flat row and a function of the call graph must share to be the same. */
enum likeness { SAME_INDEX, SAME_NAME_AND_TIME, SAME_NAME, LIKENESS_COUNT };

static uint64_t key_of(const struct listing *listing, enum likeness likeness)
{
    if (likeness == SAME_INDEX)
        return listing->index;
    const double hundredths = likeness == SAME_NAME ? 0 : fmod(rint(listing->self * 100), 0x1p32);
    return map_pair(listing->name, (uint32_t)hundredths);
}

static void take_flat_row(struct listing *function, struct listing *row)
{
    function->self = row->self;
    function->correction = row->correction;
    function->calls = function->has_entry ? function->calls : row->calls;
    function->is_in_flat = row->is_in_flat = true;
}

static void pair_rows(struct gprof_report *report, enum likeness likeness)
{
    struct map first = {0};
    uint32_t *next = ids_unset(report->functions.count);
    for (uint32_t i = (uint32_t)report->functions.count; i-- > 0;) {
        if (report->functions.at[i].is_in_flat)
            continue;
        const uint64_t key = key_of(&report->functions.at[i], likeness);
        next[i] = map_get(&first, key);
        map_set(&first, key, i);
    }
    for (size_t i = 0; i < report->flat.count; i++) {
        const uint64_t key = key_of(&report->flat.at[i], likeness);
        const uint32_t function = map_get(&first, key);
        if (report->flat.at[i].is_in_flat || function == NO_ID ||
            report->functions.at[function].is_in_flat)
            continue;
        take_flat_row(&report->functions.at[function], &report->flat.at[i]);
        if (next[function] != NO_ID)
            map_set(&first, key, next[function]);
    }
    free(next);
    map_free(&first);
}

/* GNU's flat rows have no index, and several static functions may share a name. */
static void join_tables(struct gprof_report *report)
{
    for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++)
        pair_rows(report, likeness);
    for (size_t i = 0; i < report->flat.count; i++)
        if (!report->flat.at[i].is_in_flat)
            vec_push(&report->functions, report->flat.at[i]);
}

/* Every listing gets a vertex of its own, so the two are numbered alike. */
static void add_vertex(struct graph_builder *builder, const struct gprof_report *report,
                       const struct listing *listing)
{
    const size_t known = graph_builder_vertex_count(builder);
    struct functions *functions = graph_builder_functions(builder);
    struct function function = {.symbol = report->names.texts.at[listing->name],
                                .location = listing->location};
    struct buffer label = {0};
    for (size_t number = known + 1;
         graph_builder_vertex(builder, functions_add(functions, &function)) != known; number++) {
        label.count = 0;
        buffer_printf(&label, "<namesake %zu>", number);
        function.location = buffer_text(&label);
    }
    vec_free(&label);
}

static int64_t stored(struct graph_builder *builder, double value)
{
    int64_t rounded = 0;
    if (!round_to_integer(value, &rounded))
        graph_builder_note_overflow(builder);
    return rounded;
}

/* gprof worked out its totals before it rounded, so they are better than sums of its rows. */
static void add_functions(struct graph_builder *builder, const struct gprof_report *report,
                          double scale)
{
    double largest = report->cumulative;
    for (vertex_id vertex = 0; vertex < report->functions.count; vertex++) {
        const struct listing *listing = &report->functions.at[vertex];
        const double self = listing->self + listing->correction, total = self + listing->children;
        add_vertex(builder, report, listing);
        graph_builder_add_self(builder, vertex, GPROF_TIME, stored(builder, self * scale));
        graph_builder_add_self(builder, vertex, GPROF_CALLS, listing->calls);
        graph_builder_add_recursive_calls(builder, vertex, listing->recursive_calls);
        if (listing->has_entry)
            graph_builder_add_total(builder, vertex, GPROF_TIME, stored(builder, total * scale));
        largest = fmax(largest, total);
    }
    graph_builder_state_total(builder, GPROF_TIME, stored(builder, largest * scale));
}

static void add_calls(struct graph_builder *builder, const struct gprof_report *report)
{
    for (size_t i = 0; i < report->calls.count; i++) {
        const struct listed_call *call = &report->calls.at[i];
        const struct listing *callee = &report->functions.at[call->callee];
        graph_builder_add_to_arc(builder, graph_builder_arc(builder, call->caller, call->callee),
                                 GPROF_CALLS, call->count);
        if (!callee->has_entry && !callee->is_in_flat && call->caller != call->callee)
            graph_builder_add_self(builder, call->callee, GPROF_CALLS, call->count);
    }
}

static bool read_text(struct load *load)
{
    struct gprof_report report;
    gprof_report_read(&report, load);
    const bool has_graph = report.functions.count > 0;
    if (report.flat.count == 0)
        correct_entries(&report);
    else if (!report.has_gaps)
        correct_flat_rows(&report);
    join_tables(&report);

    struct graph_builder builder;
    const double scale = gprof_start_graph(&builder, load->functions, report.unit, report.sample);
    graph_builder_metrics(&builder)->estimate =
        has_graph ? "gprof shares a function's time among its callers as if every call cost the "
                    "same, and its report rounds times to hundredths. Calls are exact."
                  : "This report has no call graph, so a function's total is only its self time. "
                    "Run gprof without -p, or open gmon.out itself.";

    add_functions(&builder, &report, scale);
    add_calls(&builder, &report);
    gprof_report_free(&report);
    load->document->title = "gprof report";
    load->document->profile = graph_builder_finish_timed(&builder, load->error);
    return load->document->profile != NULL;
}

const struct format gprof_text_format = {
    .name = "gprof-text", .description = "gprof report", .detect = detect, .read = read_text};

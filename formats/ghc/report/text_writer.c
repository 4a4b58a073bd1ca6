/* Writes the layout of +RTS -P. */
#include "base/escape.h"
#include "base/sort.h"
#include "formats/ghc/report/notes.h"
#include "formats/ghc/report/text_table.h"
#include "units/amount.h"

#include <inttypes.h>

enum { LABEL, MODULE, SPAN, NAME_COLUMNS };
enum { ID_WIDTH = 9, ENTRIES_WIDTH = 11, SHARE_WIDTH = 6, TICKS_WIDTH = 6, BYTES_WIDTH = 9 };

struct names {
    struct text cell[NAME_COLUMNS];
    size_t width[NAME_COLUMNS];
};

struct writer {
    struct ghc_report report;
    struct output *output;
    struct buffer *out;
    int64_t total[GHC_COSTS];
    struct names *names; /* by function */
    struct arena cells;
    size_t width[NAME_COLUMNS];
};

static const struct names headings = {{{"COST CENTRE", 11}, {"MODULE", 6}, {"SRC", 3}}, {11, 6, 3}};

static void name_function(struct writer *writer, function_id id, struct buffer *scratch)
{
    struct functions *functions = writer->report.export->profile->functions;
    const struct function *function = function_at(functions, id);
    /* A reader puts the module before the label, which would rename any other function. */
    const struct text module = function->flags & FUNCTION_COST_CENTRE ? function->module : TEXT("");
    const struct text parts[] = {function_label(functions, id), module, function->location};
    struct names *names = &writer->names[id];
    for (int column = 0; column < NAME_COLUMNS; column++) {
        const struct text part = text_trim(parts[column]);
        scratch->count = 0;
        escape_plain(scratch, part.length ? part : TEXT(EMPTY_CELL));
        names->cell[column] = arena_keep(&writer->cells, buffer_text(scratch));
        names->width[column] = ghc_width_of(names->cell[column]);
    }
}

static void name_functions(struct writer *writer)
{
    const uint32_t count = functions_count(writer->report.export->profile->functions);
    bool *used = ghc_report_functions(&writer->report);
    struct buffer scratch = {0};
    writer->names = memory_zeroed(count, sizeof *writer->names);
    for (function_id id = 0; id < count; id++)
        if (used[id])
            name_function(writer, id, &scratch);
    vec_free(&scratch);
    free(used);
}

static void make_room(struct writer *writer, function_id function, size_t indent)
{
    for (int column = 0; column < NAME_COLUMNS; column++, indent = 0)
        writer->width[column] =
            MAX(writer->width[column], indent + writer->names[function].width[column]);
}

static void write_names(struct writer *writer, const struct names *names, size_t indent)
{
    buffer_repeat(writer->out, ' ', indent);
    for (int column = 0; column < NAME_COLUMNS; column++, indent = 0) {
        buffer_add(writer->out, names->cell[column]);
        buffer_repeat(writer->out, ' ', writer->width[column] - indent - names->width[column] + 1);
    }
}

static void write_count(struct buffer *out, int64_t count, size_t width)
{
    buffer_add_byte(out, ' ');
    const size_t start = out->count;
    buffer_add_integer(out, count);
    buffer_align_right(out, start, width);
}

static void write_shares(struct writer *writer, const int64_t cost[GHC_COSTS])
{
    for (metric_id column = 0; column < GHC_COSTS; column++) {
        const size_t start = writer->out->count;
        amount_add_share(writer->out, cost[column], writer->total[column]);
        buffer_align_right(writer->out, start, 1 + SHARE_WIDTH);
    }
}

static void end_row(struct writer *writer, const int64_t self[GHC_COSTS])
{
    write_count(writer->out, self[GHC_TIME], TICKS_WIDTH);
    write_count(writer->out, self[GHC_ALLOC], BYTES_WIDTH);
    buffer_add_byte(writer->out, '\n');
}

static void write_header(struct writer *writer)
{
    const struct ghc_report *report = &writer->report;
    struct buffer *out = writer->out;
    buffer_add_byte(out, '\t');
    escape_plain(out, text_of(report->date));
    buffer_add_string(out, " " REPORT_TITLE "  (Final)\n\n\t   ");
    escape_plain(out, text_of(report->program));
    buffer_add_string(out, " +RTS -P -RTS" NOTES_MARK);
    ghc_notes_write(out, report);
    buffer_printf(out,
                  "\n\n\ttotal time  = %11.2f secs   (%" PRId64 " ticks @ %.15g us, %" PRId64
                  " processor%s)\n\ttotal alloc = ",
                  report->seconds, writer->total[GHC_TIME], report->tick_microseconds,
                  report->processors, report->processors == 1 ? "" : "s");
    amount_add_grouped(out, (uint64_t)writer->total[GHC_ALLOC]);
    buffer_add_string(out, " bytes  (excludes profiling overheads)\n\n");
}

struct function_cost {
    int64_t self[GHC_COSTS];
};

static struct function_cost *sum_by_function(const struct ghc_report *report)
{
    struct function_cost *costs =
        memory_zeroed(functions_count(report->export->profile->functions), sizeof *costs);
    for (metric_id column = 0; column < GHC_COSTS; column++) {
        costs[report->root_function].self[column] = ghc_report_self(report, column, TREE_ROOT);
        for (node_id node = report->tree->first; node < report->tree->limit; node++)
            costs[report->tree->function[node]].self[column] +=
                ghc_report_self(report, column, node);
    }
    return costs;
}

static void write_summary(struct writer *writer)
{
    struct function_cost *costs = sum_by_function(&writer->report);
    VEC(struct keyed) listed = {0};
    memcpy(writer->width, headings.width, sizeof writer->width);
    for (function_id id = 0; id < functions_count(writer->report.export->profile->functions); id++)
        if (costs[id].self[GHC_TIME] > writer->total[GHC_TIME] / SUMMARY_FRACTION ||
            costs[id].self[GHC_ALLOC] > writer->total[GHC_ALLOC] / SUMMARY_FRACTION) {
            vec_push(&listed, (struct keyed){key_descending(costs[id].self[GHC_TIME]), id});
            make_room(writer, id, 0);
        }
    sort_keyed(listed.at, listed.count);
    write_names(writer, &headings, 0);
    buffer_add_string(writer->out, "  %time %alloc  ticks     bytes\n\n");
    for (size_t i = 0; i < listed.count; i++) {
        write_names(writer, &writer->names[listed.at[i].id], 0);
        write_shares(writer, costs[listed.at[i].id].self);
        end_row(writer, costs[listed.at[i].id].self);
    }
    vec_free(&listed);
    free(costs);
}

typedef void row_visitor(struct writer *writer, node_id node, size_t depth);

static void visit_rows(struct writer *writer, row_visitor *visit)
{
    const struct tree *tree = writer->report.tree;
    const bool made_up_root = writer->report.root == TREE_ROOT;
    id_vec path = {0};
    if (made_up_root)
        visit(writer, TREE_ROOT, 0);
    for (node_id node = tree->first; node < tree->limit && output_drain(writer->output); node++)
        visit(writer, node, made_up_root + tree_advance_path(tree, &path, node));
    vec_free(&path);
}

static void measure_row(struct writer *writer, node_id node, size_t depth)
{
    make_room(writer, ghc_report_function(&writer->report, node), depth);
}

static void write_row(struct writer *writer, node_id node, size_t depth)
{
    const struct ghc_report *report = &writer->report;
    int64_t self[GHC_COSTS], inherited[GHC_COSTS];
    for (metric_id column = 0; column < GHC_COSTS; column++) {
        self[column] = ghc_report_self(report, column, node);
        inherited[column] = ghc_report_total(report, column, node);
    }
    write_names(writer, &writer->names[ghc_report_function(report, node)], depth);
    write_count(writer->out, (node_id)(node - report->root + 1), ID_WIDTH);
    write_count(writer->out, ghc_report_self(report, GHC_ENTRIES, node), ENTRIES_WIDTH);
    write_shares(writer, self);
    buffer_add_byte(writer->out, ' ');
    write_shares(writer, inherited);
    end_row(writer, self);
}

static void write_tree(struct writer *writer)
{
    static const char counts[] = "no.            entries";
    memcpy(writer->width, headings.width, sizeof writer->width);
    visit_rows(writer, measure_row);
    buffer_add_string(writer->out, "\n\n");
    write_names(writer, &(struct names){0}, 0);
    buffer_repeat(writer->out, ' ', strlen(counts));
    buffer_add_string(writer->out, "   individual      inherited\n");
    write_names(writer, &headings, 0);
    buffer_printf(writer->out, "%s  %%time %%alloc   %%time %%alloc  ticks     bytes\n\n", counts);
    visit_rows(writer, write_row);
}

bool ghc_text_write(const struct export *export)
{
    struct writer writer = {.output = export->output, .out = &export->output->buffer};
    if (!ghc_report_start(&writer.report, export))
        return false;
    for (metric_id column = 0; column < GHC_COSTS; column++)
        writer.total[column] = ghc_report_total(&writer.report, column, TREE_ROOT);
    name_functions(&writer);
    write_header(&writer);
    write_summary(&writer);
    write_tree(&writer);
    free(writer.names);
    arena_free(&writer.cells);
    return true;
}

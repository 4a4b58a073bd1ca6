/* Writes the layout of +RTS -pj, but always as valid JSON. */
#include "formats/ghc/report/notes.h"
#include "formats/json/fields.h"

#include <inttypes.h>

static void write_header(struct buffer *out, const struct ghc_report *report)
{
    json_add_string(out, "{\n\"program\": ", text_of(report->program));
    json_add_string(out, ",\n\"arguments\": [", text_of(report->program));
    json_add_string(out,
                    "],\n\"rts_arguments\": [\"-pj\"],\n\"end_time\": ", text_of(report->date));
    buffer_printf(out,
                  ",\n\"initial_capabilities\": %" PRId64 ",\n\"total_time\": %.2f"
                  ",\n\"total_ticks\": %" PRId64 ",\n\"tick_interval\": %.15g"
                  ",\n\"total_alloc\": %" PRId64 ",\n\"" NOTES_KEY "\": ",
                  report->processors, report->seconds,
                  ghc_report_total(report, GHC_TIME, TREE_ROOT), report->tick_microseconds,
                  ghc_report_total(report, GHC_ALLOC, TREE_ROOT));
    ghc_notes_write(out, report);
}

/* GHC numbers cost centres from 1. A "symbol" marks a function that is not one. */
static void write_cost_centre(struct buffer *out, struct functions *functions, function_id id)
{
    const struct text label = function_label(functions, id);
    const struct function *function = function_at(functions, id);
    buffer_printf(out, "{\"id\": %" PRIu32, id + 1);
    json_add_string(out, ", \"label\": ", label);
    json_add_string(out, ", \"module\": ", function->module);
    json_add_string(out, ", \"src_loc\": ", function->location);
    if (!(function->flags & FUNCTION_COST_CENTRE)) {
        json_add_string(out, ", \"symbol\": ", function->symbol);
        if (function->flags & FUNCTION_BUILTIN)
            buffer_add_string(out, ", \"is_builtin\": true");
    }
    const bool is_caf = text_is(label, "CAF") || text_starts(label, "CAF:");
    buffer_printf(out, ", \"is_caf\": %s}", is_caf ? "true" : "false");
}

static void write_cost_centres(struct output *output, const struct ghc_report *report)
{
    struct functions *functions = report->export->profile->functions;
    bool *used = ghc_report_functions(report);
    const char *separator = ",\n\"cost_centres\": [\n";
    for (function_id id = 0; id < functions_count(functions) && output_drain(output); id++) {
        if (!used[id])
            continue;
        buffer_add_string(&output->buffer, separator);
        write_cost_centre(&output->buffer, functions, id);
        separator = ",\n";
    }
    buffer_add_string(&output->buffer, "\n],\n");
    free(used);
}

static void open_node(struct buffer *out, const struct ghc_report *report, node_id node)
{
    buffer_add(out, TEXT("{\"id\": "));
    buffer_add_unsigned(out, ghc_report_function(report, node) + 1);
    buffer_add(out, TEXT(", \"entries\": "));
    buffer_add_integer(out, ghc_report_self(report, GHC_ENTRIES, node));
    buffer_add(out, TEXT(", \"alloc\": "));
    buffer_add_integer(out, ghc_report_self(report, GHC_ALLOC, node));
    buffer_add(out, TEXT(", \"ticks\": "));
    buffer_add_integer(out, ghc_report_self(report, GHC_TIME, node));
    buffer_add(out, TEXT(", \"children\": ["));
}

static void close_nodes(struct buffer *out, size_t count)
{
    for (; count; count--)
        buffer_add(out, TEXT("]}\n"));
}

static void write_tree(struct output *output, const struct ghc_report *report)
{
    const struct tree *tree = report->tree;
    struct buffer *out = &output->buffer;
    id_vec path = {0};
    buffer_add_string(out, "\"profile\": ");
    if (report->root == TREE_ROOT)
        open_node(out, report, TREE_ROOT);
    for (node_id node = tree->first; node < tree->limit && output_drain(output); node++) {
        const size_t open = path.count, ended = open - tree_advance_path(tree, &path, node);
        close_nodes(out, ended);
        if (ended)
            buffer_add_byte(out, ',');
        open_node(out, report, node);
    }
    close_nodes(out, path.count + (report->root == TREE_ROOT));
    buffer_add_string(out, "}\n");
    vec_free(&path);
}

bool ghc_json_write(const struct export *export)
{
    struct ghc_report report;
    if (!ghc_report_start(&report, export))
        return false;
    write_header(&export->output->buffer, &report);
    write_cost_centres(export->output, &report);
    write_tree(export->output, &report);
    return true;
}

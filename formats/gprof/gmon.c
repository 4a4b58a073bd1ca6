/* gmon.out: a histogram of the program counter, and a count for each call site. */
#include "base/arithmetic.h"
#include "formats/gprof/metrics.h"
#include "formats/gprof/recording.h"
#include "formats/scan/scan.h"

#include <inttypes.h>

struct conversion {
    struct graph_builder builder;
    struct binary *binary;
    struct text module;
    struct buffer location;
    vertex_id *vertex_of; /* by symbol */
};

static bool detect(struct text head)
{
    return text_starts(head, "gmon") && head.length >= 8 && !head.at[5] && !head.at[6];
}

/* A static link has the profiler's own code among the program's. */
static bool is_profiler(const char *name)
{
    static const char *const names[] = {"mcount",        "_mcount",    "__mcount",
                                        "_gprof_mcount", "__mcleanup", "__mcount_internal"};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

/* Marks the symbols that get a row. Returns the ticks that were spent in the profiler, which gprof
 * leaves out too. */
static double choose_symbols(const struct symbol_table *table, const struct recording *recording,
                             bool *wanted)
{
    for (size_t i = 0; i < recording->calls.count; i++) {
        wanted[recording->calls.at[i].caller] = true;
        wanted[recording->calls.at[i].callee] = true;
    }

    double overhead = 0;
    for (size_t i = 0; i < table->symbols.count; i++) {
        if (recording->ticks[i] > 0 && !wanted[i] && is_profiler(table->symbols.at[i].name))
            overhead += recording->ticks[i];
        else
            wanted[i] |= recording->ticks[i] > 0;
    }
    return overhead;
}

static vertex_id vertex_here(struct conversion *conversion, const struct symbol *symbol)
{
    const struct function function = {.symbol = text_of(symbol->name),
                                      .module = conversion->module,
                                      .location = buffer_text(&conversion->location)};
    return graph_builder_vertex(
        &conversion->builder,
        functions_add(graph_builder_functions(&conversion->builder), &function));
}

/* Namesakes from one source line are copies of one function. Any others must stay apart. */
static vertex_id add_vertex(struct conversion *conversion, const struct symbol *symbol)
{
    struct buffer *location = &conversion->location;
    location->count = 0;
    binary_add_location(location, conversion->binary, symbol);
    const size_t known = graph_builder_vertex_count(&conversion->builder);
    const vertex_id vertex = vertex_here(conversion, symbol);
    if (vertex == known || span_of(buffer_text(location)).first_line)
        return vertex;
    location->count = 0;
    buffer_printf(location, "<at %#" PRIx64 ">", symbol->address);
    return vertex_here(conversion, symbol);
}

static void add_call(struct conversion *conversion, const struct recorded_call *call)
{
    struct graph_builder *builder = &conversion->builder;
    const vertex_id caller = conversion->vertex_of[call->caller];
    const vertex_id callee = conversion->vertex_of[call->callee];
    graph_builder_add_to_arc(builder, graph_builder_arc(builder, caller, callee), GPROF_CALLS,
                             call->count);
    if (caller == callee)
        graph_builder_add_recursive_calls(builder, callee, call->count);
    else
        graph_builder_add_self(builder, callee, GPROF_CALLS, call->count);
}

static bool build_graph(struct load *load, const struct program *program,
                        const struct recording *recording)
{
    struct conversion conversion = {.binary = program->binary,
                                    .module = path_base_name(text_of(load->options->executable)),
                                    .vertex_of = ids_unset(program->table->symbols.count)};
    struct graph_builder *builder = &conversion.builder;
    const double sample = 1.0 / recording->rate;
    const double tick =
        gprof_start_graph(builder, load->functions, text_of(recording->unit), sample) * sample;
    bool *wanted = memory_zeroed(program->table->symbols.count, sizeof *wanted);
    int64_t time = 0;
    round_to_integer(choose_symbols(program->table, recording, wanted) * tick, &time);
    if (time && graph_builder_metrics(builder)->at[GPROF_TIME].nanoseconds)
        document_state_number(load->document, "profiler_nanoseconds", time);
    for (size_t i = 0; i < program->table->symbols.count; i++) {
        if (!wanted[i])
            continue;
        conversion.vertex_of[i] = add_vertex(&conversion, &program->table->symbols.at[i]);
        if (!round_to_integer(recording->ticks[i] * tick, &time))
            graph_builder_note_overflow(builder);
        graph_builder_add_self(builder, conversion.vertex_of[i], GPROF_TIME, time);
    }
    for (size_t i = 0; i < recording->calls.count; i++)
        add_call(&conversion, &recording->calls.at[i]);
    free(wanted);
    free(conversion.vertex_of);
    vec_free(&conversion.location);
    document_state(load->document, "program", conversion.module);
    if (recording->library_calls)
        document_state_number(load->document, "library_calls", recording->library_calls);
    load->document->title = "gprof";
    load->document->profile = graph_builder_finish_timed(builder, load->error);
    return load->document->profile != NULL;
}

static bool read_gmon(struct load *load)
{
    if (!load->options->executable)
        return load_fail_at(load, WHOLE_FILE,
                            "a gmon.out file holds only addresses; name its executable too, as in "
                            "'proftui PROGRAM gmon.out' or with --exe");
    struct program program;
    struct recording recording = {0};
    const bool loaded = program_open(&program, load->options->executable, load->error) &&
                        recording_read(&recording, load, &program) &&
                        build_graph(load, &program, &recording);
    recording_free(&recording);
    binary_close(program.binary);
    return loaded;
}

const struct format gmon_format = {
    .name = "gmon", .description = "gmon.out file", .detect = detect, .read = read_gmon};

/* Writes one function and one location for each function of ours, with its id plus one. */
#include "base/arithmetic.h"
#include "formats/export/metric_note.h"
#include "formats/pprof/pprof.h"
#include "formats/pprof/wire.h"

#define ZLIB_CONST
#include <zlib.h>

enum { CHUNK_BYTES = 128 << 10, GZIP_WINDOW_BITS = 15 + 16, MEMORY_LEVEL = 8, LONGEST_ID = 5 };

struct writer {
    const struct export *export;
    z_stream gzip;
    struct buffer plain; /* waiting to be compressed */
    struct buffer message, part;
    struct interner strings, modules;
};

/* False when the writer should stop. */
static bool compress_waiting(struct writer *writer, int flush)
{
    struct output *output = writer->export->output;
    writer->gzip.next_in = (const Bytef *)writer->plain.at;
    writer->gzip.avail_in = (uInt)writer->plain.count;
    do {
        writer->gzip.next_out = (Bytef *)buffer_room(&output->buffer, CHUNK_BYTES);
        writer->gzip.avail_out = CHUNK_BYTES;
        deflate(&writer->gzip, flush);
        output->buffer.count += CHUNK_BYTES - writer->gzip.avail_out;
    } while (writer->gzip.avail_out == 0);
    writer->plain.count = 0;
    return output_drain(output);
}

/* Moves `message` into the profile as one of its fields. */
static bool end_message(struct writer *writer, unsigned field)
{
    wire_add_bytes(&writer->plain, field, buffer_text(&writer->message));
    writer->message.count = 0;
    return writer->plain.count < CHUNK_BYTES || compress_waiting(writer, Z_NO_FLUSH);
}

/* Moves `part` into `message` as one of its fields. */
static void end_part(struct writer *writer, unsigned field)
{
    wire_add_bytes(&writer->message, field, buffer_text(&writer->part));
    writer->part.count = 0;
}

/* Fields may come in any order, so a string is written when it is first used. */
static uint32_t string_index(struct writer *writer, struct text string)
{
    const size_t known = writer->strings.texts.count;
    const uint32_t index = interner_add(&writer->strings, string);
    if (index == known)
        wire_add_bytes(&writer->plain, PROFILE_STRING, string);
    return index;
}

static void add_string(struct writer *writer, unsigned field, struct text string)
{
    wire_add_number(&writer->message, field, string_index(writer, string));
}

/* Moves `part` into the profile as a comment. */
static void end_comment(struct writer *writer)
{
    wire_add_number(&writer->plain, PROFILE_COMMENT,
                    string_index(writer, buffer_text(&writer->part)));
    writer->part.count = 0;
}

/* Values are written as they are stored, so for a fractional metric the unit is a finer one. */
static void add_unit(struct writer *writer, const struct metric *metric)
{
    static const char *const times[] = {"nanoseconds", "microseconds", "milliseconds", "seconds"};
    const double length = (double)metric->nanoseconds / (double)power_of_ten(metric->decimals);
    for (size_t i = 0; i < LENGTH(times); i++) {
        if (length == (double)unit_nanoseconds(text_of(times[i]))) {
            add_string(writer, TYPE_UNIT, text_of(times[i]));
            return;
        }
    }
    char *unit = metric->decimals ? string_printf("e-%u_%s", metric->decimals, metric->unit)
                                  : text_copy(text_of(metric->unit));
    add_string(writer, TYPE_UNIT, text_of(unit));
    free(unit);
}

static void write_metrics(struct writer *writer)
{
    const struct metrics *metrics = &writer->export->profile->metrics;
    for (metric_id metric = 0; metric < profile_metric_count(writer->export->profile); metric++) {
        add_string(writer, TYPE_NAME, text_of(metrics->at[metric].name));
        add_unit(writer, &metrics->at[metric]);
        end_message(writer, PROFILE_SAMPLE_TYPE);
        metric_note_add(&writer->part, metrics, metric);
        end_comment(writer);
    }
    if (metrics->estimate) {
        buffer_printf(&writer->part, "Estimated: %s", metrics->estimate);
        end_comment(writer);
    }
    wire_add_number(&writer->plain, PROFILE_DEFAULT_TYPE,
                    string_index(writer, text_of(metrics->at[writer->export->metric].name)));
}

/* pprof compares and merges two profiles only if their period types are the same. */
static void write_period(struct writer *writer)
{
    const struct sampling_period *period = &writer->export->profile->metrics.period;
    if (!period->type)
        return;

    add_string(writer, TYPE_NAME, text_of(period->type));
    add_string(writer, TYPE_UNIT, text_of(period->unit));
    end_message(writer, PROFILE_PERIOD_TYPE);
    wire_add_number(&writer->plain, PROFILE_PERIOD, (uint64_t)period->length);
}

/* A module becomes a mapping, marked so that pprof does not look for its symbols. */
static uint32_t mapping_id(struct writer *writer, struct text module)
{
    if (module.length == 0)
        return 0;
    const size_t known = writer->modules.texts.count;
    const uint32_t id = interner_add(&writer->modules, module) + 1;
    if (id > known) {
        wire_add_number(&writer->message, MAPPING_ID, id);
        add_string(writer, MAPPING_FILE, module);
        wire_add_number(&writer->message, MAPPING_HAS_FUNCTIONS, true);
        end_message(writer, PROFILE_MAPPING);
    }
    return id;
}

/* pprof takes the first mapping for the program. */
static void write_facts(struct writer *writer)
{
    const struct document *document = writer->export->document;
    const struct fact *program = document_fact(document, "program");
    const struct fact *elapsed = document_fact(document, "elapsed_nanoseconds");
    mapping_id(writer, text_of(program && program->text ? program->text : writer->export->title));
    if (elapsed)
        wire_add_number(&writer->plain, PROFILE_DURATION, (uint64_t)elapsed->number);
}

static void write_function_note(struct writer *writer, uint32_t id, const struct function *function,
                                struct span span)
{
    struct buffer *note = &writer->part;
    buffer_add(note, span.file);
    if (span.file.length && span.first_line)
        buffer_printf(note, ":%u", span.first_line);
    const bool fields_suffice =
        !function->flags && text_equal(buffer_text(note), function->location);
    note->count = 0;
    if (fields_suffice)
        return;
    buffer_printf(note, FUNCTION_NOTE_START "%u %u ", id, function->flags);
    buffer_add(note, function->location);
    end_comment(writer);
}

static void write_function(struct writer *writer, function_id id)
{
    struct functions *functions = writer->export->profile->functions;
    const struct function *function = function_at(functions, id);
    const struct span span = span_of(function->location);
    wire_add_number(&writer->message, ROUTINE_ID, id + 1);
    add_string(writer, ROUTINE_NAME, function_name(functions, id));
    /* Where the two names are equal, pprof takes them for C++ and strips what is in brackets. */
    if (!text_equal(function->symbol, function_name(functions, id)))
        add_string(writer, ROUTINE_SYMBOL, function->symbol);
    add_string(writer, ROUTINE_FILE, span.file);
    wire_add_number(&writer->message, ROUTINE_START_LINE, span.first_line);
    end_message(writer, PROFILE_FUNCTION);
    write_function_note(writer, id + 1, function, span);
}

static void write_location(struct writer *writer, function_id id)
{
    const uint32_t mapping =
        mapping_id(writer, function_at(writer->export->profile->functions, id)->module);
    wire_add_number(&writer->message, LOCATION_ID, id + 1);
    wire_add_number(&writer->message, LOCATION_MAPPING, mapping);
    wire_add_number(&writer->part, LINE_FUNCTION, id + 1);
    end_part(writer, LOCATION_LINE);
    end_message(writer, PROFILE_LOCATION);
}

static void write_functions(struct writer *writer)
{
    const struct profile *profile = writer->export->profile;
    bool *used = profile_functions_used(profile);
    for (function_id id = 0; id < functions_count(profile->functions); id++) {
        if (used[id]) {
            write_function(writer, id);
            write_location(writer, id);
        }
    }
    free(used);
}

/* Leaves a node's self costs in `part`. False, with nothing left there, if they are all 0. */
static bool pack_values(struct writer *writer, node_id node, bool of_baseline)
{
    const struct profile *profile = writer->export->profile;
    bool has_cost = false;
    for (metric_id metric = 0; metric < profile_metric_count(profile); metric++) {
        const metric_id column = of_baseline ? profile_baseline(profile, metric) : metric;
        const int64_t value = node == TREE_ROOT ? profile->tree.root_cost[column]
                                                : tree_self(&profile->tree, column, node);
        wire_add_varint(&writer->part, (uint64_t)(of_baseline ? -value : value));
        has_cost |= value != 0;
    }

    if (!has_cost)
        writer->part.count = 0;
    return has_cost;
}

/* `locations` are the packed ids of the stack. A baseline is written as `pprof -diff_base` writes
 * it: negated, and with a label. */
static bool write_side(struct writer *writer, node_id node, struct text locations, bool of_baseline)
{
    if (!pack_values(writer, node, of_baseline))
        return true;

    wire_add_bytes(&writer->message, SAMPLE_LOCATION, locations);
    end_part(writer, SAMPLE_VALUE);
    if (of_baseline) {
        wire_add_number(&writer->part, LABEL_KEY, string_index(writer, TEXT(BASE_LABEL)));
        wire_add_number(&writer->part, LABEL_STRING, string_index(writer, TEXT("true")));
        end_part(writer, SAMPLE_LABEL);
    }
    return end_message(writer, PROFILE_SAMPLE);
}

static bool write_sample(struct writer *writer, node_id node, struct text locations)
{
    if (!write_side(writer, node, locations, false))
        return false;
    return !writer->export->profile->compared || write_side(writer, node, locations, true);
}

/* A stack is written leaf first, so its packed ids grow from the end of an array. */
static void write_samples(struct writer *writer)
{
    const struct tree *tree = &writer->export->profile->tree;
    const size_t deepest = MIN(tree->limit - tree->first, DEPTH_LIMIT);
    char *packed = memory_alloc(deepest, LONGEST_ID), *const end = packed + deepest * LONGEST_ID;
    id_vec path = {0};
    size_t *above = memory_zeroed(deepest + 1, sizeof *above); /* bytes, for each depth */
    bool going = write_sample(writer, TREE_ROOT, TEXT(""));
    for (node_id node = tree->first; going && node < tree->limit; node++) {
        const size_t depth = tree_advance_path(tree, &path, node);
        char id[LONGEST_VARINT];
        const size_t length = wire_put_varint(id, tree->function[node] + 1);
        above[depth + 1] = above[depth] + length;
        const char *start = memcpy(end - above[depth + 1], id, length);
        going = write_sample(writer, node, text_between(start, end));
    }
    free(above);
    vec_free(&path);
    free(packed);
}

bool pprof_write(const struct export *export)
{
    struct writer writer = {.export = export};
    if (deflateInit2(&writer.gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    string_index(&writer, TEXT(""));
    write_metrics(&writer);
    write_period(&writer);
    write_facts(&writer);
    write_functions(&writer);
    write_samples(&writer);
    compress_waiting(&writer, Z_FINISH);
    deflateEnd(&writer.gzip);
    vec_free(&writer.plain);
    vec_free(&writer.message);
    vec_free(&writer.part);
    interner_free(&writer.strings);
    interner_free(&writer.modules);
    return true;
}

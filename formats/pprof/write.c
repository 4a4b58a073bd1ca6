/* Writes one function and one location for each function of ours, with its id plus one, and further
 * locations for the lines that samples were on. */
#include "base/arithmetic.h"
#include "formats/export/metric_note.h"
#include "formats/pprof/pprof.h"
#include "formats/pprof/wire.h"

#include <inttypes.h>

#define ZLIB_CONST
#include <zlib.h>

enum { CHUNK_BYTES = 128 << 10, GZIP_WINDOW_BITS = 15 + 16, MEMORY_LEVEL = 8 };

struct writer {
    const struct export *export;
    z_stream gzip;
    struct buffer plain; /* waiting to be compressed */
    struct buffer message, part;
    struct interner strings, modules;
    struct interner copies; /* a function and a second file; see SAME_NOTE_START */
    struct interner lines;  /* a function, a file and a line */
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

static void write_routine(struct writer *writer, uint64_t routine, function_id id, struct span span)
{
    struct functions *functions = writer->export->profile->functions;
    const struct text symbol = function_at(functions, id)->symbol;
    wire_add_number(&writer->message, ROUTINE_ID, routine);
    add_string(writer, ROUTINE_NAME, function_name(functions, id));

    /* Where the two names are equal, pprof takes them for C++ and strips what is in brackets. */
    if (!text_equal(symbol, function_name(functions, id)))
        add_string(writer, ROUTINE_SYMBOL, symbol);

    add_string(writer, ROUTINE_FILE, span.file);
    wire_add_number(&writer->message, ROUTINE_START_LINE, span.first_line);
    end_message(writer, PROFILE_FUNCTION);
}

static void write_location(struct writer *writer, uint64_t location, function_id id,
                           uint64_t routine, uint32_t line)
{
    const uint32_t mapping =
        mapping_id(writer, function_at(writer->export->profile->functions, id)->module);
    wire_add_number(&writer->message, LOCATION_ID, location);
    wire_add_number(&writer->message, LOCATION_MAPPING, mapping);
    wire_add_number(&writer->part, LINE_FUNCTION, routine);
    wire_add_number(&writer->part, LINE_NUMBER, line);
    end_part(writer, LOCATION_LINE);
    end_message(writer, PROFILE_LOCATION);
}

static void write_function(struct writer *writer, function_id id)
{
    const struct function *function = function_at(writer->export->profile->functions, id);
    const struct span span = span_of(function->location);
    write_routine(writer, id + 1, id, span);
    write_function_note(writer, id + 1, function, span);
    write_location(writer, id + 1, id, id + 1, 0);
}

static void write_functions(struct writer *writer)
{
    const struct profile *profile = writer->export->profile;
    bool *used = profile_functions_used(profile);
    for (function_id id = 0; id < functions_count(profile->functions); id++) {
        if (used[id])
            write_function(writer, id);
    }
    free(used);
}

/* Numbers a key, after the ids that the functions have. False if it has been numbered before. */
static bool number_is_new(const struct writer *writer, struct interner *numbered,
                          const uint64_t key[3], uint64_t *number)
{
    const size_t known = numbered->texts.count;
    const uint32_t index =
        interner_add(numbered, (struct text){(const char *)key, 3 * sizeof *key});
    *number = (uint64_t)functions_count(writer->export->profile->functions) + 1 + index;
    return index == known;
}

static uint64_t routine_in_file(struct writer *writer, function_id id, const char *file)
{
    if (text_is(function_file(function_at(writer->export->profile->functions, id)), file))
        return id + 1;

    uint64_t copy;
    if (number_is_new(writer, &writer->copies, (uint64_t[3]){id, (uintptr_t)file}, &copy)) {
        write_routine(writer, copy, id, (struct span){.file = text_of(file)});
        buffer_printf(&writer->part, SAME_NOTE_START "%" PRIu64 " %u", copy, id + 1);
        end_comment(writer);
    }
    return copy;
}

/* It may write the location, so no other message may be under way. */
static uint64_t location_of(struct writer *writer, function_id id, const struct frame *frame)
{
    if (!frame->file || frame->line == 0)
        return id + 1;

    uint64_t location;
    const uint64_t key[] = {id, (uintptr_t)frame->file, frame->line};
    if (number_is_new(writer, &writer->lines, key, &location))
        write_location(writer, location, id, routine_in_file(writer, id, frame->file), frame->line);
    return location;
}

/* Leaf first. */
static void pack_stack(struct writer *writer, const struct stacks *stacks, stack_id stack,
                       struct buffer *packed)
{
    const struct tree *tree = &writer->export->profile->tree;
    size_t level = stack_depth(stacks, stack);
    packed->count = 0;

    for (node_id node = stack_node(stacks, stack); node != TREE_ROOT;
         node = tree_parent(tree, node)) {
        uint64_t location = tree->function[node] + 1;
        if (level > 0)
            location = location_of(writer, tree->function[node],
                                   &stacks->frames.at[stack_frame(stacks, stack, --level)]);
        wire_add_varint(packed, location);
    }
}

static void add_label(struct writer *writer, struct label label, bool is_number)
{
    struct buffer *part = &writer->part;
    int64_t number;
    wire_add_number(part, LABEL_KEY, string_index(writer, label.key));

    if (is_number && text_to_integer(text_take_until(&label.value, ' '), &number)) {
        wire_add_number(part, LABEL_NUMBER, (uint64_t)number);
        wire_add_number(part, LABEL_UNIT, string_index(writer, label.value));
    } else {
        wire_add_number(part, LABEL_STRING, string_index(writer, label.value));
    }
    end_part(writer, SAMPLE_LABEL);
}

/* The samples of one stack and one set of labels, added up: pprof has no times to tell them apart.
 */
struct sums {
    VEC(struct sample) samples;
    VEC(int64_t) values; /* by sample and metric */
};

static struct sums sum_samples(const struct samples *samples, metric_id metric_count)
{
    struct sums sums = {0};
    struct map sum_of = {0};

    for (size_t i = 0; i < samples->count; i++) {
        const struct sample sample = {NO_TIME, samples->stack[i], samples_labels(samples, i)};
        const size_t sum = map_intern(&sum_of, map_pair(sample.stack, sample.labels),
                                      (uint32_t)sums.samples.count);
        if (sum == sums.samples.count)
            vec_push(&sums.samples, sample);
        vec_extend(&sums.values, (sum + 1) * metric_count);

        int64_t *values = &sums.values.at[sum * metric_count];
        for (metric_id metric = 0; metric < metric_count; metric++)
            values[metric] = saturating_add(values[metric], column_at(&samples->value[metric], i));
    }

    map_free(&sum_of);
    return sums;
}

/* A baseline is written as `pprof -diff_base` writes it: negated, and with a label. */
static void write_samples(struct writer *writer, const struct recorded *side, bool is_baseline)
{
    const metric_id metric_count = profile_metric_count(writer->export->profile);
    struct sums sums = sum_samples(&side->samples, metric_count);
    struct buffer locations = {0};
    bool going = true;

    for (size_t i = 0; going && i < sums.samples.count; i++) {
        const struct sample *sample = &sums.samples.at[i];
        pack_stack(writer, &side->stacks, sample->stack, &locations);
        wire_add_bytes(&writer->message, SAMPLE_LOCATION, buffer_text(&locations));

        for (metric_id metric = 0; metric < metric_count; metric++) {
            const int64_t value = sums.values.at[i * metric_count + metric];
            wire_add_varint(&writer->part, (uint64_t)(is_baseline ? -value : value));
        }
        end_part(writer, SAMPLE_VALUE);

        for (size_t member = 0; member < label_set_size(&side->labels, sample->labels); member++) {
            const struct label *label = label_set_member(&side->labels, sample->labels, member);
            add_label(writer, *label, labels_is_number(&side->labels, label));
        }
        if (is_baseline)
            add_label(writer, (struct label){TEXT(BASE_LABEL), TEXT("true")}, false);
        going = end_message(writer, PROFILE_SAMPLE);
    }

    vec_free(&locations);
    vec_free(&sums.samples);
    vec_free(&sums.values);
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
    write_samples(&writer, export->samples, false);
    if (export->profile->compared)
        write_samples(&writer, export->baseline_samples, true);
    compress_waiting(&writer, Z_FINISH);
    deflateEnd(&writer.gzip);
    vec_free(&writer.plain);
    vec_free(&writer.message);
    vec_free(&writer.part);
    interner_free(&writer.strings);
    interner_free(&writer.modules);
    interner_free(&writer.copies);
    interner_free(&writer.lines);
    return true;
}

/* Reads the samples, once the tables that may follow them are known. */
#include "base/progress.h"
#include "formats/pprof/frames.h"
#include "formats/pprof/header.h"
#include "formats/pprof/prune.h"
#include "formats/scan/tally.h"
#include "model/stack_batch.h"

struct listed_sample {
    id_vec functions, lines; /* leaf first */
    int64_t values[METRIC_LIMIT];
    size_t value_count;
};

struct reader {
    struct load *load;
    struct tables tables;
    struct frames frames;
    struct pruner pruner;
    struct builder builder;
    struct listed_sample sample;
    struct stack_batch batch;
    int64_t batched_values[BATCH_STACKS][METRIC_LIMIT];
    uint32_t samples_added;
    id_vec last_charged; /* by source line: the number of the last sample that was charged to it */
    struct tally malformed;
};

static bool read_locations(struct reader *reader, struct text packed)
{
    struct listed_sample *sample = &reader->sample;
    struct bytes ids = bytes_of(packed);
    /* The builder refuses a stack that is too deep; there is no need to hold all of it. */
    while (bytes_left(&ids) && sample->functions.count <= DEPTH_LIMIT) {
        const struct frame_range range = frames_at(&reader->frames, bytes_varint(&ids));
        const struct listed_frame *frame = &reader->frames.all.at[range.first];
        for (uint32_t i = 0; i < range.count; i++) {
            vec_push(&sample->functions, frame[i].function);
            vec_push(&sample->lines, frame[i].line);
        }
    }
    return !ids.failed;
}

static bool read_values(struct listed_sample *sample, struct text packed)
{
    struct bytes values = bytes_of(packed);
    for (; bytes_left(&values); sample->value_count++) {
        const int64_t value = (int64_t)bytes_varint(&values);
        if (sample->value_count < METRIC_LIMIT)
            sample->values[sample->value_count] = value;
    }
    return !values.failed;
}

static bool parse_sample(struct reader *reader, struct text payload)
{
    struct listed_sample *sample = &reader->sample;
    sample->functions.count = sample->lines.count = sample->value_count = 0;
    struct bytes message = bytes_of(payload);
    for (struct field field; wire_next(&message, &field);)
        if ((field.number == SAMPLE_LOCATION && !read_locations(reader, field.payload)) ||
            (field.number == SAMPLE_VALUE && !read_values(sample, field.payload)))
            return false;
    return !message.failed && sample->value_count == reader->tables.types.count;
}

/* A line is charged once for a stack, however often it recurs there. Sums that wrap round are
 * never shown, because the builder refuses them. */
static void charge_lines(struct reader *reader, size_t leaf)
{
    const struct listed_sample *sample = &reader->sample;
    struct file_lines *costs = &reader->load->document->lines;
    const size_t metrics = costs->metric_count;
    vec_extend(&reader->last_charged, costs->lines.count);
    for (size_t i = leaf; i < sample->lines.count; i++) {
        const uint32_t line = sample->lines.at[i];
        if (line == NO_ID || reader->last_charged.at[line] == reader->samples_added)
            continue;
        reader->last_charged.at[line] = reader->samples_added;
        int64_t *cost = &costs->values.at[(line + (i != leaf)) * metrics];
        for (size_t metric = 0; metric < metrics; metric++)
            cost[metric] = (int64_t)((uint64_t)cost[metric] + (uint64_t)sample->values[metric]);
    }
}

static void build_batch(struct reader *reader)
{
    struct builder *builder = &reader->builder;
    const size_t count = stack_batch_build(&reader->batch, builder);
    for (size_t i = 0; i < count; i++)
        for (metric_id metric = 0; metric < builder->metrics.count; metric++)
            builder_add(builder, reader->batch.leaf[i], metric, reader->batched_values[i][metric]);
}

static void add_sample(struct reader *reader)
{
    struct listed_sample *sample = &reader->sample;
    const size_t leaf = pruner_cut(&reader->pruner, reader->load->functions, &sample->functions);
    reader->samples_added++;
    charge_lines(reader, leaf);
    const size_t depth = sample->functions.count - leaf;
    const size_t place = stack_batch_add_from_leaf(
        &reader->batch, depth ? sample->functions.at + leaf : NULL, depth);
    memcpy(reader->batched_values[place], sample->values, sizeof sample->values);
    if (stack_batch_is_full(&reader->batch))
        build_batch(reader);
}

static void read_samples(struct reader *reader)
{
    const struct text file = reader->tables.sound;
    struct bytes message = bytes_of(file);
    for (struct field field; wire_next(&message, &field);) {
        if (field.number != PROFILE_SAMPLE)
            continue;
        const uint64_t offset = (uint64_t)(field.payload.at - file.at);
        if (parse_sample(reader, field.payload))
            add_sample(reader);
        else
            tally_add(&reader->malformed, AT_BYTE(offset));
        if (reader->samples_added % 4096 == 0 && !progress_poll(offset, file.length))
            return;
    }
}

static bool check_tables(struct load *load, const struct tables *tables)
{
    const size_t lost = input_unread(load->input).length - tables->sound.length;
    bool named = tables->types.count > 0 && tables_string(tables, 0).length == 0;
    for (size_t i = 0; i < tables->types.count; i++)
        named = named && tables->types.at[i].at[TYPE_NAME] < tables->strings.count;
    if (!named)
        return load_fail_at(load, AT_BYTE(tables->sound.length),
                            "the pprof profile is cut off or damaged, and has lost its sample "
                            "types or the table that holds all its names");
    if (tables_are_concatenated(tables))
        return load_fail_at(load, WHOLE_FILE,
                            "this is several pprof profiles, one appended to another; write each "
                            "to a file of its own, and name them all to add them up");
    if (lost)
        load_warn_at(load, AT_BYTE(tables->sound.length),
                     "the profile is cut off or damaged here; skipped the last %zu bytes", lost);
    if (tables->types.count > METRIC_LIMIT)
        load_warn_at(load, WHOLE_FILE, "left out all but the first %d of %zu sample types",
                     METRIC_LIMIT, tables->types.count);
    return true;
}

static void warn_of_faults(const struct reader *reader)
{
    tally_warn(&reader->malformed, reader->load, "skipped", "sample",
               "with malformed data or the wrong number of values");
    if (reader->frames.incomplete)
        load_warn_at(reader->load, WHOLE_FILE,
                     "some frames refer to locations, functions or names that the file lacks; "
                     "those with no name are shown as [unknown]");
    if (reader->pruner.failed)
        load_note_at(reader->load, WHOLE_FILE,
                     "the file's drop_frames or keep_frames pattern does not work, so frames "
                     "that it would drop are shown");
}

static void fill_builder(struct reader *reader)
{
    struct load *load = reader->load;
    const struct tables *tables = &reader->tables;
    struct metrics metrics;
    const bool own_export = pprof_describe_metrics(tables, load->functions, &metrics);
    pprof_state_facts(tables, load->document);
    load->document->title = "pprof";
    load->document->lines.metric_count = metrics.count;
    builder_start(&reader->builder, load->functions, &metrics);
    frames_start(&reader->frames, tables, load, own_export);
    pruner_start(&reader->pruner, tables_string(tables, tables->number[PROFILE_DROP_FRAMES]),
                 tables_string(tables, tables->number[PROFILE_KEEP_FRAMES]));
    read_samples(reader);
    build_batch(reader);
    warn_of_faults(reader);
    stack_batch_free(&reader->batch);
    pruner_free(&reader->pruner);
    frames_free(&reader->frames);
    vec_free(&reader->sample.functions);
    vec_free(&reader->sample.lines);
    vec_free(&reader->last_charged);
}

bool pprof_read(struct load *load)
{
    if (!input_all(load->input))
        return false;
    struct reader reader = {.load = load};
    tables_read(&reader.tables, input_unread(load->input));
    const bool usable = check_tables(load, &reader.tables);
    if (usable)
        fill_builder(&reader);
    tables_free(&reader.tables);
    input_release(load->input);
    if (usable)
        load->document->profile = builder_finish(&reader.builder, load->error);
    return load->document->profile != NULL;
}

/* Reads the samples, once the tables that may follow them are known. A file from
 * `pprof -diff_base` holds two profiles, and is read once for each. */
#include "base/progress.h"
#include "formats/pprof/header.h"
#include "formats/pprof/locations.h"
#include "formats/pprof/prune.h"
#include "formats/pprof/sample_labels.h"
#include "formats/scan/tally.h"
#include "model/stack_batch.h"

/* The sample that is being read. */
struct parsed_sample {
    id_vec functions, frames; /* leaf first */
    struct buffer label_fields;
    int64_t values[METRIC_LIMIT];
    size_t value_count;
};

/* A sample that waits for the batch to find its node. */
struct batched_sample {
    label_set labels;
    id_vec frames; /* outermost first */
    int64_t values[METRIC_LIMIT];
};

struct reader {
    struct load *load;
    struct tables tables;
    struct metrics metrics;
    bool own_export;
    struct pruner pruner;
    struct parsed_sample sample;

    /* What has been found in either side. */
    bool has_baseline, lacks_locations, lacks_labels;
    struct tally malformed;
};

/* One of the file's profiles, as it is being built. */
struct side {
    bool is_baseline;
    metric_id metric_count;
    struct builder *builder;
    struct locations locations;
    struct label_reader labels;
    struct stack_batch batch;
    struct batched_sample batched[BATCH_STACKS];
};

static bool read_locations(struct parsed_sample *sample, struct locations *locations,
                           struct text packed)
{
    struct bytes ids = bytes_of(packed);

    /* The builder refuses a stack that is too deep; there is no need to hold all of it. */
    while (bytes_left(&ids) && sample->functions.count <= DEPTH_LIMIT) {
        const struct level_range range = locations_find(locations, bytes_varint(&ids));
        const struct level *levels = &locations->levels.at[range.first];
        for (uint32_t i = 0; i < range.count; i++) {
            vec_push(&sample->functions, levels[i].function);
            vec_push(&sample->frames, levels[i].frame);
        }
    }
    return !ids.failed;
}

static bool read_values(struct parsed_sample *sample, struct text packed)
{
    struct bytes values = bytes_of(packed);
    for (; bytes_left(&values); sample->value_count++) {
        const int64_t value = (int64_t)bytes_varint(&values);
        if (sample->value_count < METRIC_LIMIT)
            sample->values[sample->value_count] = value;
    }
    return !values.failed;
}

static bool parse_sample(struct reader *reader, struct side *side, struct text payload)
{
    struct parsed_sample *sample = &reader->sample;
    sample->functions.count = 0;
    sample->frames.count = 0;
    sample->label_fields.count = 0;
    sample->value_count = 0;

    struct bytes message = bytes_of(payload);
    bool sound = true;
    for (struct field field; sound && wire_next(&message, &field);) {
        if (field.number == SAMPLE_LOCATION)
            sound = read_locations(sample, &side->locations, field.payload);
        else if (field.number == SAMPLE_VALUE)
            sound = read_values(sample, field.payload);
        else if (field.number == SAMPLE_LABEL)
            wire_add_bytes(&sample->label_fields, SAMPLE_LABEL, field.payload);
    }
    return sound && !message.failed && sample->value_count == reader->tables.types.count;
}

static void build_batch(struct side *side)
{
    struct stacks *stacks = builder_stacks(side->builder);
    const size_t count = stack_batch_build(&side->batch, side->builder);

    for (size_t i = 0; i < count; i++) {
        const struct batched_sample *batched = &side->batched[i];
        const stack_id stack =
            stacks_add(stacks, side->batch.leaf[i], batched->frames.at, batched->frames.count);
        samples_add(builder_samples(side->builder),
                    (struct sample){NO_TIME, stack, batched->labels}, batched->values,
                    side->metric_count);
    }
}

static void add_sample(struct reader *reader, struct side *side, label_set labels)
{
    const struct parsed_sample *sample = &reader->sample;
    const size_t leaf = pruner_cut(&reader->pruner, reader->load->functions, &sample->functions);
    const size_t depth = sample->functions.count - leaf;
    const function_id *functions = depth ? sample->functions.at + leaf : NULL;
    struct batched_sample *batched =
        &side->batched[stack_batch_add_from_leaf(&side->batch, functions, depth)];

    batched->labels = labels;
    batched->frames.count = side->locations.has_frames ? depth : 0;
    vec_reserve(&batched->frames, depth);
    for (size_t level = 0; level < batched->frames.count; level++)
        batched->frames.at[level] = sample->frames.at[sample->frames.count - 1 - level];

    /* Unsigned, as INT64_MIN has no negation. The builder refuses that value. */
    for (metric_id metric = 0; metric < reader->metrics.count; metric++) {
        const uint64_t value = (uint64_t)sample->values[metric];
        batched->values[metric] = (int64_t)(side->is_baseline ? 0 - value : value);
    }

    if (stack_batch_is_full(&side->batch))
        build_batch(side);
}

static void read_sample(struct reader *reader, struct side *side, struct text payload,
                        uint64_t offset)
{
    if (!parse_sample(reader, side, payload)) {
        if (!side->is_baseline)
            tally_add(&reader->malformed, AT_BYTE(offset));
        return;
    }

    const struct sample_labels labels =
        label_reader_read(&side->labels, buffer_text(&reader->sample.label_fields));
    reader->has_baseline |= labels.is_base;
    if (labels.is_base == side->is_baseline)
        add_sample(reader, side, labels.set);
}

static void read_samples(struct reader *reader, struct side *side)
{
    enum { SAMPLES_BETWEEN_POLLS = 4096 };
    const struct text file = reader->tables.sound;
    struct bytes message = bytes_of(file);
    size_t count = 0;

    for (struct field field; wire_next(&message, &field);) {
        if (field.number != PROFILE_SAMPLE)
            continue;

        const uint64_t offset = (uint64_t)(field.payload.at - file.at);
        read_sample(reader, side, field.payload, offset);
        count++;
        if (count % SAMPLES_BETWEEN_POLLS == 0 && !progress_poll(offset, file.length))
            break;
    }
    build_batch(side);
}

static void read_side(struct reader *reader, struct builder *builder, bool is_baseline)
{
    struct functions *functions = reader->load->functions;
    builder_start(builder, functions, NULL);
    struct side side = {.is_baseline = is_baseline,
                        .metric_count = reader->metrics.count,
                        .builder = builder,
                        .labels = {.tables = &reader->tables, .labels = builder_labels(builder)}};
    locations_start(&side.locations, &reader->tables, functions, builder_stacks(builder),
                    reader->own_export);

    read_samples(reader, &side);
    reader->lacks_locations |= side.locations.incomplete;
    reader->lacks_labels |= side.labels.incomplete;

    locations_free(&side.locations);
    label_reader_free(&side.labels);
    stack_batch_free(&side.batch);
    for (size_t i = 0; i < BATCH_STACKS; i++)
        vec_free(&side.batched[i].frames);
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
    if (reader->lacks_locations)
        load_warn_at(reader->load, WHOLE_FILE,
                     "some frames refer to locations, functions or names that the file lacks; "
                     "those with no name are shown as [unknown]");
    if (reader->lacks_labels)
        load_warn_at(reader->load, WHOLE_FILE,
                     "left out some labels, which are malformed or whose text the file lacks");
    if (reader->pruner.failed)
        load_note_at(reader->load, WHOLE_FILE,
                     "the file's drop_frames or keep_frames pattern does not work, so frames "
                     "that it would drop are shown");
}

static void fill_builders(struct reader *reader, struct builder *profile, struct builder *baseline)
{
    struct load *load = reader->load;
    const struct tables *tables = &reader->tables;
    reader->own_export = pprof_describe_metrics(tables, load->functions, &reader->metrics);
    pprof_state_facts(tables, load->document);
    load->document->title = "pprof";
    pruner_start(&reader->pruner, tables_string(tables, tables->number[PROFILE_DROP_FRAMES]),
                 tables_string(tables, tables->number[PROFILE_KEEP_FRAMES]));

    read_side(reader, profile, false);
    if (reader->has_baseline)
        read_side(reader, baseline, true);
    warn_of_faults(reader);

    pruner_free(&reader->pruner);
    vec_free(&reader->sample.functions);
    vec_free(&reader->sample.frames);
    vec_free(&reader->sample.label_fields);
}

bool pprof_read(struct load *load)
{
    if (!input_all(load->input))
        return false;

    struct reader reader = {.load = load};
    struct builder profile, baseline;
    tables_read(&reader.tables, input_unread(load->input));
    const bool usable = check_tables(load, &reader.tables);
    if (usable)
        fill_builders(&reader, &profile, &baseline);

    /* Finishing a tree is the peak of memory, so the file's bytes go first. */
    tables_free(&reader.tables);
    input_release(load->input);
    if (!usable)
        return false;

    struct document *document = load->document;
    document->profile = builder_finish_samples(&profile, &reader.metrics, load->error);
    if (reader.has_baseline)
        document->baseline = builder_finish_samples(&baseline, &reader.metrics, load->error);
    return document->profile && (document->baseline || !reader.has_baseline);
}

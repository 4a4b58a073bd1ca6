/* Writes one sampled profile for each cost and each thread, with the samples in order of time. */
#include "base/arithmetic.h"
#include "base/sort.h"
#include "formats/export/metric_note.h"
#include "formats/json/fields.h"
#include "formats/speedscope/frames.h"
#include "formats/speedscope/speedscope.h"

/* One of speedscope's units, and what a metric's values are multiplied by to be in it. */
struct scale {
    const char *unit;
    int64_t factor;
};

static struct scale scale_of(const struct profile *profile, metric_id id)
{
    const struct metric *metric = &profile->metrics.at[id];
    int64_t total;
    if (unit_nanoseconds(text_of(metric->unit)) || strcmp(metric->unit, "bytes") == 0)
        return (struct scale){metric->unit, 1};
    if (metric->nanoseconds &&
        !__builtin_mul_overflow(profile_total(profile, id), metric->nanoseconds, &total))
        return (struct scale){"nanoseconds", metric->nanoseconds};
    return (struct scale){"none", 1};
}

/* Returns the index that each function has among the frames, to be freed. */
static uint32_t *write_frames(const struct export *export)
{
    const struct tree *tree = &export->profile->tree;
    struct functions *functions = export->profile->functions;
    struct buffer *out = &export->output->buffer;
    uint32_t *frame_of = ids_unset(functions_count(functions)), count = 0;
    buffer_add_string(out, ",\n\"shared\":{\"frames\":[");
    for (node_id node = tree->first; node < tree->limit && output_drain(export->output); node++) {
        const function_id function = tree->function[node];
        if (frame_of[function] != NO_ID)
            continue;
        buffer_add_string(out, count ? ",\n" : "\n");
        frame_write(out, functions, function);
        frame_of[function] = count++;
    }
    buffer_add_string(out, "]}");
    return frame_of;
}

/* One of the file's profiles. */
struct thread {
    struct text name; /* empty for the samples that have no thread */
    id_vec samples;
};

struct writer {
    const struct export *export;
    uint32_t *frame_of;
    struct interner names;
    VEC(struct thread) threads; /* by name, and the busiest first once they are sorted */
    size_t cost_count, profile_count;
};

/* GHC's threads are many and short, so its capabilities stand for them, as in the timeline. */
static uint32_t thread_of(struct writer *writer, label_set set)
{
    const struct labels *labels = &writer->export->samples->labels;
    const struct label *capability = label_set_find(labels, set, LABEL_CAPABILITY);
    const struct label *thread = label_set_find(labels, set, LABEL_THREAD);

    struct buffer name = {0};
    if (capability)
        buffer_printf(&name, "capability %.*s", TEXT_ARG(capability->value));
    else if (thread)
        buffer_add(&name, thread->value);

    const uint32_t index = interner_add(&writer->names, buffer_text(&name));
    if (index == writer->threads.count)
        vec_push(&writer->threads, (struct thread){.name = writer->names.texts.at[index]});
    vec_free(&name);
    return index;
}

static int64_t cost_of(const struct writer *writer, const id_vec *samples, metric_id metric)
{
    const struct sample_column *values = &writer->export->samples->samples.value[metric];
    int64_t cost = 0;
    for (size_t i = 0; i < samples->count; i++)
        cost = saturating_add(cost, column_at(values, samples->at[i]));
    return cost;
}

static void sort_threads(struct writer *writer)
{
    const size_t count = writer->threads.count;
    struct thread *unsorted = memory_copy(writer->threads.at, count, sizeof *unsorted);
    struct keyed *order = memory_alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        const int64_t cost = cost_of(writer, &unsorted[i].samples, writer->export->metric);
        order[i] = (struct keyed){key_descending(cost), i};
    }

    sort_keyed(order, count);
    for (size_t i = 0; i < count; i++)
        writer->threads.at[i] = unsorted[order[i].id];
    free(order);
    free(unsorted);
}

/* The first is for the samples that have no thread, and may stay empty. */
static void find_threads(struct writer *writer)
{
    const struct recorded *recorded = writer->export->samples;
    uint32_t *by_set = ids_unset(labels_set_count(&recorded->labels));
    vec_extend(&writer->threads, 1);
    by_set[NO_LABELS] = interner_add(&writer->names, TEXT(""));
    writer->threads.at[0].name = TEXT("");

    for (uint32_t sample = 0; sample < recorded->samples.count; sample++) {
        const label_set set = samples_labels(&recorded->samples, sample);
        if (by_set[set] == NO_ID)
            by_set[set] = thread_of(writer, set);
        vec_push(&writer->threads.at[by_set[set]].samples, sample);
    }

    free(by_set);
    sort_threads(writer);
}

static void write_label_sets(const struct export *export)
{
    const struct labels *labels = &export->samples->labels;
    struct buffer *out = &export->output->buffer;
    if (labels_set_count(labels) == 1)
        return;

    buffer_add_string(out, ",\n\"proftuiLabelSets\":[[]");
    for (label_set set = 1; set < labels_set_count(labels) && output_drain(export->output); set++) {
        for (size_t i = 0; i < label_set_size(labels, set); i++) {
            const struct label *label = label_set_member(labels, set, i);
            json_add_string(out, i ? ",[" : ",\n[[", label->key);
            json_add_string(out, ",", label->value);
            buffer_add_string(out, labels_is_number(labels, label) ? ",true]" : "]");
        }
        buffer_add_byte(out, ']');
    }
    buffer_add_byte(out, ']');
}

/* The frames of the last stack are kept as text, which the next one cuts back and adds to. */
static void write_stacks(const struct writer *writer, const id_vec *samples)
{
    const struct export *export = writer->export;
    const struct recorded *recorded = export->samples;
    const struct tree *tree = &export->profile->tree;
    struct buffer *out = &export->output->buffer, stack = {0};
    id_vec path = {0}, lengths = {0};
    vec_push(&lengths, 0);

    buffer_add_string(out, ",\n\"samples\":[");
    for (size_t i = 0; i < samples->count && output_drain(export->output); i++) {
        const node_id node = stack_node(&recorded->stacks, recorded->samples.stack[samples->at[i]]);
        const size_t stayed = tree_move_path(tree, &path, node);
        lengths.count = stayed + 1;
        stack.count = *vec_last(&lengths);

        for (size_t level = stayed; level < path.count; level++) {
            if (level > 0)
                buffer_add_byte(&stack, ',');
            buffer_add_unsigned(&stack, writer->frame_of[tree->function[path.at[level]]]);
            vec_push(&lengths, (uint32_t)stack.count);
        }

        buffer_add(out, i ? TEXT(",\n[") : TEXT("\n["));
        buffer_add(out, buffer_text(&stack));
        buffer_add_byte(out, ']');
    }
    buffer_add_byte(out, ']');

    vec_free(&stack);
    vec_free(&path);
    vec_free(&lengths);
}

enum sample_field { WEIGHTS, TIME_DELTAS, LABEL_SETS };

static void write_field(const struct export *export, const id_vec *chosen, enum sample_field field,
                        metric_id metric)
{
    static const char *const keys[] = {"weights", "proftuiTimeDeltas", "proftuiLabels"};
    const struct samples *samples = &export->samples->samples;
    const int64_t factor = scale_of(export->profile, metric).factor;
    const unsigned decimals = export->profile->metrics.at[metric].decimals;
    struct buffer *out = &export->output->buffer;
    int64_t clock = 0;

    buffer_printf(out, ",\n\"%s\":[", keys[field]);
    for (size_t i = 0; i < chosen->count && output_drain(export->output); i++) {
        const size_t sample = chosen->at[i];
        if (i > 0)
            buffer_add_byte(out, ',');

        if (field == WEIGHTS) {
            buffer_add_fixed(out, column_at(&samples->value[metric], sample) * factor, decimals);
        } else if (field == TIME_DELTAS) {
            buffer_add_integer(out, saturating_add(column_at(&samples->time, sample), -clock));
            clock = column_at(&samples->time, sample);
        } else {
            buffer_add_unsigned(out, samples_labels(samples, sample));
        }
    }
    buffer_add_byte(out, ']');
}

/* "time", "app 12" or "app 12 (cycles)", as speedscope lists it. */
static void write_description(const struct writer *writer, struct text thread, metric_id id)
{
    const struct metrics *metrics = &writer->export->profile->metrics;
    struct buffer *out = &writer->export->output->buffer, text = {0};

    buffer_add(&text, thread);
    if (thread.length == 0)
        buffer_add_string(&text, metrics->at[id].name);
    else if (writer->cost_count > 1)
        buffer_printf(&text, " (%s)", metrics->at[id].name);
    if (metrics->at[id].accuracy != ACCURACY_EXACT)
        buffer_add_string(&text, " (estimated)");
    json_add_string(out, "\"name\":", buffer_text(&text));

    text.count = 0;
    metric_note_add(&text, metrics, id);
    json_add_string(out, ",\"proftui\":", buffer_text(&text));
    vec_free(&text);
}

static void write_profile(struct writer *writer, struct text thread, const id_vec *chosen,
                          metric_id metric)
{
    const struct export *export = writer->export;
    const struct samples *samples = &export->samples->samples;
    const struct scale scale = scale_of(export->profile, metric);
    struct buffer *out = &export->output->buffer;

    buffer_add_string(out, writer->profile_count++ ? ",\n" : "\n");
    buffer_add_string(out, "{\"type\":\"sampled\",");
    write_description(writer, thread, metric);
    buffer_printf(out, ",\"unit\":\"%s\",\"startValue\":0,\"endValue\":", scale.unit);
    buffer_add_fixed(out, cost_of(writer, chosen, metric) * scale.factor,
                     export->profile->metrics.at[metric].decimals);
    if (samples->have_durations && samples->duration_metric == metric)
        buffer_add_string(out, ",\"proftuiDurations\":true");

    write_stacks(writer, chosen);
    write_field(export, chosen, WEIGHTS, metric);
    if (samples_have_times(samples))
        write_field(export, chosen, TIME_DELTAS, metric);
    if (samples->labels)
        write_field(export, chosen, LABEL_SETS, metric);
    buffer_add_byte(out, '}');
}

/* A metric with no cost at all still gets one profile, so that it is there when it is read back. */
static void write_metric(struct writer *writer, metric_id metric)
{
    const struct sample_column *values = &writer->export->samples->samples.value[metric];
    const size_t first_profile = writer->profile_count;
    id_vec chosen = {0};

    for (size_t i = 0; i < writer->threads.count; i++) {
        const struct thread *thread = &writer->threads.at[i];
        chosen.count = 0;
        for (size_t j = 0; j < thread->samples.count; j++)
            if (column_at(values, thread->samples.at[j]) != 0)
                vec_push(&chosen, thread->samples.at[j]);

        if (chosen.count)
            write_profile(writer, thread->name, &chosen, metric);
    }

    if (writer->profile_count == first_profile)
        write_profile(writer, TEXT(""), &chosen, metric);
    vec_free(&chosen);
}

static void write_heading(const struct export *export)
{
    struct buffer *out = &export->output->buffer;
    json_add_string(out,
                    "{\"$schema\":\"" SPEEDSCOPE_SCHEMA "\",\n\"exporter\":\"" PACKAGE_NAME
                    "@" PACKAGE_VERSION "\",\"name\":",
                    text_of(export->title));
    if (export->document->covers)
        json_add_string(out, ",\"covers\":", text_of(export->document->covers));
}

bool speedscope_writes_metric(const struct profile *profile, metric_id chosen, metric_id metric)
{
    return profile->metrics.at[metric].kind == METRIC_COST || metric == chosen;
}

static bool is_written(const struct export *export, metric_id metric)
{
    return speedscope_writes_metric(export->profile, export->metric, metric);
}

static bool has_negative_cost(const struct samples *samples, metric_id metric)
{
    for (size_t sample = 0; sample < samples->count; sample++)
        if (column_at(&samples->value[metric], sample) < 0)
            return true;
    return false;
}

bool speedscope_write(const struct export *export)
{
    const struct metrics *metrics = &export->profile->metrics;
    struct writer writer = {.export = export};
    for (metric_id metric = 0; metric < metrics->count; metric++) {
        if (!is_written(export, metric))
            continue;
        if (has_negative_cost(&export->samples->samples, metric))
            return fail(export->error,
                        "speedscope cannot show the negative costs in '%s'; "
                        "export as pprof instead",
                        metrics->at[metric].name);
        writer.cost_count++;
    }

    write_heading(export);
    writer.frame_of = write_frames(export);
    write_label_sets(export);
    find_threads(&writer);

    size_t active = 0;
    buffer_add_string(&export->output->buffer, ",\n\"profiles\":[");
    for (metric_id metric = 0; metric < metrics->count; metric++) {
        if (metric == export->metric)
            active = writer.profile_count;
        if (is_written(export, metric))
            write_metric(&writer, metric);
    }
    buffer_printf(&export->output->buffer, "],\n\"activeProfileIndex\":%zu}\n", active);

    for (size_t i = 0; i < writer.threads.count; i++)
        vec_free(&writer.threads.at[i].samples);
    vec_free(&writer.threads);
    interner_free(&writer.names);
    free(writer.frame_of);
    return true;
}

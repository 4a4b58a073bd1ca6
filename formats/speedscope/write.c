/* Writes one sampled profile for each cost, with one sample for each stack that has self cost. */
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

/* The frames of the current stack are kept as text, which each node cuts back and adds to. The
 * first sample is the empty stack, if cost with no frame has to be given one. */
static void write_samples(const struct export *export, metric_id metric, const uint32_t *frame_of)
{
    const struct tree *tree = &export->profile->tree;
    struct buffer *out = &export->output->buffer, stack = {0};
    id_vec path = {0}, lengths = {0};
    vec_push(&lengths, 0);
    bool is_first = tree->root_cost[metric] == 0;
    buffer_add_string(out, is_first ? ",\n\"samples\":[" : ",\n\"samples\":[[]");
    for (node_id node = tree->first; node < tree->limit && output_drain(export->output); node++) {
        lengths.count = tree_advance_path(tree, &path, node) + 1;
        stack.count = *vec_last(&lengths);
        buffer_add_byte(&stack, stack.count ? ',' : '[');
        buffer_add_unsigned(&stack, frame_of[tree->function[node]]);
        vec_push(&lengths, (uint32_t)stack.count);
        if (tree_self(tree, metric, node) == 0)
            continue;
        buffer_add(out, is_first ? TEXT("\n") : TEXT(",\n"));
        buffer_add(out, buffer_text(&stack));
        buffer_add_byte(out, ']');
        is_first = false;
    }
    buffer_add_byte(out, ']');
    vec_free(&stack);
    vec_free(&path);
    vec_free(&lengths);
}

static void write_weights(const struct export *export, metric_id metric, int64_t factor)
{
    const struct tree *tree = &export->profile->tree;
    const unsigned decimals = export->profile->metrics.at[metric].decimals;
    struct buffer *out = &export->output->buffer;
    bool is_first = tree->root_cost[metric] == 0;
    buffer_add_string(out, ",\n\"weights\":[");
    if (!is_first)
        buffer_add_fixed(out, tree->root_cost[metric] * factor, decimals);
    for (node_id node = tree->first; node < tree->limit && output_drain(export->output); node++) {
        if (tree_self(tree, metric, node) == 0)
            continue;
        if (!is_first)
            buffer_add_byte(out, ',');
        buffer_add_fixed(out, tree_self(tree, metric, node) * factor, decimals);
        is_first = false;
    }
    buffer_add_byte(out, ']');
}

static void write_description(struct buffer *out, const struct metrics *metrics, metric_id id)
{
    struct buffer text = {0};
    buffer_add_string(&text, metrics->at[id].name);
    if (metrics->at[id].accuracy != ACCURACY_EXACT)
        buffer_add_string(&text, " (estimated)");
    json_add_string(out, "\"name\":", buffer_text(&text));
    text.count = 0;
    metric_note_add(&text, metrics, id);
    json_add_string(out, ",\"proftui\":", buffer_text(&text));
    vec_free(&text);
}

static void write_profile(const struct export *export, metric_id metric, const uint32_t *frame_of)
{
    const struct profile *profile = export->profile;
    const struct scale scale = scale_of(profile, metric);
    struct buffer *out = &export->output->buffer;
    buffer_add_string(out, "{\"type\":\"sampled\",");
    write_description(out, &profile->metrics, metric);
    buffer_printf(out, ",\"unit\":\"%s\",\"startValue\":0,\"endValue\":", scale.unit);
    buffer_add_fixed(out, profile_total(profile, metric) * scale.factor,
                     profile->metrics.at[metric].decimals);
    write_samples(export, metric, frame_of);
    write_weights(export, metric, scale.factor);
    buffer_add_byte(out, '}');
}

static void write_heading(const struct export *export, size_t active)
{
    struct buffer *out = &export->output->buffer;
    json_add_string(out,
                    "{\"$schema\":\"" SPEEDSCOPE_SCHEMA "\",\n\"exporter\":\"" PACKAGE_NAME
                    "@" PACKAGE_VERSION "\",\"name\":",
                    text_of(export->title));
    if (export->document->covers)
        json_add_string(out, ",\"covers\":", text_of(export->document->covers));
    buffer_printf(out, ",\"activeProfileIndex\":%zu", active);
}

static bool has_negative_cost(const struct profile *profile, metric_id metric)
{
    return profile_magnitude(profile, metric) != profile_total(profile, metric);
}

bool speedscope_write(const struct export *export)
{
    const struct metrics *metrics = &export->profile->metrics;
    metric_id costs[COLUMN_LIMIT];
    size_t count = 0, active = 0;
    for (metric_id metric = 0; metric < metrics->count; metric++) {
        if (metrics->at[metric].kind != METRIC_COST && metric != export->metric)
            continue;
        if (has_negative_cost(export->profile, metric))
            return fail(export->error,
                        "speedscope cannot show the negative costs in '%s'; "
                        "export as pprof instead",
                        metrics->at[metric].name);
        active = metric == export->metric ? count : active;
        costs[count++] = metric;
    }

    write_heading(export, active);
    uint32_t *frame_of = write_frames(export);
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(&export->output->buffer, i ? ",\n" : ",\n\"profiles\":[\n");
        write_profile(export, costs[i], frame_of);
    }
    buffer_add_string(&export->output->buffer, "]}\n");
    free(frame_of);
    return true;
}

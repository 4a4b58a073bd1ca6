/* The files that V8's own profilers write: .cpuprofile and .heapprofile. */
#include "formats/v8/line_ticks.h"
#include "formats/v8/tree.h"

static const struct metric sample_count = {.name = "samples", .unit = "samples", .per_sample = 1};

static void add_timed_samples(struct v8_tree *tree)
{
    struct v8_samples *samples = &tree->recording->samples;
    struct builder *builder = tree->builder;
    const struct metric time = {.name = "time", .unit = "nanoseconds", .nanoseconds = 1};
    const metric_id metric = builder_add_metric(builder, &time);
    builder_add_metric(builder, &sample_count);

    const int64_t length = v8_tree_add_samples(tree, samples, NO_LABELS);
    builder_metrics(builder)->at[metric].per_sample = length / (int64_t)samples->nodes.count;
    samples_start_at_zero(builder_samples(builder));
}

/* "hitCount" disagrees with "samples" in most files, so it serves only in place of them. */
static void add_counts(struct v8_tree *tree)
{
    const integer_vec *sampled = &tree->recording->samples.nodes;
    const metric_id metric = builder_add_metric(tree->builder, &sample_count);
    if (sampled->count == 0)
        v8_tree_add_self_costs(tree);

    for (size_t i = 0; i < sampled->count; i++)
        builder_add(tree->builder, v8_tree_find(tree, sampled->at[i]), metric, 1);
}

static void add_cpu_costs(struct v8_tree *tree, struct load *load)
{
    const struct v8_samples *samples = &tree->recording->samples;
    const size_t count = samples->nodes.count;
    const bool is_timed = count > 0 && samples->times.count == count;
    if (!is_timed && (samples->times.count || (count && tree->recording->damaged)))
        load_warn_at(load, WHOLE_FILE,
                     "there are %zu samples and %zu times, so the samples are only counted", count,
                     samples->times.count);

    if (is_timed)
        add_timed_samples(tree);
    else
        add_counts(tree);
    line_ticks_add(tree->recording, tree->place, load->functions, tree->builder);

    if (samples->start != UNSTATED && samples->end > samples->start)
        document_state_number(load->document, "elapsed_nanoseconds",
                              saturating_add(samples->end, -samples->start));
}

static void add_heap_costs(struct v8_tree *tree, struct load *load)
{
    (void)load;
    builder_add_metric(tree->builder, &(struct metric){.name = "live", .unit = "bytes"});
    v8_tree_add_self_costs(tree);
}

static bool read_with(struct load *load, void (*add_costs)(struct v8_tree *, struct load *))
{
    struct v8_recording recording;
    v8_recording_read(&recording, load);
    if (recording.nodes.count == 0) {
        load_fail(load, recording.damaged ? "the JSON is cut off or malformed before the first node"
                                          : "the profile has no nodes");
        v8_recording_free(&recording);
        return false;
    }

    struct builder builder;
    struct v8_tree tree;
    builder_start(&builder, load->functions, NULL);
    v8_tree_build(&tree, &recording, &builder);
    add_costs(&tree, load);
    v8_tree_finish(&tree, load);
    v8_recording_free(&recording);

    load->document->profile = builder_finish(&builder, load->error);
    return load->document->profile != NULL;
}

static bool read_cpuprofile(struct load *load)
{
    return read_with(load, add_cpu_costs);
}

static bool read_heapprofile(struct load *load)
{
    return read_with(load, add_heap_costs);
}

/* Any one of the long arrays can fill the whole of `head`. */
static bool detect_cpuprofile(struct text head)
{
    const struct text json = json_find_document(head);
    if (v8_is_wrapped(json) && json_has_key(json, "nodes") && json_has_key(json, "callFrame"))
        return true;
    if (json_has_key(json, "functionName"))
        return json_has_top_key(json, "nodes") ||
               (json_has_top_key(json, "head") && !json_has_key(json, "selfSize"));
    return json_has_top_key(json, "timeDeltas") ||
           (head.length >= DETECTION_BYTES &&
            (json_has_top_key(json, "samples") || json_has_top_key(json, "timestamps") ||
             (json_has_top_key(json, "head") && json_has_key(json, "children"))));
}

static bool detect_heapprofile(struct text head)
{
    const struct text json = json_find_document(head);
    if (json_has_key(json, "selfSize"))
        return json_has_top_key(json, "head") || v8_is_wrapped(json);
    return json_has_key(json, "ordinal") && json_has_key(json, "nodeId") &&
           json_has_top_key(json, "samples");
}

static bool detect_snapshot(struct text head)
{
    const struct text json = json_find_document(head);
    return json_has_top_key(json, "snapshot") && json_has_key(json, "node_fields");
}

const struct format cpuprofile_format = {.name = "cpuprofile",
                                         .description = "V8 CPU profile",
                                         .detect = detect_cpuprofile,
                                         .read = read_cpuprofile};

const struct format heapprofile_format = {.name = "heapprofile",
                                          .description = "V8 heap profile",
                                          .detect = detect_heapprofile,
                                          .read = read_heapprofile};

const struct format v8_snapshot_format = {
    .name = "v8-snapshot",
    .description = "V8 heap snapshot",
    .detect = detect_snapshot,
    .refusal =
        "this is a V8 heap snapshot, a graph of objects that proftui does not read; Chrome's "
        "DevTools open it, and node --heap-prof records where memory is allocated"};

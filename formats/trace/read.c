/* Chrome's trace events, which clang, Node, Bazel and many others write too. */
#include "base/relay.h"
#include "formats/trace/trace.h"
#include "formats/v8/tree.h"

struct conversion {
    struct load *load;
    struct trace trace;
    struct builder builder;
    struct call_list calls; /* of the slices */
    size_t sampled;         /* so many samples come before those of the slices */
    int64_t sampled_nanoseconds;
};

/* "CrRendererMain 4121", or whichever of the two there is. */
static label_id label_of(struct conversion *conversion, struct text key, struct text name,
                         trace_id id)
{
    struct buffer value = {0};
    buffer_add(&value, name);
    if (name.length)
        buffer_add_byte(&value, ' ');

    if (id < FIRST_HEX_ID)
        buffer_add(&value, conversion->trace.strings.texts.at[id - FIRST_STRING_ID]);
    else if (id < FIRST_NUMBER_ID)
        buffer_printf(&value, "0x%" PRIx64, (uint64_t)(id - FIRST_HEX_ID));
    else
        buffer_add_integer(&value, id);

    const label_id label =
        labels_add(builder_labels(&conversion->builder), key, buffer_text(&value));
    vec_free(&value);
    return label;
}

/* It may add to the trace's threads, which moves them. */
static label_set labels_of(struct conversion *conversion, size_t index)
{
    struct trace *trace = &conversion->trace;
    const uint32_t process = trace_thread(trace, trace->threads.at[index].process, NO_THREAD);
    const struct trace_thread *thread = &trace->threads.at[index];

    const label_id members[] = {
        label_of(conversion, LABEL_THREAD, thread->name, thread->id),
        label_of(conversion, LABEL_PROCESS, trace->threads.at[process].name, thread->process)};
    return labels_set(builder_labels(&conversion->builder), members, LENGTH(members));
}

static void add_samples(struct conversion *conversion, struct v8_tree *tree,
                        struct v8_samples *samples, size_t thread, label_set labels)
{
    const int64_t length = v8_tree_add_samples(tree, samples, labels);
    conversion->sampled_nanoseconds = saturating_add(conversion->sampled_nanoseconds, length);
    conversion->trace.threads.at[thread].is_sampled = true;
}

static void add_profile(struct conversion *conversion, struct trace_profile *profile)
{
    struct v8_recording *recording = &profile->recording;
    if (recording->damaged)
        load_warn_at(conversion->load, WHOLE_FILE, "left out samples that have no time");
    if (recording->samples.nodes.count == 0)
        return;

    /* A trace may begin while a profile is running, and so miss its start and its nodes. */
    if (recording->nodes.count == 0) {
        load_warn_at(conversion->load, WHOLE_FILE,
                     "left out %zu samples of a profile that began before the trace did",
                     recording->samples.nodes.count);
        return;
    }
    if (!recording->has_start) {
        recording->has_start = true;
        recording->start = (struct decimal){profile->first_time, -FROM_MICROSECONDS};
    }

    struct v8_tree tree;
    v8_recording_settle(recording);
    v8_tree_build(&tree, recording, &conversion->builder);
    add_samples(conversion, &tree, &recording->samples, profile->thread,
                labels_of(conversion, profile->thread));
    v8_tree_finish(&tree, conversion->load);
}

static void add_stack_frame_samples(struct conversion *conversion)
{
    struct trace *trace = &conversion->trace;
    struct v8_tree tree = {0};

    for (size_t i = 0; i < trace->threads.count; i++) {
        if (trace->threads.at[i].samples.nodes.count == 0)
            continue;
        if (!tree.builder)
            v8_tree_build(&tree, &trace->stack_frames, &conversion->builder);

        const label_set labels = labels_of(conversion, i);
        add_samples(conversion, &tree, &trace->threads.at[i].samples, i, labels);
    }
    v8_tree_finish(&tree, conversion->load);
}

/* A thread's samples cover the same time as its slices, so it has one or the other. */
static void add_slices(struct conversion *conversion)
{
    struct trace *trace = &conversion->trace;
    struct samples *samples = builder_samples(&conversion->builder);
    struct tally cut = {0};
    size_t unfinished = 0;

    /* Unless it overlaps others, a slice makes at most two samples, and a call for itself and one
     * for its detail. Making room at once saves 12 ms for 640,000. */
    size_t most = 0;
    for (size_t i = 0; i < trace->threads.count; i++)
        most += 2 * trace->threads.at[i].slices.count;
    samples_expect(samples, samples->count + most);
    vec_reserve(&conversion->calls.calls, most);

    for (size_t i = 0; i < trace->threads.count; i++) {
        unfinished += slices_close(&trace->threads.at[i], trace->end);
        if (trace->threads.at[i].is_sampled || trace->threads.at[i].slices.count == 0)
            continue;

        const label_set labels = labels_of(conversion, i);
        slices_add_samples(&trace->threads.at[i], labels, &conversion->calls, samples, &cut);
    }

    tally_warn(&cut, conversion->load, "shortened", "event",
               "of a thread on which very many overlap without nesting");
    if (unfinished)
        document_state_number(conversion->load->document, "unfinished_events", (int64_t)unfinished);
}

static void add_nodes_of_slices(struct conversion *conversion)
{
    struct builder *builder = &conversion->builder;
    const size_t sampled_nodes = builder_node_count(builder);
    builder_expect(builder, sampled_nodes + conversion->calls.calls.count);
    call_list_merge(&conversion->calls, builder, TREE_ROOT, sampled_nodes > 0);
    call_list_place_samples(&conversion->calls, builder, conversion->sampled);
}

/* It touches neither the nodes nor the samples' stacks. */
static void settle_times(void *context, size_t job)
{
    (void)job;
    struct conversion *conversion = context;
    struct samples *samples = builder_samples(&conversion->builder);
    struct metric *time = &builder_metrics(&conversion->builder)->at[0];

    trace_add_spans(&conversion->trace, samples->earliest, conversion->load);
    samples_start_at_zero(samples);
    if (samples->count == conversion->sampled)
        time->per_sample = conversion->sampled_nanoseconds / (int64_t)conversion->sampled;
    else
        samples_set_durations(samples, 0, time);
}

static bool fill_builder(struct conversion *conversion)
{
    struct trace *trace = &conversion->trace;
    const struct samples *samples = builder_samples(&conversion->builder);

    for (size_t i = 0; i < trace->profiles.count; i++)
        add_profile(conversion, &trace->profiles.at[i]);
    add_stack_frame_samples(conversion);
    conversion->sampled = samples->count;
    add_slices(conversion);

    if (samples->count == 0)
        return load_fail_at(
            conversion->load, WHOLE_FILE,
            trace->damaged ? "the JSON is cut off or malformed before the first event that "
                             "takes time"
                           : "the trace has no samples, and no events that take a thread's time");

    /* Side by side, these take 8 ms less for 640,000 events. */
    struct relay relay;
    relay_start(&relay, settle_times, conversion);
    relay_hand_over(&relay);
    add_nodes_of_slices(conversion);
    relay_end(&relay);
    return true;
}

static bool read_trace(struct load *load)
{
    struct conversion conversion = {.load = load};
    trace_read(&conversion.trace, load);

    builder_start(&conversion.builder, load->functions, NULL);
    builder_add_metric(&conversion.builder,
                       &(struct metric){.name = "time", .unit = "nanoseconds", .nanoseconds = 1});
    const bool filled = fill_builder(&conversion);
    trace_free(&conversion.trace);
    call_list_free(&conversion.calls);

    if (filled)
        load->document->profile = builder_finish(&conversion.builder, load->error);
    builder_discard(&conversion.builder);
    return load->document->profile != NULL;
}

/* DevTools begin with "metadata", whose source maps can fill the whole of `head`. */
static bool detect(struct text head)
{
    const struct text json = json_find_document(head);
    if (text_starts(json, "["))
        return json_has_key(json, "ph") && (json_has_key(json, "pid") || json_has_key(json, "ts"));
    return json_has_top_key(json, "traceEvents") ||
           (json_has_top_key(json, "metadata") && json_has_key(json, "dataOrigin"));
}

const struct format chrome_trace_format = {
    .name = "chrome-trace", .description = "Chrome trace", .detect = detect, .read = read_trace};

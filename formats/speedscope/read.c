/* From the contents of a speedscope file to samples and their call tree. */
#include "base/progress.h"
#include "formats/scan/tally.h"
#include "formats/speedscope/metrics.h"
#include "formats/speedscope/speedscope.h"

struct conversion {
    struct load *load;
    struct contents contents;
    struct metric_plan plan;
    struct builder builder;
    id_vec place; /* in the tree, by node of contents.stacks */

    /* Only for a file whose frames are the lines that were running. */
    id_vec frame_of; /* by the file's frame */
    id_vec stack_of; /* by node of contents.stacks; 0 until it is needed */
    id_vec frames;   /* of one stack */

    id_vec label_sets; /* the builder's, by the file's own */
    struct tally unnamed, backwards;
};

/* What the samples of one listed profile have in common. */
struct sample_source {
    const struct listed_profile *profile;
    metric_id metric;
    struct number_scale scale;
    label_set labels;
    bool numbers_are_times;
};

static function_id unnamed_function(struct conversion *conversion, uint32_t frame)
{
    char *name = string_printf("(frame %" PRIu32 ")", frame);
    const function_id function = functions_add_named(conversion->load->functions, text_of(name));
    free(name);

    tally_add(&conversion->unnamed, WHOLE_FILE);
    return function;
}

/* Stacks that differ only in frames of one function become one node. */
static void build_tree(struct conversion *conversion, bool lines_sampled)
{
    const struct contents *contents = &conversion->contents;
    const size_t frame_count = contents->frames.all.count;
    function_id *function_of = memory_alloc(frame_count, sizeof *function_of);
    for (size_t i = 0; i < frame_count; i++)
        function_of[i] =
            frame_function(&contents->frames.all.at[i], lines_sampled, conversion->load->functions);

    for (node_id node = 0; node < builder_node_count(&contents->stacks); node++) {
        node_id parent = builder_parent(&contents->stacks, node);
        if (parent != TREE_ROOT)
            parent = conversion->place.at[parent];

        const uint32_t frame = builder_function(&contents->stacks, node);
        const function_id function =
            frame < frame_count ? function_of[frame] : unnamed_function(conversion, frame);
        vec_push(&conversion->place, builder_child(&conversion->builder, parent, function));
    }
    free(function_of);
}

/* One more frame, with no line, stands for any that the file lacks. */
static void add_line_frames(struct conversion *conversion)
{
    const struct frame_list *listed = &conversion->contents.frames;
    struct stacks *stacks = builder_stacks(&conversion->builder);

    for (size_t i = 0; i < listed->all.count; i++) {
        const struct listed_frame *each = &listed->all.at[i];
        struct frame frame = {0};
        if (each->file.length && each->line > 0 && each->line <= UINT32_MAX) {
            frame.file = functions_keep(conversion->load->functions, each->file);
            frame.line = (uint32_t)each->line;
        }
        vec_push(&conversion->frame_of, stacks_add_frame(stacks, &frame));
    }

    vec_push(&conversion->frame_of, stacks_add_frame(stacks, &(struct frame){0}));
    vec_extend(&conversion->stack_of, conversion->place.count);
}

static stack_id stack_with_lines(struct conversion *conversion, node_id listed)
{
    const struct builder *listed_stacks = &conversion->contents.stacks;
    id_vec *frames = &conversion->frames;

    size_t depth = 0;
    for (node_id node = listed; node != TREE_ROOT; node = builder_parent(listed_stacks, node))
        depth++;
    vec_extend(frames, depth);

    size_t level = depth;
    for (node_id node = listed; node != TREE_ROOT; node = builder_parent(listed_stacks, node)) {
        const size_t frame = builder_function(listed_stacks, node);
        frames->at[--level] = conversion->frame_of.at[MIN(frame, conversion->frame_of.count - 1)];
    }
    return stacks_add(builder_stacks(&conversion->builder), conversion->place.at[listed],
                      frames->at, depth);
}

/* The stack of a sample, or the one that an event leaves open. Events never come with lines. */
static stack_id stack_at(struct conversion *conversion, const struct listed_profile *profile,
                         size_t index)
{
    const node_id listed = profile->stacks.at[index];
    if (listed == TREE_ROOT)
        return stack_of_node(TREE_ROOT);
    if (conversion->frame_of.count == 0 || profile->evented)
        return stack_of_node(conversion->place.at[listed]);

    if (conversion->stack_of.at[listed] == 0)
        conversion->stack_of.at[listed] = stack_with_lines(conversion, listed);
    return conversion->stack_of.at[listed];
}

static label_set labels_at(const struct conversion *conversion, const struct sample_source *source,
                           size_t index)
{
    const id_vec *listed = &source->profile->label_sets;
    if (index < listed->count && listed->at[index] < conversion->label_sets.count)
        return conversion->label_sets.at[listed->at[index]];
    return source->labels;
}

/* A sample begins where the one before it ends, unless the file is our own and says when. */
static bool add_samples(struct conversion *conversion, const struct sample_source *source)
{
    const struct listed_profile *profile = source->profile;
    const size_t count = profile->stacks.count;
    const bool states_times = profile->time_deltas.count >= count;
    int64_t values[METRIC_LIMIT] = {0};
    int64_t *weight = &values[source->metric];
    int64_t clock = 0;
    if (source->numbers_are_times && !number_scale_apply(source->scale, profile->start, &clock))
        return false;

    for (size_t i = 0; i < count && progress_step(i, count); i++) {
        if (!number_scale_apply(source->scale, profile->numbers.at[i], weight))
            return false;

        struct sample sample = {NO_TIME, stack_at(conversion, profile, i),
                                labels_at(conversion, source, i)};
        if (states_times) {
            clock = saturating_add(clock, profile->time_deltas.at[i]);
            sample.time = clock;
        } else if (source->numbers_are_times) {
            sample.time = clock;
            clock = saturating_add(clock, MAX(*weight, 0));
        }
        builder_add_sample(&conversion->builder, sample, values);
    }
    return true;
}

/* The time up to an event goes to the stack that was open, and to nothing if none was. */
static bool add_events(struct conversion *conversion, const struct sample_source *source)
{
    const struct listed_profile *profile = source->profile;
    const size_t count = profile->stacks.count;
    int64_t values[METRIC_LIMIT] = {0};
    int64_t clock = -INT64_MAX;

    for (size_t i = 0; i < count && progress_step(i, count); i++) {
        int64_t time;
        if (!number_scale_apply(source->scale, profile->numbers.at[i], &time))
            return false;
        if (time < clock)
            tally_add(&conversion->backwards, WHOLE_FILE);

        if (time > clock && i > 0 && profile->stacks.at[i - 1] != TREE_ROOT) {
            if (__builtin_sub_overflow(time, clock, &values[source->metric]))
                return false;
            const struct sample sample = {source->numbers_are_times ? clock : NO_TIME,
                                          stack_at(conversion, profile, i - 1), source->labels};
            builder_add_sample(&conversion->builder, sample, values);
        }
        clock = MAX(clock, time);
    }
    return true;
}

/* A profile's name is that of its thread. One that has none needs one only among other threads. */
static label_set thread_of(struct conversion *conversion, size_t index)
{
    const struct contents *contents = &conversion->contents;
    const struct text name = conversion->plan.roles.at[index].thread;
    const bool has_threads = contents->profiles.count > conversion->plan.metrics.count;
    if (contents->profiles.at[index].note.count || (name.length == 0 && !has_threads))
        return NO_LABELS;

    struct labels *labels = builder_labels(&conversion->builder);
    char *numbered = string_printf("profile %zu", index + 1);
    const label_id thread =
        labels_add(labels, LABEL_THREAD, name.length ? name : text_of(numbered));
    free(numbered);
    return labels_set(labels, &thread, 1);
}

/* Each metric has an axis of its own, so only a file of time alone has one clock. */
static bool has_one_clock(const struct conversion *conversion)
{
    const struct metrics *metrics = &conversion->plan.metrics;
    return metrics->count == 1 && metrics->at[0].nanoseconds &&
           conversion->contents.profiles.at[0].note.count == 0;
}

static bool add_profile(struct conversion *conversion, size_t index)
{
    struct listed_profile *profile = &conversion->contents.profiles.at[index];
    const metric_id metric = conversion->plan.roles.at[index].metric;
    const struct sample_source source = {.profile = profile,
                                         .metric = metric,
                                         .scale = conversion->plan.scales[metric],
                                         .labels = thread_of(conversion, index),
                                         .numbers_are_times = has_one_clock(conversion)};

    const bool added =
        profile->evented ? add_events(conversion, &source) : add_samples(conversion, &source);
    listed_profile_free_samples(profile);
    return added || load_fail_at(conversion->load, WHOLE_FILE,
                                 "a number in profile %zu overflows 64 bits", index + 1);
}

static void set_clock(struct conversion *conversion)
{
    const struct metric_plan *plan = &conversion->plan;
    struct samples *samples = builder_samples(&conversion->builder);
    if (has_one_clock(conversion)) {
        samples_start_at_zero(samples);
        samples_set_durations(samples, 0, &plan->metrics.at[0]);
        return;
    }

    for (size_t i = 0; i < plan->roles.count; i++) {
        const metric_id metric = plan->roles.at[i].metric;
        if (conversion->contents.profiles.at[i].weights_are_durations &&
            plan->metrics.at[metric].nanoseconds) {
            samples_set_durations(samples, metric, &plan->metrics.at[metric]);
            return;
        }
    }
}

static bool fill_builder(struct conversion *conversion)
{
    const struct contents *contents = &conversion->contents;
    const bool lines_sampled = exporter_samples_lines(buffer_text(&contents->exporter));
    builder_start(&conversion->builder, conversion->load->functions, &conversion->plan.metrics);
    build_tree(conversion, lines_sampled);
    if (lines_sampled)
        add_line_frames(conversion);

    for (size_t i = 0; i < contents->label_sets.count; i++)
        vec_push(&conversion->label_sets,
                 labels_copy_set(builder_labels(&conversion->builder), &contents->labels,
                                 contents->label_sets.at[i]));

    for (size_t i = 0; i < contents->profiles.count; i++)
        if (!add_profile(conversion, i))
            return false;
    set_clock(conversion);
    return true;
}

static void state_facts(const struct contents *contents, struct load *load)
{
    if (contents->name.count)
        document_state(load->document, "profile_name", buffer_text(&contents->name));
    if (contents->exporter.count)
        document_state(load->document, "exporter", buffer_text(&contents->exporter));
    if (contents->covers.count)
        load->document->covers = functions_keep(load->functions, buffer_text(&contents->covers));
}

static bool convert(struct conversion *conversion)
{
    struct load *load = conversion->load;
    const struct contents *contents = &conversion->contents;
    if (contents->profiles.count == 0)
        return load_fail(load, contents->damaged
                                   ? "the JSON is cut off or malformed before its first profile"
                                   : "the speedscope file has no profiles");
    if (builder_node_count(&contents->stacks) == NODE_LIMIT)
        return load_fail_at(load, WHOLE_FILE, "the file has too many different stacks");
    if (!metric_plan_make(&conversion->plan, contents, load) || !fill_builder(conversion))
        return false;

    tally_warn(&conversion->unnamed, load, "gave only a number to", "call",
               "whose frame is not in the file");
    tally_warn(&conversion->backwards, load, "gave no time to", "event",
               "earlier than the one before");
    state_facts(contents, load);
    load->document->profile = builder_finish(&conversion->builder, load->error);
    return load->document->profile != NULL;
}

static bool read_speedscope(struct load *load)
{
    struct conversion conversion = {.load = load};
    contents_read(&conversion.contents, load);
    const bool converted = convert(&conversion);

    builder_discard(&conversion.builder);
    contents_free(&conversion.contents);
    vec_free(&conversion.plan.roles);
    vec_free(&conversion.place);
    vec_free(&conversion.frame_of);
    vec_free(&conversion.stack_of);
    vec_free(&conversion.frames);
    vec_free(&conversion.label_sets);
    return converted;
}

/* Either of the two large values can fill the whole of `head`. */
static bool detect(struct text head)
{
    const struct text json = json_find_document(head);
    if (json_has_top_key(json, "$schema") && text_find(json, "speedscope.app"))
        return true;
    return (json_has_top_key(json, "shared") && json_has_key(json, "frames")) ||
           (json_has_top_key(json, "profiles") &&
            (json_has_key(json, "samples") || json_has_key(json, "weights") ||
             json_has_key(json, "events")));
}

const struct format speedscope_format = {.name = "speedscope",
                                         .description = "speedscope JSON",
                                         .detect = detect,
                                         .read = read_speedscope,
                                         .write = speedscope_write,
                                         .writes_metric = speedscope_writes_metric,
                                         .writes_samples = true,
                                         .endings = {".speedscope.json"}};

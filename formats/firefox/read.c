/* The Firefox Profiler's files, which samply writes too: from their tables to samples and spans. */
#include "base/progress.h"
#include "formats/firefox/stacks.h"

/* What a thread's weights count. */
enum weight { WEIGHT_SAMPLES, WEIGHT_TIME, WEIGHT_BYTES };

enum { NANOSECONDS_PER_MILLISECOND = 1000000 };

struct conversion {
    struct load *load;
    struct firefox_contents contents;
    struct builder builder;
    struct frame_namer namer;
    struct stack_converter stacks;
    metric_id samples, time, bytes; /* NO_ID for one that the file does not have */
};

static struct thread_tables tables_of(const struct conversion *conversion,
                                      const struct listed_thread *thread)
{
    return (struct thread_tables){&thread->tables,
                                  &conversion->contents.processes.at[thread->process].shared};
}

static size_t sample_count(const struct listed_thread *thread)
{
    return MIN(thread->tables.columns[SAMPLE_STACK].count, NO_ID);
}

static enum weight weight_of(const struct listed_thread *thread)
{
    if (text_is(thread->weight_type, "bytes"))
        return WEIGHT_BYTES;
    return text_is(thread->weight_type, "tracing-ms") ? WEIGHT_TIME : WEIGHT_SAMPLES;
}

/* NO_TIME for a number that is missing or absurd. */
static int64_t nanoseconds_of(double milliseconds)
{
    int64_t nanoseconds = NO_TIME;
    round_to_integer(milliseconds * NANOSECONDS_PER_MILLISECOND, &nanoseconds);
    return nanoseconds;
}

/* 0 if the file does not say. */
static int64_t interval_of(const struct conversion *conversion, const struct listed_thread *thread)
{
    const struct listed_process *processes = conversion->contents.processes.at;
    const struct listed_process *own = &processes[thread->process];
    if (!text_is(own->time_unit, "ms"))
        return 0;

    const int64_t interval =
        nanoseconds_of(isnan(own->interval) ? processes[0].interval : own->interval);
    return MAX(interval, 0);
}

/* Each process of a raw file counts from its own start. */
static int64_t clock_offset(const struct conversion *conversion, const struct listed_thread *thread)
{
    const struct listed_process *processes = conversion->contents.processes.at;
    const int64_t offset =
        nanoseconds_of(processes[thread->process].start_time - processes[0].start_time);
    return offset == NO_TIME ? 0 : offset;
}

static int64_t time_of(double milliseconds, int64_t offset)
{
    const int64_t time = nanoseconds_of(milliseconds);
    return time == NO_TIME ? NO_TIME : saturating_add(time, offset);
}

static metric_id add_metric_if(struct conversion *conversion, bool is_wanted, struct metric metric)
{
    return is_wanted ? builder_add_metric(&conversion->builder, &metric) : NO_ID;
}

/* False if no thread has a sample. */
static bool add_metrics(struct conversion *conversion)
{
    bool has[WEIGHT_BYTES + 1] = {false};
    int64_t interval = 0;
    for (size_t i = 0; i < conversion->contents.threads.count; i++) {
        const struct listed_thread *thread = &conversion->contents.threads.at[i];
        has[weight_of(thread)] |= sample_count(thread) > 0;
        if (sample_count(thread) > 0 && weight_of(thread) == WEIGHT_SAMPLES)
            interval = MAX(interval, interval_of(conversion, thread));
    }

    conversion->samples =
        add_metric_if(conversion, has[WEIGHT_SAMPLES],
                      (struct metric){.name = "samples", .unit = "samples", .per_sample = 1});
    conversion->time = add_metric_if(
        conversion, interval > 0 || has[WEIGHT_TIME],
        (struct metric){
            .name = "time", .unit = "nanoseconds", .nanoseconds = 1, .per_sample = interval});
    conversion->bytes = add_metric_if(conversion, has[WEIGHT_BYTES],
                                      (struct metric){.name = "bytes", .unit = "bytes"});
    return builder_metrics(&conversion->builder)->count > 0;
}

static void add_label(struct conversion *conversion, id_vec *members, struct text key,
                      struct text name, struct text id)
{
    struct buffer value = {0};
    buffer_add(&value, name);
    if (name.length && id.length)
        buffer_add_byte(&value, ' ');
    buffer_add(&value, id);

    if (value.count)
        vec_push(members,
                 labels_add(builder_labels(&conversion->builder), key, buffer_text(&value)));
    vec_free(&value);
}

static label_set labels_of(struct conversion *conversion, const struct listed_thread *thread)
{
    id_vec members = {0};
    add_label(conversion, &members, LABEL_THREAD, thread->name, thread->id);
    add_label(conversion, &members, LABEL_PROCESS, thread->process_name, thread->process_id);

    const label_set set =
        labels_set(builder_labels(&conversion->builder), members.at, members.count);
    vec_free(&members);
    return set;
}

/* A sample with no weight counts once. */
static void weigh(struct conversion *conversion, enum weight kind, double weight, int64_t interval,
                  int64_t *values)
{
    if (isnan(weight))
        weight = 1;

    bool fits = true;
    if (kind == WEIGHT_BYTES)
        fits = round_to_integer(weight, &values[conversion->bytes]);
    else if (kind == WEIGHT_TIME)
        fits = round_to_integer(weight * NANOSECONDS_PER_MILLISECOND, &values[conversion->time]);
    else
        fits = round_to_integer(weight, &values[conversion->samples]) &&
               (interval == 0 ||
                round_to_integer(weight * (double)interval, &values[conversion->time]));

    if (!fits)
        builder_note_overflow(&conversion->builder);
}

/* Threads that have no stack table of their own go on with the one that they share. */
static void choose_stack_table(struct conversion *conversion, struct thread_tables tables)
{
    struct stack_converter *stacks = &conversion->stacks;
    if (stacks->builder &&
        tables_column(stacks->tables, STACK_FRAME) == tables_column(tables, STACK_FRAME))
        return;

    stack_converter_free(stacks);
    stack_converter_start(stacks, tables, &conversion->namer, &conversion->builder);
}

static void add_samples(struct conversion *conversion, const struct listed_thread *thread)
{
    const struct thread_tables tables = tables_of(conversion, thread);
    const size_t count = sample_count(thread);
    const enum weight kind = weight_of(thread);
    const int64_t interval = interval_of(conversion, thread);
    const int64_t offset = clock_offset(conversion, thread);
    const bool has_clock =
        text_is(conversion->contents.processes.at[thread->process].time_unit, "ms");
    const bool has_deltas = tables_column(tables, SAMPLE_TIME_DELTA)->count > 0;

    choose_stack_table(conversion, tables);
    struct sample sample = {.labels = labels_of(conversion, thread)};
    int64_t values[METRIC_LIMIT] = {0};
    double milliseconds = 0;

    for (uint32_t i = 0; i < count && progress_step(i, count); i++) {
        if (has_deltas)
            milliseconds += tables_number(tables, SAMPLE_TIME_DELTA, i);
        else
            milliseconds = tables_number(tables, SAMPLE_TIME, i);

        sample.time = has_clock ? time_of(milliseconds, offset) : NO_TIME;
        sample.stack =
            stack_converter_find(&conversion->stacks, tables_index(tables, SAMPLE_STACK, i));
        weigh(conversion, kind, tables_number(tables, SAMPLE_WEIGHT, i), interval, values);
        builder_add_sample(&conversion->builder, sample, values);
    }
}

/* Its `at` is NULL if the file lacks it. */
static struct text marker_name(const struct conversion *conversion, struct thread_tables tables,
                               uint32_t marker)
{
    const double own = -1 - tables_number(tables, MARKER_OWN_NAME, marker);
    if (own >= 0 && own < (double)conversion->contents.own_names.count)
        return conversion->contents.own_names.at[(size_t)own];

    const struct text listed = tables_string(tables, MARKER_OWN_NAME, marker);
    return listed.at ? listed : tables_string(tables, MARKER_NAME, marker);
}

/* A marker is a whole interval, or one of its two ends. Ends close the latest start of their name.
 */
static void add_markers(struct conversion *conversion, const struct listed_thread *thread,
                        int64_t origin)
{
    enum { INTERVAL = 1, INTERVAL_START, INTERVAL_END };
    const struct thread_tables tables = tables_of(conversion, thread);
    const size_t count = MIN(tables_column(tables, MARKER_PHASE)->count, NO_ID);
    const int64_t offset = saturating_add(clock_offset(conversion, thread), -origin);
    struct map latest = {0};             /* by name: the open start, plus one */
    uint32_t *before = ids_unset(count); /* by start: the same before it opened */

    for (uint32_t marker = 0; marker < count; marker++) {
        const uint32_t phase = tables_index(tables, MARKER_PHASE, marker);
        const uint32_t key = tables_index(tables, MARKER_NAME, marker);
        const uint32_t open = map_intern(&latest, key, 0);
        uint32_t start = marker;

        if (phase == INTERVAL_START) {
            before[marker] = open;
            map_set(&latest, key, marker + 1);
            continue;
        }
        if (phase == INTERVAL_END && open > 0) {
            start = open - 1;
            map_set(&latest, key, before[start]);
        } else if (phase != INTERVAL) {
            continue;
        }

        const struct text name = marker_name(conversion, tables, start);
        const struct time_range range = {
            time_of(tables_number(tables, MARKER_START, start), offset),
            time_of(tables_number(tables, MARKER_END, marker), offset)};
        if (name.at && range.start != NO_TIME && !time_range_is_empty(range))
            tracks_add_span(&conversion->load->document->tracks, name, range);
    }

    free(before);
    map_free(&latest);
}

static void state_facts(struct conversion *conversion)
{
    struct load *load = conversion->load;
    const struct text product = conversion->contents.processes.at[0].product;
    if (product.length)
        document_state(load->document, "program", product);

    struct buffer unnamed = {0};
    for (size_t i = 0; i < conversion->namer.unnamed.texts.count; i++) {
        buffer_add_string(&unnamed, i ? ", " : "");
        buffer_add(&unnamed, conversion->namer.unnamed.texts.at[i]);
    }
    if (unnamed.count)
        document_state(load->document, "no_symbols_in", buffer_text(&unnamed));
    vec_free(&unnamed);

    if (conversion->namer.incomplete)
        load_warn_at(
            load, WHOLE_FILE,
            "some samples refer to stacks, frames or names that the file lacks; frames with "
            "no name are shown as [unknown]");
}

static bool fill_builder(struct conversion *conversion)
{
    const struct firefox_contents *contents = &conversion->contents;
    if (!add_metrics(conversion))
        return load_fail_at(conversion->load, WHOLE_FILE,
                            contents->damaged
                                ? "the JSON is cut off or malformed before the first sample"
                                : "none of the profile's threads has any samples");

    for (size_t i = 0; i < contents->threads.count; i++)
        if (sample_count(&contents->threads.at[i]) > 0)
            add_samples(conversion, &contents->threads.at[i]);

    struct samples *samples = builder_samples(&conversion->builder);
    for (size_t i = 0; samples_have_times(samples) && i < contents->threads.count; i++)
        add_markers(conversion, &contents->threads.at[i], samples->earliest);
    samples_start_at_zero(samples);

    state_facts(conversion);
    return true;
}

static bool read_firefox(struct load *load)
{
    struct conversion conversion = {.load = load, .namer.scripts.functions = load->functions};
    firefox_contents_read(&conversion.contents, load);
    builder_start(&conversion.builder, load->functions, NULL);
    const bool filled = fill_builder(&conversion);

    stack_converter_free(&conversion.stacks);
    frame_namer_free(&conversion.namer);
    firefox_contents_free(&conversion.contents);

    if (filled)
        load->document->profile = builder_finish(&conversion.builder, load->error);
    builder_discard(&conversion.builder);
    return load->document->profile != NULL;
}

/* The list of libraries, or any one table, can fill the whole of `head`. */
static bool detect(struct text head)
{
    const struct text json = json_find_document(head);
    if (json_has_top_key(json, "meta") &&
        (json_has_key(json, "preprocessedProfileVersion") ||
         (json_has_key(json, "interval") && json_has_key(json, "stackwalk"))))
        return true;
    if (json_has_key(json, "breakpadId") &&
        (json_has_top_key(json, "libs") || json_has_top_key(json, "profile")))
        return true;
    if (json_has_key(json, "isOffMainThread") && json_has_top_key(json, "markers"))
        return true;

    return (json_has_key(json, "stackTable") || json_has_key(json, "frameTable")) &&
           (json_has_top_key(json, "threads") || json_has_top_key(json, "shared"));
}

const struct format firefox_format = {
    .name = "firefox", .description = "Firefox profile", .detect = detect, .read = read_firefox};

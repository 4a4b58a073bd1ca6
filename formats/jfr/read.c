/* Java Flight Recorder: the events that have a stack and a cost, a chunk at a time. */
#include "formats/format.h"
#include "formats/jfr/stacks.h"
#include "names/java.h"

#include <inttypes.h>

enum measure { SAMPLES, ALLOC, BLOCKED, PARKED, WAITING, NATIVE, CPU, WALL, TLAB, MEASURE_COUNT };

/* The first three are metrics of every recording, and the others of one that has their events. */
static const struct metric measures[MEASURE_COUNT] = {
    [SAMPLES] = {.name = "samples", .unit = "samples", .per_sample = 1},
    [ALLOC] = {.name = "alloc", .unit = "bytes"},
    [BLOCKED] = {.name = "blocked", .unit = "nanoseconds", .nanoseconds = 1},
    [PARKED] = {.name = "parked", .unit = "nanoseconds", .nanoseconds = 1},
    [WAITING] = {.name = "waiting", .unit = "nanoseconds", .nanoseconds = 1},
    [NATIVE] = {.name = "native_samples", .unit = "samples", .per_sample = 1},
    [CPU] = {.name = "cpu_samples", .unit = "samples", .per_sample = 1},
    [WALL] = {.name = "wall_samples", .unit = "samples", .per_sample = 1},
    [TLAB] = {.name = "tlab_alloc", .unit = "bytes"}};

struct event_kind {
    const char *name;
    enum measure measure;
    const char *cost;  /* the field; with none, an event counts 1 */
    const char *class; /* the field that says what is allocated or waited for */
};

static const struct event_kind event_kinds[] = {
    {"jdk.ExecutionSample", SAMPLES, "", ""},
    {"jdk.ObjectAllocationSample", ALLOC, "weight", "objectClass"},
    {"jdk.JavaMonitorEnter", BLOCKED, "duration", "monitorClass"},
    {"jdk.ThreadPark", PARKED, "duration", "parkedClass"},
    {"jdk.JavaMonitorWait", WAITING, "duration", "monitorClass"},
    {"jdk.NativeMethodSample", NATIVE, "", ""},
    {"jdk.CPUTimeSample", CPU, "", ""},
    {"profiler.WallClockSample", WALL, "samples", ""},
    {"jdk.ObjectAllocationInNewTLAB", TLAB, "tlabSize", "objectClass"},
    {"jdk.ObjectAllocationOutsideTLAB", TLAB, "allocationSize", "objectClass"}};

#define UNREADABLE_STACK (NO_ID - 1)

/* Where one chunk has the fields of a kind of event. */
struct layout {
    const struct event_kind *kind; /* NULL for a type that is not read */
    unsigned time, thread, stack, cost, class;
};

struct reader {
    struct load *load;
    struct builder builder;
    struct jfr_stacks stacks;
    metric_id metric_of[MEASURE_COUNT];
    struct map label_sets; /* by thread and class */
    struct buffer text, part;

    struct jfr_header header;
    struct jfr_chunk chunk;
    uint64_t stackless_events; /* of this chunk */
    size_t chunk_count;
    int64_t elapsed;
};

static int64_t nanoseconds_of(const struct jfr_header *header, int64_t ticks)
{
    enum { BILLION = 1000000000 };
    const int64_t frequency = header->ticks_per_second;
    if (frequency == BILLION)
        return ticks;

    const int64_t whole = saturating_multiply(ticks / frequency, BILLION);
    int64_t rest = 0;
    round_to_integer((double)(ticks % frequency) * BILLION / (double)frequency, &rest);
    return saturating_add(whole, rest);
}

static int64_t time_of(const struct jfr_header *header, uint64_t ticks)
{
    const int64_t since_start = (int64_t)(ticks - (uint64_t)header->start_ticks);
    return MAX(saturating_add(header->start_nanoseconds, nanoseconds_of(header, since_start)), 0);
}

static struct jfr_object object_of(const struct reader *reader, uint32_t type, unsigned field,
                                   const struct jfr_constant *constant)
{
    return (struct jfr_object){jfr_field_at(&reader->chunk.types, type, field)->type,
                               constant->start};
}

static label_id thread_label(struct reader *reader, struct jfr_object thread)
{
    const struct jfr_chunk *chunk = &reader->chunk;
    struct buffer *name = &reader->text;
    name->count = 0;
    jfr_add_text(name, chunk, jfr_member(chunk, thread, "javaName"));
    if (name->count == 0)
        jfr_add_text(name, chunk, jfr_member(chunk, thread, "osName"));
    if (name->count == 0)
        buffer_add_string(name, "<unnamed>");
    return labels_add(builder_labels(&reader->builder), LABEL_THREAD, buffer_text(name));
}

static label_id class_label(struct reader *reader, struct jfr_object class)
{
    reader->text.count = reader->part.count = 0;
    jfr_add_text(&reader->part, &reader->chunk, jfr_member(&reader->chunk, class, "name"));
    java_add_class(&reader->text, buffer_text(&reader->part));
    return labels_add(builder_labels(&reader->builder), TEXT("class"), buffer_text(&reader->text));
}

static label_set labels_of(struct reader *reader, uint32_t type, const struct layout *layout,
                           const struct jfr_value *event)
{
    struct jfr_constant *thread = jfr_constant_in(&reader->chunk, type, event, layout->thread);
    struct jfr_constant *class = jfr_constant_in(&reader->chunk, type, event, layout->class);
    if (thread && thread->thread == NO_ID)
        thread->thread = thread_label(reader, object_of(reader, type, layout->thread, thread));
    if (class && class->class == NO_ID)
        class->class = class_label(reader, object_of(reader, type, layout->class, class));

    label_id members[2] = {NO_ID, NO_ID};
    size_t count = 0;
    if (thread)
        members[count++] = thread->thread;
    if (class)
        members[count++] = class->class;

    const uint64_t key = map_pair(members[0], members[1]);
    label_set set = map_get(&reader->label_sets, key);
    if (set == NO_ID) {
        set = labels_set(builder_labels(&reader->builder), members, count);
        map_set(&reader->label_sets, key, set);
    }
    return set;
}

/* An event whose stack the chunk lacks still counts in the total. */
static stack_id stack_of(struct reader *reader, uint32_t type, const struct layout *layout,
                         const struct jfr_value *event)
{
    struct jfr_constant *trace = jfr_constant_in(&reader->chunk, type, event, layout->stack);
    if (trace && trace->stack == NO_ID) {
        const stack_id stack = jfr_stacks_add(&reader->stacks, &reader->chunk,
                                              object_of(reader, type, layout->stack, trace));
        trace->stack = stack == NO_ID ? UNREADABLE_STACK : stack;
    }
    if (trace && trace->stack != UNREADABLE_STACK)
        return trace->stack;

    reader->stackless_events += event->number[layout->stack] != 0;
    return stack_of_node(TREE_ROOT);
}

static metric_id metric_of(struct reader *reader, enum measure measure)
{
    if (reader->metric_of[measure] == NO_ID)
        reader->metric_of[measure] = builder_add_metric(&reader->builder, &measures[measure]);
    return reader->metric_of[measure];
}

static void add_event(struct reader *reader, uint32_t type, const struct layout *layout,
                      struct bytes record)
{
    struct jfr_value event;
    jfr_take_value(&reader->chunk.types, type, &record, &event);
    int64_t cost = *layout->kind->cost ? (int64_t)event.number[layout->cost] : 1;
    if (record.failed || cost < 0) {
        reader->chunk.is_damaged = true;
        return;
    }

    const enum measure measure = layout->kind->measure;
    if (metric_is_time(&measures[measure]))
        cost = nanoseconds_of(&reader->header, cost);

    int64_t values[MEASURE_COUNT] = {0};
    values[metric_of(reader, measure)] = cost;
    const struct sample sample = {time_of(&reader->header, event.number[layout->time]),
                                  stack_of(reader, type, layout, &event),
                                  labels_of(reader, type, layout, &event)};
    builder_add_sample(&reader->builder, sample, values);
}

/* One for each type, to be freed. */
static struct layout *find_layouts(const struct jfr_types *types)
{
    struct layout *layouts = memory_zeroed(types->all.count, sizeof *layouts);
    for (const struct event_kind *kind = event_kinds; kind < event_kinds + LENGTH(event_kinds);
         kind++) {
        const uint32_t type = jfr_find_type(types, kind->name);
        if (type == NO_ID)
            continue;

        layouts[type] = (struct layout){.kind = kind,
                                        .time = jfr_find_field(types, type, "startTime"),
                                        .thread = jfr_find_field(types, type, "sampledThread"),
                                        .stack = jfr_find_field(types, type, "stackTrace"),
                                        .cost = jfr_find_field(types, type, kind->cost),
                                        .class = jfr_find_field(types, type, kind->class)};
        if (layouts[type].thread == JFR_NO_FIELD)
            layouts[type].thread = jfr_find_field(types, type, "eventThread");
    }
    return layouts;
}

static void state_text(struct reader *reader, const char *key, struct jfr_object event,
                       const char *field)
{
    reader->text.count = 0;
    jfr_add_text(&reader->text, &reader->chunk, jfr_member(&reader->chunk, event, field));
    if (reader->text.count)
        document_state(reader->load->document, key, buffer_text(&reader->text));
}

static void read_events(struct reader *reader)
{
    const struct jfr_types *types = &reader->chunk.types;
    const uint32_t information = jfr_find_type(types, "jdk.JVMInformation");
    const uint32_t data_loss = jfr_find_type(types, "jdk.DataLoss");
    struct layout *layouts = find_layouts(types);
    bool has_lost_data = false;

    struct text records = reader->chunk.records;
    struct bytes record;
    for (uint64_t type_id; jfr_take_record(&records, &type_id, &record);) {
        const uint32_t type = id_table_get(&types->by_id, type_id);
        if (type == NO_ID)
            continue;

        if (layouts[type].kind)
            add_event(reader, type, &layouts[type], record);
        else if (type == information)
            state_text(reader, "command", (struct jfr_object){type, record.at}, "javaArguments");
        has_lost_data |= type == data_loss;
    }

    if (has_lost_data)
        load_warn(reader->load, "the recorder lost events, as its buffers were full; "
                                "-XX:FlightRecorderOptions:memorysize=100m makes them larger");
    free(layouts);
}

/* The bytes of the chunk that starts here, or as many of them as there are. */
static struct text take_chunk(struct input *input, const struct jfr_header *header)
{
    /* Up to Java 13, a chunk's size is only filled in when it is finished. */
    const uint64_t size = header->size > JFR_HEADER_BYTES ? header->size : UINT64_MAX;
    if (size < LINE_LIMIT / 2)
        input_need(input, (size_t)size);
    else
        input_all(input);
    return (struct text){input->at, (size_t)MIN(input_unread(input).length, size)};
}

static void read_chunk(struct reader *reader)
{
    struct load *load = reader->load;
    const struct jfr_header *header = &reader->header;
    const struct text whole = take_chunk(load->input, header);
    const bool is_cut = whole.length != header->size || !header->is_finished;
    const char *fault = is_cut ? "cut off" : "damaged";

    reader->stackless_events = 0;
    if (jfr_chunk_open(&reader->chunk, text_after(whole, JFR_HEADER_BYTES))) {
        read_events(reader);
        reader->chunk_count++;
        reader->elapsed = saturating_add(reader->elapsed, MAX(header->duration_nanoseconds, 0));

        if (reader->stackless_events)
            load_warn(load, "this chunk is %s, and lacks the stacks of %" PRIu64 " events", fault,
                      reader->stackless_events);
        else if (is_cut || reader->chunk.is_damaged)
            load_warn(load, "this chunk is %s, so events may be missing", fault);
    } else {
        load_warn(load, "skipped a chunk that is %s, as its metadata cannot be read", fault);
    }

    jfr_chunk_close(&reader->chunk);
    load->input->at = text_end(whole);
}

static bool read_chunks(struct reader *reader)
{
    struct load *load = reader->load;
    struct jfr_header *header = &reader->header;
    while (input_need(load->input, 1)) {
        input_need(load->input, JFR_HEADER_BYTES);
        const bool has_header = jfr_parse_header(input_unread(load->input), header);
        if (has_header && header->major_version != 1 && header->major_version != 2)
            return load_fail(load,
                             "version %u of the format is not read; Java 8u262 and later "
                             "write version 2",
                             header->major_version);
        if (!has_header || header->ticks_per_second <= 0) {
            load_warn(load, "skipped the rest, which is cut off or damaged");
            break;
        }
        read_chunk(reader);
    }

    return reader->chunk_count > 0 ||
           load_fail_at(load, WHOLE_FILE,
                        "the recording is cut off or damaged before its first metadata");
}

/* Before Java 16, and in async-profiler, allocation is measured by the buffers that it fills. */
static void describe_metrics(const struct reader *reader, struct profile *profile)
{
    struct metrics *metrics = &profile->metrics;
    const metric_id by_buffers = reader->metric_of[TLAB];
    if (by_buffers != NO_ID && profile_total(profile, ALLOC) == 0) {
        metrics->at[by_buffers].name = measures[ALLOC].name;
        profile_remove_metric(profile, ALLOC);
    }

    for (metric_id metric = metrics->count; metric-- > 0;)
        if (profile_total(profile, metric))
            metrics->preferred = metric;

    if (reader->stacks.are_truncated)
        metrics_mark_estimated(metrics, ACCURACY_TOTALS_ESTIMATED,
                               "Deep stacks lack their outermost callers, so totals may be too "
                               "low. -XX:FlightRecorderOptions:stackdepth=1024 keeps more.");
}

static bool read_jfr(struct load *load)
{
    struct reader reader = {.load = load, .stacks.builder = &reader.builder};
    builder_start(&reader.builder, load->functions, NULL);
    for (enum measure measure = SAMPLES; measure < MEASURE_COUNT; measure++)
        reader.metric_of[measure] =
            measure <= BLOCKED ? builder_add_metric(&reader.builder, &measures[measure]) : NO_ID;

    struct document *document = load->document;
    if (read_chunks(&reader)) {
        jfr_stacks_name_nodes(&reader.stacks);
        samples_start_at_zero(builder_samples(&reader.builder));
        document_state_number(document, "elapsed_nanoseconds", reader.elapsed);
        document->profile = builder_finish(&reader.builder, load->error);
    }
    if (document->profile)
        describe_metrics(&reader, document->profile);

    builder_discard(&reader.builder);
    jfr_stacks_free(&reader.stacks);
    map_free(&reader.label_sets);
    vec_free(&reader.text);
    vec_free(&reader.part);
    return document->profile != NULL;
}

static bool detect(struct text head)
{
    return text_has_prefix(head, TEXT("FLR\0"));
}

const struct format jfr_format = {
    .name = "jfr", .description = "Java flight recording", .detect = detect, .read = read_jfr};

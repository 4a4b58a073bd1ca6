#include "formats/ghc/eventlog/ticks.h"

#include "formats/ghc/eventlog/capabilities.h"

enum { TIME_METRIC = 0 };

void ticks_start(struct ticks *ticks, struct functions *functions)
{
    static const struct metric time = {.name = "time", .unit = "ticks", .per_sample = 1};
    builder_start(&ticks->builder, functions, NULL);
    builder_add_metric(&ticks->builder, &time);
}

static void set_interval(struct ticks *ticks, int64_t nanoseconds, struct document *document)
{
    builder_metrics(&ticks->builder)->at[TIME_METRIC].nanoseconds = nanoseconds;
    document_state_number(document, "tick_nanoseconds", nanoseconds);
}

void ticks_read_interval(struct ticks *ticks, struct bytes *payload, struct document *document)
{
    const int64_t nanoseconds = event_take_amount(payload);
    if (payload->failed)
        return;

    ticks->requested = true;
    set_interval(ticks, nanoseconds, document);
}

static label_id add_capability_label(struct labels *labels, uint32_t capability)
{
    struct buffer digits = {0};
    const struct label label = capability_label(&digits, capability);
    const label_id id = labels_add(labels, label.key, label.value);
    vec_free(&digits);
    return id;
}

static label_set set_of_capability(struct ticks *ticks, uint32_t capability)
{
    label_set set = id_table_get(&ticks->sets, capability);
    if (set != NO_ID)
        return set;

    struct labels *labels = builder_labels(&ticks->builder);
    const label_id label = add_capability_label(labels, capability);
    set = labels_set(labels, &label, 1);
    id_table_set(&ticks->sets, capability, set);

    vec_extend(&ticks->capabilities, (size_t)set + 1);
    ticks->capabilities.at[set] = capability;
    ticks->capability_count++;
    return set;
}

static node_id find_cut_stack(struct builder *builder, struct text ids,
                              struct cost_centres *centres)
{
    metrics_mark_estimated(builder_metrics(builder), ACCURACY_TOTALS_ESTIMATED,
                           STACKS_CUT_BY_EVENTLOG " +RTS -pj keeps whole stacks.");

    struct logged_stack stack;
    cost_centres_resolve(centres, ids, &stack);
    return builder_stack(builder, stack.frames, stack.depth);
}

/* A sample mostly begins as the one before did, and only the rest of it is looked up. A log of
 * 590,000 samples loads in 102 ms, against 136 ms with builder_stack() for each. */
static node_id find_stack(struct ticks *ticks, struct text ids, struct cost_centres *centres)
{
    if (logged_ids_are_cut(ids))
        return find_cut_stack(&ticks->builder, ids, centres);

    struct last_stack *last = &ticks->last;
    const size_t depth = logged_id_count(ids), most_shared = MIN(depth, last->depth);
    size_t level = 0;
    while (level < most_shared && last->id[level] == logged_id(ids, level))
        level++;

    node_id node =
        level ? last->node[level - 1] : builder_child(&ticks->builder, TREE_ROOT, centres->main);
    for (; level < depth; level++) {
        last->id[level] = logged_id(ids, level);
        node = builder_child(&ticks->builder, node, cost_centres_find(centres, last->id[level]));
        last->node[level] = node;
    }
    last->depth = depth;
    return node;
}

void ticks_read_sample(struct ticks *ticks, struct event *event, struct cost_centres *centres)
{
    struct builder *builder = &ticks->builder;
    struct bytes *payload = &event->payload;
    const uint32_t capability = (uint32_t)bytes_big_endian(payload, 4);
    const uint64_t tick = bytes_big_endian(payload, 8);
    const struct text ids = take_logged_ids(payload);
    if (payload->failed)
        return;

    if (!ticks->requested)
        tick_meter_add(&ticks->meter, tick, event->nanoseconds);

    const node_id node = find_stack(ticks, ids, centres);
    const struct sample sample = {event->nanoseconds, stack_of_node(node),
                                  set_of_capability(ticks, capability)};
    const int64_t one_tick = 1;
    builder_add_sample(builder, sample, &one_tick);
}

/* Follows one capability's threads through time. */
struct thread_finder {
    struct thread_cursor next; /* the first change that has not happened yet */
    bool has_next;
    uint32_t running; /* or NO_ID */
};

static struct thread_finder start_finder(const struct runtime *runtime, uint32_t capability)
{
    struct thread_finder finder = {.running = NO_ID};
    if (capability < runtime->thread_logs.count) {
        finder.next.log = &runtime->thread_logs.at[capability];
        finder.has_next = thread_cursor_advance(&finder.next);
    }
    return finder;
}

/* Each capability's ticks are logged in order of time, so the finder only goes forwards. */
static uint32_t thread_running_at(struct thread_finder *finder, int64_t time)
{
    while (finder->has_next && finder->next.time <= time) {
        if (finder->next.change == THREAD_RUNNING)
            finder->running = finder->next.thread;
        else if (thread_change_is_stop(finder->next.change))
            finder->running = NO_ID;
        finder->has_next = thread_cursor_advance(&finder->next);
    }
    return finder->running;
}

static label_set set_of_thread(struct labels *labels, const struct runtime *runtime,
                               uint32_t capability, uint32_t thread)
{
    struct buffer name = {0};
    runtime_add_thread_name(&name, runtime, thread);
    const label_id members[] = {add_capability_label(labels, capability),
                                labels_add(labels, LABEL_THREAD, buffer_text(&name))};
    vec_free(&name);
    return labels_set(labels, members, LENGTH(members));
}

/* The ticks and the scheduler's events are in different buffers, which are written at different
 * times, so they can be matched only once both are read. */
static void label_with_threads(struct ticks *ticks, const struct runtime *runtime)
{
    struct samples *samples = builder_samples(&ticks->builder);
    struct labels *labels = builder_labels(&ticks->builder);
    struct thread_finder *finders = memory_alloc(ticks->capabilities.count, sizeof *finders);
    for (label_set set = 0; set < ticks->capabilities.count; set++)
        finders[set] = start_finder(runtime, ticks->capabilities.at[set]);

    struct map sets = {0}; /* by capability and thread */
    for (size_t i = 0; i < samples->count; i++) {
        const label_set plain = samples->labels[i];
        const uint32_t thread = thread_running_at(&finders[plain], column_at(&samples->time, i));
        if (thread == NO_ID)
            continue;

        const uint32_t capability = ticks->capabilities.at[plain];
        label_set set = map_get(&sets, map_pair(capability, thread));
        if (set == NO_ID) {
            set = set_of_thread(labels, runtime, capability, thread);
            map_set(&sets, map_pair(capability, thread), set);
        }
        samples->labels[i] = set;
    }

    map_free(&sets);
    free(finders);
}

static void state_measured_interval(struct ticks *ticks, struct document *document)
{
    const int64_t nanoseconds = tick_meter_interval(&ticks->meter);
    if (nanoseconds == 0)
        return;

    set_interval(ticks, nanoseconds, document);
    document_state(document, "tick_source", TEXT("measured between the samples"));
}

bool ticks_finish(struct ticks *ticks, const struct runtime *runtime, struct load *load)
{
    struct document *document = load->document;
    if (!ticks->requested)
        state_measured_interval(ticks, document);
    if (runtime->has_scheduler)
        label_with_threads(ticks, runtime);

    document_state_number(document, "processors", (int64_t)ticks->capability_count);
    document->covers = WITH_BUILTINS;
    document->profile = builder_finish(&ticks->builder, load->error);
    return document->profile != NULL;
}

void ticks_free(struct ticks *ticks)
{
    builder_discard(&ticks->builder);
    id_table_free(&ticks->sets);
    vec_free(&ticks->capabilities);
}

#include "formats/trace/lister.h"

#include "formats/scan/scan.h"

void lister_start(struct lister *lister, struct trace *trace, struct load *load)
{
    *trace = (struct trace){.end = -INT64_MAX};
    *lister = (struct lister){.load = load, .trace = trace, .last_thread = NO_ID};
}

static void note_unusable(struct lister *lister, const struct event *event)
{
    tally_add(&lister->unusable, AT_BYTE(event->end));
}

uint32_t trace_thread(struct trace *trace, trace_id process, trace_id id)
{
    const trace_id key[] = {process, id};
    const uint32_t index =
        interner_add(&trace->thread_keys, (struct text){(const char *)key, sizeof key});
    if (index == trace->threads.count)
        vec_push(&trace->threads,
                 (struct trace_thread){.process = process, .id = id, .samples.end = UNSTATED});
    return index;
}

static inline struct trace_thread *thread_of(struct lister *lister, const struct event *event)
{
    struct trace *trace = lister->trace;
    const uint32_t last = lister->last_thread;
    if (last == NO_ID || trace->threads.at[last].id != event->thread ||
        trace->threads.at[last].process != event->process)
        lister->last_thread = trace_thread(trace, event->process, event->thread);
    return &trace->threads.at[lister->last_thread];
}

static struct text string_at(const struct lister *lister, uint32_t string)
{
    return string == NO_ID ? TEXT("") : lister->trace->strings.texts.at[string];
}

static function_id find_function(struct lister *lister, const struct event *event)
{
    const uint64_t key = map_pair(event->name, event->category);
    function_id id = map_get(&lister->functions, key);
    if (id != NO_ID)
        return id;

    struct function function = {.symbol = string_at(lister, event->name)};
    if (event->name == NO_ID)
        function.symbol = TEXT("(unnamed)");
    if (event->category != event->name)
        function.module = string_at(lister, event->category);

    id = functions_add(lister->load->functions, &function);
    map_set(&lister->functions, key, id);
    return id;
}

static enum detail_kind detail_kind_of(struct text name)
{
    if (text_is(name, "Source"))
        return DETAIL_HEADER;
    return text_starts(name, "Instantiate") ? DETAIL_TEMPLATE : DETAIL_PLAIN;
}

/* Valid until the next call. */
static inline struct string_facts *facts_of(struct lister *lister, uint32_t string)
{
    const size_t index = (uint32_t)(string + 1); /* NO_ID wraps round to 0 */
    if (index >= lister->strings.count)
        vec_extend(&lister->strings, index + 1);
    return &lister->strings.at[index];
}

static inline const struct string_facts *name_of(struct lister *lister, const struct event *event)
{
    struct string_facts *facts = facts_of(lister, event->name);
    if (!facts->is_name || facts->category != event->category) {
        facts->is_name = true;
        facts->detail_kind = detail_kind_of(string_at(lister, event->name));
        facts->category = event->category;
        facts->function = find_function(lister, event);
    }
    return facts;
}

static function_id function_of(struct lister *lister, const struct event *event)
{
    return name_of(lister, event)->function;
}

/* LLVM says "[module]" of each pass that works on the whole file. */
static function_id find_detail(struct lister *lister, struct text detail, enum detail_kind kind)
{
    if (detail.length == 0 || text_is(detail, "[module]"))
        return NO_ID;

    struct function function = {.symbol = detail};
    if (kind == DETAIL_HEADER)
        function = (struct function){
            .symbol = path_base_name(detail), .module = TEXT("header"), .location = detail};
    else if (kind == DETAIL_TEMPLATE)
        function.module = TEXT("template");
    return functions_add(lister->load->functions, &function);
}

static inline function_id detail_of(struct lister *lister, uint32_t detail, enum detail_kind kind)
{
    struct string_facts *facts = facts_of(lister, detail);
    if (!facts->is_detail || facts->last_kind != kind) {
        facts->is_detail = true;
        facts->last_kind = kind;
        facts->detail_function = find_detail(lister, string_at(lister, detail), kind);
    }
    return facts->detail_function;
}

static inline uint32_t add_slice(struct lister *lister, const struct event *event, int64_t end)
{
    const struct string_facts *name = name_of(lister, event);
    const function_id function = name->function;
    const function_id detail = detail_of(lister, event->detail, name->detail_kind);

    struct trace_thread *thread = thread_of(lister, event);
    return (uint32_t)vec_push(&thread->slices,
                              (struct slice){{event->time, end}, function, detail});
}

static void add_whole(struct lister *lister, const struct event *event)
{
    if (event->is_summary && text_starts(string_at(lister, event->name), "Total "))
        return;

    const int64_t end = saturating_add(event->time, event->duration);
    add_slice(lister, event, end);
    lister->trace->end = MAX(lister->trace->end, end);
}

static void add_edge(struct lister *lister, const struct event *event)
{
    struct edge edge = {.time = event->time, .function = NO_ID, .is_end = event->phase == 'E'};
    if (event->name != NO_ID)
        edge.function = function_of(lister, event);
    if (!edge.is_end)
        edge.partner = add_slice(lister, event, INT64_MAX);

    struct trace_thread *thread = thread_of(lister, event);
    vec_push(&thread->edges, edge);
    lister->trace->end = MAX(lister->trace->end, event->time);
}

/* From version 19 clang writes each header as an asynchronous pair, the end right after the
 * beginning, although it is a part of its thread's work like any other. */
static void add_header_edge(struct lister *lister, const struct event *event)
{
    if (event->phase == 'b') {
        add_slice(lister, event, event->time);
        return;
    }

    struct trace_thread *thread = thread_of(lister, event);
    struct slice *begun = thread->slices.count ? vec_last(&thread->slices) : NULL;
    if (begun && begun->function == function_of(lister, event) && begun->range.start <= event->time)
        begun->range.end = event->time;
    lister->trace->end = MAX(lister->trace->end, event->time);
}

static uint32_t number_in(struct map *map, uint64_t key)
{
    return map_intern(map, key, (uint32_t)map->count);
}

static uint32_t async_key_of(struct lister *lister, const struct event *event, function_id function)
{
    const trace_id process = event->id_is_global ? NO_THREAD : event->process;
    const uint32_t process_number = number_in(&lister->processes, (uint64_t)process);
    const uint32_t scope = number_in(&lister->scopes, map_pair(function, process_number));

    /* This makes the hexadecimal ids small, which suits the table. */
    const uint64_t id = (uint64_t)event->id - (uint64_t)FIRST_HEX_ID;
    if (id_table_get(&lister->ids, id) == NO_ID)
        id_table_set(&lister->ids, id, lister->id_count++);
    return number_in(&lister->async_keys, map_pair(scope, id_table_get(&lister->ids, id)));
}

static void add_async_edge(struct lister *lister, const struct event *event)
{
    if (event->category == event->name && name_of(lister, event)->detail_kind == DETAIL_HEADER) {
        add_header_edge(lister, event);
        return;
    }

    const function_id function = function_of(lister, event);
    const struct edge edge = {.time = event->time,
                              .function = function,
                              .partner = async_key_of(lister, event, function),
                              .is_end = event->phase == 'e' || event->phase == 'F'};
    vec_push(&lister->trace->async_edges, edge);
}

/* A profile's chunks come from a thread of their own. The event that starts it is on the thread
 * that was sampled. */
static void add_chunk(struct lister *lister, const struct event *event, bool starts_profile)
{
    struct trace *trace = lister->trace;
    const trace_id key[] = {event->process, event->id,
                            event->phase == 'P' ? NO_THREAD : event->thread};
    const uint32_t index =
        interner_add(&trace->profile_keys, (struct text){(const char *)key, sizeof key});
    const bool is_new = index == trace->profiles.count;
    vec_extend(&trace->profiles, (size_t)index + 1);

    struct trace_profile *profile = &trace->profiles.at[index];
    if (is_new || starts_profile)
        profile->thread = trace_thread(trace, event->process, event->thread);
    v8_recording_append(&profile->recording, &lister->chunk);

    if (is_new)
        profile->first_time = event->time;
}

/* Before 2018 Chrome wrote each profile whole, in an instant event. */
static void add_whole_profile(struct lister *lister, struct event event)
{
    event.id = (int64_t)lister->trace->profiles.count;
    add_chunk(lister, &event, true);
}

static void add_metadata(struct lister *lister, const struct event *event)
{
    const struct text kind = string_at(lister, event->name);
    const bool names_process = text_is(kind, "process_name");
    if (event->given_name == NO_ID || !(names_process || text_is(kind, "thread_name")))
        return;

    struct trace *trace = lister->trace;
    const uint32_t thread =
        trace_thread(trace, event->process, names_process ? NO_THREAD : event->thread);
    trace->threads.at[thread].name = string_at(lister, event->given_name);
}

static void add_timed_event(struct lister *lister, const struct event *event)
{
    if (!event->has_time || (event->phase == 'X' && event->duration < 0))
        note_unusable(lister, event);
    else if (event->phase == 'X')
        add_whole(lister, event);
    else if (event->phase == 'B' || event->phase == 'E')
        add_edge(lister, event);
    else
        add_async_edge(lister, event);
}

void lister_add_event(struct lister *lister, const struct event *event)
{
    switch (event->phase) {
    case 'X':
    case 'B':
    case 'E':
    case 'b':
    case 'e':
    case 'S':
    case 'F':
        add_timed_event(lister, event);
        break;
    case 'M':
        add_metadata(lister, event);
        break;
    case 'P':
        if (event->has_data)
            add_chunk(lister, event, text_is(string_at(lister, event->name), "Profile"));
        break;
    default:
        if (lister->chunk.nodes.count)
            add_whole_profile(lister, *event);
    }

    if (event->has_profile_data)
        v8_recording_free(&lister->chunk);
}

void lister_add_stack_frame(struct lister *lister, const struct event *frame,
                            const trace_id *parent)
{
    struct v8_recording *frames = &lister->trace->stack_frames;
    const struct recorded_node node = {
        .id = frame->id, .function = function_of(lister, frame), .parent = NO_ID};

    const uint32_t index = (uint32_t)vec_push(&frames->nodes, node);
    if (parent)
        vec_push(&frames->links, (struct link){*parent, index, true});
}

void lister_add_sample(struct lister *lister, const struct event *sample)
{
    if (!sample->has_time) {
        note_unusable(lister, sample);
        return;
    }

    struct v8_samples *samples = &thread_of(lister, sample)->samples;
    vec_push(&samples->nodes, sample->id);
    vec_push(&samples->times, sample->time);
}

void lister_finish(struct lister *lister)
{
    tally_warn(&lister->unusable, lister->load, "skipped", "event",
               "with no time or a negative length");

    v8_recording_free(&lister->chunk);
    vec_free(&lister->strings);
    map_free(&lister->functions);
    map_free(&lister->processes);
    id_table_free(&lister->ids);
    map_free(&lister->scopes);
    map_free(&lister->async_keys);
}

void trace_free(struct trace *trace)
{
    for (size_t i = 0; i < trace->threads.count; i++) {
        struct trace_thread *thread = &trace->threads.at[i];
        vec_free(&thread->slices);
        vec_free(&thread->edges);
        vec_free(&thread->samples.nodes);
        vec_free(&thread->samples.times);
    }
    for (size_t i = 0; i < trace->profiles.count; i++)
        v8_recording_free(&trace->profiles.at[i].recording);

    interner_free(&trace->strings);
    interner_free(&trace->thread_keys);
    vec_free(&trace->threads);
    interner_free(&trace->profile_keys);
    vec_free(&trace->profiles);
    v8_recording_free(&trace->stack_frames);
    vec_free(&trace->async_edges);
}

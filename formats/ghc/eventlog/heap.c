#include "formats/ghc/eventlog/heap.h"

static void read_settings(struct logged_heap *logged, struct bytes *payload)
{
    bytes_take(payload, 1 + 8); /* the profile's number and its period */
    const uint64_t breakdown = bytes_big_endian(payload, 4);
    logged->breakdown = breakdown < BREAKDOWN_COUNT ? (enum breakdown)breakdown : BY_UNKNOWN;
    logged->requested = true;
}

/* Before GHC 8.10 only the next census ends one. Biographical censuses are all written at exit,
 * each with the time at which it was taken. */
static void begin_census(struct logged_heap *logged, struct event *event)
{
    uint64_t nanoseconds = (uint64_t)event->nanoseconds;
    if (event->type == EVENT_BIOGRAPHICAL_CENSUS) {
        bytes_take(&event->payload, 8); /* the era */
        nanoseconds = bytes_big_endian(&event->payload, 8);
    }
    censuses_end(&logged->censuses);
    censuses_begin(&logged->censuses, (int64_t)MIN(nanoseconds, INT64_MAX));
    logged->census_offset = event->offset;
}

/* After a gap, the bands of a census whose beginning was lost are passed over. */
static void read_band(struct logged_heap *logged, struct event *event)
{
    struct bytes *payload = &event->payload;
    bytes_take(payload, 1); /* the profile's number */
    const uint64_t bytes = bytes_big_endian(payload, 8);
    const struct text key =
        event->type == EVENT_BAND_BY_STACK ? take_logged_ids(payload) : bytes_string(payload);
    if (bytes > INT64_MAX)
        bytes_fail(payload);
    if (payload->failed || !logged->censuses.open)
        return;
    logged->scratch.count = 0;
    buffer_add_byte(&logged->scratch, (char)event->type);
    buffer_add(&logged->scratch, key);
    censuses_add(&logged->censuses, buffer_text(&logged->scratch), (int64_t)bytes);
}

static void read_info_table(struct logged_heap *logged, struct bytes *payload)
{
    const uint64_t address = bytes_big_endian(payload, 8);
    const struct text strings = bytes_take(payload, bytes_left(payload));
    if (payload->failed)
        return;
    const size_t index = vec_push(&logged->info_tables, arena_keep(&logged->arena, strings));
    map_set(&logged->info_table_at, address, (uint32_t)index);
}

static void drop_unfinished(struct logged_heap *logged)
{
    if (logged->censuses.open)
        tally_add(&logged->unfinished, AT_BYTE(logged->census_offset));
    censuses_drop(&logged->censuses);
}

void logged_heap_read(struct logged_heap *logged, struct event *event)
{
    switch (event->type) {
    case EVENT_HEAP_PROFILE:
        read_settings(logged, &event->payload);
        break;
    case EVENT_CENSUS:
    case EVENT_BIOGRAPHICAL_CENSUS:
        begin_census(logged, event);
        break;
    case EVENT_BAND_BY_STACK:
    case EVENT_BAND_BY_NAME:
        read_band(logged, event);
        break;
    case EVENT_CENSUS_END:
        censuses_end(&logged->censuses);
        break;
    case EVENT_INFO_TABLE:
        read_info_table(logged, &event->payload);
        break;
    case EVENT_GAP:
        drop_unfinished(logged);
        break;
    default:
        break;
    }
}

/* Named as in a .hp file: innermost first, with a module only for a CAF, and MAIN only if alone. */
static void add_stack_band(struct logged_heap *logged, struct cost_centres *centres,
                           struct text ids)
{
    struct logged_stack stack;
    cost_centres_resolve(centres, ids, &stack);
    if (stack.is_cut)
        logged->censuses.heap->estimate = STACKS_CUT_BY_EVENTLOG;
    struct buffer *name = &logged->scratch;
    name->count = 0;
    for (size_t level = stack.depth - 1; level > 0; level--) {
        const function_id frame = stack.frames[level];
        const struct text label = function_label(centres->functions, frame);
        buffer_add(name, text_is(label, "CAF") ? function_name(centres->functions, frame) : label);
        buffer_add_string(name, level > 1 ? "/" : "");
    }
    heap_add_band(logged->censuses.heap, stack.depth > 1 ? buffer_text(name) : TEXT("MAIN"),
                  stack.frames, stack.depth);
}

/* The strings of the info table whose address is `label`, which ends in a NUL; or NULL. */
static const struct text *find_info_table(const struct logged_heap *logged, struct text label)
{
    if (!text_starts(label, "0x"))
        return NULL;
    const uint32_t index = map_get(&logged->info_table_at, strtoull(label.at, NULL, 16));
    return index == NO_ID ? NULL : &logged->info_tables.at[index];
}

/* The function is the binding that the closure comes from; the band adds which closure it is. */
static void add_info_table_band(struct logged_heap *logged, struct functions *functions,
                                struct bytes strings)
{
    const struct text table = bytes_string(&strings);
    bytes_string(&strings); /* the number of the closure type */
    const struct text type = bytes_string(&strings);
    const struct text label = bytes_string(&strings);
    const struct text module = bytes_string(&strings);
    const struct text span = bytes_string(&strings);
    const function_id frame =
        functions_add_cost_centre(functions, label.length ? label : table, module, span);
    struct buffer *name = &logged->scratch;
    name->count = 0;
    buffer_add(name, function_name(functions, frame));
    if (label.length)
        buffer_printf(name, " (%.*s)", TEXT_ARG(table));
    if (type.length)
        buffer_printf(name, " :: %.*s", TEXT_ARG(type));
    heap_add_band(logged->censuses.heap, buffer_text(name), &frame, 1);
}

static void add_band(struct logged_heap *logged, struct cost_centres *centres, struct text key)
{
    const struct text rest = text_after(key, 1);
    if (*key.at == (char)EVENT_BAND_BY_STACK) {
        add_stack_band(logged, centres, rest);
        return;
    }
    const struct text *info_table = find_info_table(logged, rest);
    if (info_table)
        add_info_table_band(logged, centres->functions, bytes_of(*info_table));
    else
        censuses_name_band(&logged->censuses, centres->functions, rest, logged->breakdown);
}

bool logged_heap_finish(struct logged_heap *logged, struct cost_centres *centres, struct load *load)
{
    struct censuses *censuses = &logged->censuses;
    censuses_end(censuses);
    tally_warn(&logged->unfinished, load, "left out", "heap sample", "that may be incomplete");
    if (censuses->sample_count == 0 && !censuses->overflowed)
        return true;
    for (band_id band = 0; band < censuses->band_count; band++)
        add_band(logged, centres, censuses->keys.texts.at[band]);
    return censuses_finish(censuses, logged->breakdown, load);
}

void logged_heap_free(struct logged_heap *logged)
{
    censuses_free(&logged->censuses);
    vec_free(&logged->info_tables);
    map_free(&logged->info_table_at);
    arena_free(&logged->arena);
    vec_free(&logged->scratch);
}

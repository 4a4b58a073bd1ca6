#include "formats/ghc/eventlog/heap.h"

#include "formats/ghc/heap/labels.h"

static const char many_is_missing[] =
    "GHC leaves the band MANY out of an eventlog, so the total is too low by what has more "
    "retainers than +RTS -R allows. The .hp file of the same run has it.";

static void read_settings(struct logged_heap *logged, struct bytes *payload)
{
    bytes_take(payload, 1 + 8); /* the profile's number and its period */
    const uint64_t breakdown = bytes_big_endian(payload, 4);
    logged->breakdown = breakdown < BREAKDOWN_COUNT ? (enum breakdown)breakdown : BY_UNKNOWN;
    logged->requested = true;

    /* One string for each kind of selector, in the order of these letters of their flags. */
    for (const char *letter = "mdycCrb"; *letter; letter++) {
        const struct text selector = bytes_string(payload);
        if (selector.length == 0)
            continue;

        if (logged->selectors.count)
            buffer_add_byte(&logged->selectors, ' ');
        buffer_printf(&logged->selectors, "-h%c%.*s", *letter, TEXT_ARG(selector));
        logged->selects_by_biography |= *letter == 'b';
    }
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

/* The function is the binding that the closure comes from; the band adds which closure it is. */
static void add_info_table_band(struct logged_heap *logged, struct functions *functions,
                                const struct info_table *table)
{
    const struct text label = table->label.length ? table->label : table->name;
    const function_id frame =
        functions_add_cost_centre(functions, label, table->module, table->span);

    struct buffer *name = &logged->scratch;
    name->count = 0;
    buffer_add(name, function_name(functions, frame));
    if (table->label.length)
        buffer_printf(name, " (%.*s)", TEXT_ARG(table->name));
    if (table->type.length)
        buffer_printf(name, " :: %.*s", TEXT_ARG(table->type));

    struct heap *heap = logged->censuses.heap;
    const band_id band = heap_add_band(heap, buffer_text(name), &frame, 1);
    heap->bands.at[band].closure_type = table->closure_type;
}

static void add_band(struct logged_heap *logged, struct cost_centres *centres,
                     const struct info_tables *tables, struct text key)
{
    const struct text rest = text_after(key, 1);
    uint64_t address;
    struct info_table table;

    if (*key.at == (char)EVENT_BAND_BY_STACK)
        add_stack_band(logged, centres, rest);
    else if (label_to_address(rest, &address) && info_tables_find(tables, address, &table))
        add_info_table_band(logged, centres->functions, &table);
    else
        censuses_name_band(&logged->censuses, centres->functions, rest, logged->breakdown);
}

/* For a log that was restarted, which lacks the event that states the breakdown. */
static enum breakdown infer_breakdown(const struct censuses *censuses,
                                      const struct document *document)
{
    const struct text *keys = censuses->keys.texts.at;
    if (*keys[0].at == (char)EVENT_BAND_BY_STACK)
        return BY_STACK;

    struct text *labels = memory_alloc(censuses->band_count, sizeof *labels);
    for (band_id band = 0; band < censuses->band_count; band++)
        labels[band] = text_after(keys[band], 1);

    const enum breakdown breakdown = breakdown_of_run(document, labels, censuses->band_count);
    free(labels);
    return breakdown;
}

static bool has_band(const struct heap *heap, const char *name)
{
    for (band_id band = 0; band < heap->bands.count; band++)
        if (text_is(heap->bands.at[band].name, name))
            return true;
    return false;
}

/* Whether a closure was in a phase of its life is known only at exit, so that is when such
 * censuses are written, and the log has no other time for them. They were taken at a fixed
 * interval. */
static void spread_censuses(struct heap *heap, struct document *document)
{
    const int64_t step = vec_last(&heap->censuses)->nanoseconds / (int64_t)heap->censuses.count;
    for (size_t i = 0; i < heap->censuses.count; i++)
        heap->censuses.at[i].nanoseconds = step * (int64_t)(i + 1);

    document_state(document, "census_times", TEXT("evenly spaced; GHC does not log them"));
}

bool logged_heap_finish(struct logged_heap *logged, struct cost_centres *centres,
                        const struct info_tables *tables, struct load *load)
{
    struct censuses *censuses = &logged->censuses;
    struct heap *heap = censuses->heap;
    censuses_end(censuses);
    tally_warn(&logged->unfinished, load, "left out", "heap sample", "that may be incomplete");
    if (censuses->sample_count == 0 && !censuses->overflowed)
        return true;

    if (!logged->requested)
        logged->breakdown = infer_breakdown(censuses, load->document);
    for (band_id band = 0; band < censuses->band_count; band++)
        add_band(logged, centres, tables, censuses->keys.texts.at[band]);
    if (!censuses_finish(censuses, logged->breakdown, load))
        return false;

    if (logged->breakdown == BY_RETAINER && !has_band(heap, "MANY")) {
        heap->estimate = many_is_missing;
        heap->lacks_a_band = true;
    }
    if (logged->selects_by_biography && logged->breakdown != BY_BIOGRAPHY)
        spread_censuses(heap, load->document);
    return true;
}

void logged_heap_free(struct logged_heap *logged)
{
    censuses_free(&logged->censuses);
    vec_free(&logged->selectors);
    vec_free(&logged->scratch);
}

/* The bands of a heap profile at one census. */
#include "base/sort.h"
#include "query/compare/change.h"
#include "query/runtime/advice.h"
#include "query/tables/kinds.h"
#include "units/amount.h"

enum {
    NAME,
    TEXT_SHARE,
    BEFORE,
    LIVE,
    SCREEN_SHARE,
    CHANGE,
    RATIO,
    AT_PEAK,
    MOST,
    BASE_LIVE,
    GROWTH,
    CLOSURE_TYPE,
    RETAINERS,
    TOTAL,
    COLUMN_COUNT
};

static int64_t total_at(const struct heap *heap, size_t census)
{
    return census < heap->censuses.count ? heap->censuses.at[census].total : 0;
}

static bool is_compared(const struct table_request *request)
{
    return request->base_census < request->document->heap.censuses.count;
}

static bool has_closure_types(const struct heap *heap)
{
    for (band_id id = 0; id < heap->bands.count; id++)
        if (heap->bands.at[id].closure_type.length)
            return true;
    return false;
}

static bool has_retainers(const struct heap *heap)
{
    for (band_id id = 0; id < heap->bands.count; id++)
        if (heap->bands.at[id].retainers.length)
            return true;
    return false;
}

static void set_columns(struct table *table, const struct table_request *request)
{
    const struct heap *heap = &request->document->heap;
    const bool compared = is_compared(request);
    const unsigned if_compared = compared ? EVERYWHERE : 0;
    const unsigned unless_compared = compared ? 0 : EVERYWHERE;
    const int64_t live = total_at(heap, request->census);
    const int64_t peak = total_at(heap, heap->peak);
    const struct metric *bytes = &heap_metric;

    char *note = string_printf(", by %s", heap->breakdown);
    const char *kept_note = arena_keep(&table->arena, text_of(note)).at;
    free(note);

    const struct table_column columns[COLUMN_COUNT] = {
        [NAME] = {"name", "Band", .note = kept_note, .type = COLUMN_NAME},
        [TEXT_SHARE] = {NULL, "", .type = COLUMN_SHARE, .whole = live,
                        .hidden = ON_SCREEN | if_compared},
        [BEFORE] = {NULL, "Before", .metric = bytes, .hidden = ON_SCREEN | unless_compared},
        [LIVE] = {"live", compared ? "After" : "Live", "Live", .metric = bytes},
        [SCREEN_SHARE] = {NULL, "%", .type = COLUMN_SHARE, .whole = live,
                          .hidden = IN_TEXT | if_compared},
        [CHANGE] = {"change", "Change", .type = COLUMN_CHANGE, .metric = bytes, .base = BEFORE,
                    .hidden = unless_compared},
        [RATIO] = {NULL, "Ratio", .type = COLUMN_RATIO, .base = BEFORE, .hidden = unless_compared},
        [AT_PEAK] = {"at_peak", "At peak", .metric = bytes, .spare = 1},
        [MOST] = {"max", "Max", .metric = bytes, .whole = peak},
        [BASE_LIVE] = {"base_live", .metric = bytes, .hidden = unless_compared},
        [GROWTH] = {"growth", "Growth", .metric = bytes,
                    .hidden = if_compared & (IN_TEXT | ON_SCREEN)},
        [CLOSURE_TYPE] = {"closure_type", "Closure", .type = COLUMN_TEXT,
                          .hidden = has_closure_types(heap) ? 0 : EVERYWHERE},
        [RETAINERS] = {"retainers", .type = COLUMN_TEXT,
                       .hidden = has_retainers(heap) ? 0 : EVERYWHERE},
        /* So that --sort total means the same in every report. */
        [TOTAL] = {"total", .metric = bytes, .hidden = EVERYWHERE},
    };
    table_set_columns(table, columns, COLUMN_COUNT);
    table->sorted_by = compared ? CHANGE : LIVE;
    table->min_column = MOST;
    table->sum_column = LIVE;
    table->remark_column = RETAINERS;
}

static function_id innermost_function(const struct heap *heap, const struct band *band)
{
    return band->depth ? heap->frames.at[band->first_frame + band->depth - 1] : NO_ID;
}

static void add_rows(struct table *table, const struct table_request *request)
{
    const struct heap *heap = &request->document->heap;
    int64_t *live = heap_sizes(heap, request->census);
    int64_t *before = heap_sizes(heap, request->base_census);
    int64_t *at_peak = heap_sizes(heap, heap->peak);

    /* Of two bands that tie in a column, the one that has been larger goes first. */
    struct keyed *ranked = memory_alloc(heap->bands.count, sizeof *ranked);
    for (band_id id = 0; id < heap->bands.count; id++)
        ranked[id] = (struct keyed){key_descending(heap->bands.at[id].most), id};
    sort_keyed(ranked, heap->bands.count);

    const bool is_total_only =
        request->census < heap->censuses.count && heap->censuses.at[request->census].is_total_only;
    for (size_t i = 0; i < heap->bands.count; i++) {
        const band_id id = ranked[i].id;
        const struct band *band = &heap->bands.at[id];
        if (band->is_whole_heap != is_total_only)
            continue;

        int64_t *cells = table_add_row(table, id, innermost_function(heap, band));
        cells[NAME] = table_text_cell(table, band->name);
        cells[LIVE] = cells[TOTAL] = cells[TEXT_SHARE] = cells[SCREEN_SHARE] = live[id];
        cells[CHANGE] = cells[RATIO] = live[id];
        cells[BEFORE] = cells[BASE_LIVE] = before[id];
        cells[AT_PEAK] = at_peak[id];
        cells[MOST] = band->most;
        cells[GROWTH] = band_steady_growth(band);
        cells[CLOSURE_TYPE] = table_text_cell(table, band->closure_type);
        cells[RETAINERS] = table_text_cell(table, band->retainers);
    }

    free(ranked);
    free(at_peak);
    free(before);
    free(live);
}

static void add_status(struct buffer *out, const struct table_request *request)
{
    const struct heap *heap = &request->document->heap;
    const struct census *census = &heap->censuses.at[request->census];
    buffer_printf(out, "Census %zu%s at ", request->census + 1,
                  request->census == heap->peak ? ", the peak," : "");
    amount_add(out, heap->clock ? heap->clock : &plain_nanoseconds, census->nanoseconds);
    if (heap->clock)
        buffer_printf(out, " %s", heap->clock->name);
    buffer_add_string(out, ": ");
    amount_add(out, &heap_metric, census->total);
    buffer_add_string(out, " live");

    if (is_compared(request)) {
        const struct change growth = change_of(total_at(heap, request->base_census), census->total);
        buffer_add_string(out, ", ");
        change_add_amount(out, &heap_metric, growth);
        buffer_printf(out, " since census %zu", request->base_census + 1);
    }
}

static void describe(struct table *table, const struct table_request *request)
{
    const struct heap *heap = &request->document->heap;
    const size_t census_number = MIN(request->census + 1, heap->censuses.count);
    const int64_t peak = total_at(heap, heap->peak);

    table->metric = &heap_metric;
    table->total = total_at(heap, request->census);
    table->is_estimate = heap->lacks_a_band;
    table_state_text(table, "breakdown", text_of(heap->breakdown));
    table_state_unsigned(table, "censuses", heap->censuses.count);
    table_state_unsigned(table, "census", census_number);
    table_state_amount(table, "peak", &heap_metric, peak);
    advice_on_heap(&table->findings, heap);

    buffer_printf(&table->caption, "by %s   peak ", heap->breakdown);
    amount_add(&table->caption, &heap_metric, peak);
    buffer_printf(&table->caption, "   census %zu of %zu", census_number, heap->censuses.count);
    if (heap->lacks_a_band)
        buffer_printf(&table->summary, "%s\n", heap->estimate);

    table->row_noun = "band";
    if (heap->censuses.count)
        add_status(&table->status, request);
    else
        table->why_empty =
            "The run ended before its first census; +RTS -i0.01 takes them more often.";
}

static void fill(struct table *table, const struct table_request *request)
{
    set_columns(table, request);
    add_rows(table, request);
    describe(table, request);
}

static bool is_in(const struct document *document)
{
    return document->heap.breakdown != NULL;
}

const struct table_kind heap_table = {
    .name = "heap",
    .help = "the bands of a heap profile",
    .title = "Heap",
    .tab = DOCUMENT_TAB,
    .needs = "heap profile; heaptrack, massif and GHC's +RTS -hc make one",
    .follows_time = true,
    .shows_census = true,
    .is_in = is_in,
    .fill = fill};

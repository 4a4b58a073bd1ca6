#include "formats/callgrind/ledger.h"

enum { SEEN_BLOCK = 1, SEEN_COSTLY_CALL = 2 };

static metric_id find_memory_event(const struct metrics *events)
{
    for (metric_id event = 0; event < events->count; event++)
        if (strcmp(events->at[event].unit, "bytes") == 0)
            return event;
    return NO_ID;
}

void ledger_start(struct ledger *ledger, struct functions *functions, const struct metrics *events,
                  struct file_lines *lines)
{
    struct metrics metrics = *events;
    metrics.at[metrics.count++] =
        (struct metric){.name = "calls", .unit = "count", .kind = METRIC_COUNT};
    *ledger = (struct ledger){.events = events->count, .block = {NO_ID, false}, .lines = lines};
    graph_builder_start(&ledger->builder, functions, &metrics, GRAPH_MEASURED);
    ledger->builder.calls_include_recursion = true;
    ledger->invocations.events = events->count;
    ledger->invocations.memory_event = find_memory_event(events);
    lines->metric_count = events->count;
}

struct level ledger_level(struct ledger *ledger, struct function function)
{
    const char *quote = text_find_last(function.symbol, '\'');
    int64_t depth;
    const bool is_deep =
        quote && quote != function.symbol.at &&
        text_to_integer(text_between(quote + 1, text_end(function.symbol)), &depth) && depth > 1;
    if (is_deep)
        function.symbol = text_between(function.symbol.at, quote);
    const vertex_id vertex =
        graph_builder_vertex(&ledger->builder, functions_add(ledger->builder.functions, &function));
    vec_extend(&ledger->outermost, ((size_t)vertex + 1) * ledger->events);
    vec_extend(&ledger->recurses, (size_t)vertex + 1);
    vec_extend(&ledger->seen, (size_t)vertex + 1);
    ledger->recurses.at[vertex] |= is_deep;
    return (struct level){vertex, is_deep};
}

static inline void add_all(struct ledger *ledger, int64_t *sums, const int64_t *values,
                           metric_id count)
{
    bool overflowed = false;
    for (metric_id i = 0; i < count; i++)
        overflowed |= __builtin_add_overflow(sums[i], values[i], &sums[i]);
    ledger->builder.overflowed |= overflowed;
}

static function_id function_of(const struct ledger *ledger, struct level level)
{
    return ledger->builder.vertices.at[level.vertex].function;
}

static void give_up_tree(struct ledger *ledger)
{
    ledger->may_be_tree = false;
    invocations_free(&ledger->invocations);
}

void ledger_end_block(struct ledger *ledger)
{
    const struct level block = ledger->block;
    if (block.vertex == NO_ID)
        return;
    for (metric_id event = 0; event < ledger->events; event++)
        graph_builder_add_self(&ledger->builder, block.vertex, event, ledger->block_self[event]);
    add_all(ledger, ledger->sum, ledger->block_self, ledger->events);
    if (!block.is_deep) {
        int64_t *outermost = &ledger->outermost.at[(size_t)block.vertex * ledger->events];
        add_all(ledger, outermost, ledger->block_self, ledger->events);
        add_all(ledger, outermost, ledger->block_calls, ledger->events);
    }
    if (ledger->may_be_tree && !invocations_add(&ledger->invocations, function_of(ledger, block),
                                                &ledger->block_callees, ledger->block_self))
        give_up_tree(ledger);
    ledger->block.vertex = NO_ID;
}

void ledger_begin_block(struct ledger *ledger, struct level level)
{
    ledger_end_block(ledger);
    ledger->block = level;
    ledger->seen.at[level.vertex] |= SEEN_BLOCK;
    ledger->block_callees.count = 0;
    memset(ledger->block_self, 0, ledger->events * sizeof(int64_t));
    memset(ledger->block_calls, 0, ledger->events * sizeof(int64_t));
}

/* Neighbouring lines are listed together, so they are found by page. */
static inline size_t find_line(struct ledger *ledger, const struct position *position, bool is_call)
{
    const uint64_t key = map_pair(position->file, position->line / PAGE_LINES * 2 + is_call) + 1;
    if (key != ledger->last_page_key) {
        ledger->last_page_key = key;
        ledger->last_page = map_intern(&ledger->page_of, key, (uint32_t)ledger->pages.count);
        vec_extend(&ledger->pages, (size_t)ledger->last_page + 1);
    }
    uint32_t *entry = &ledger->pages.at[ledger->last_page].entries[position->line % PAGE_LINES];
    if (*entry == 0) {
        file_lines_add(ledger->lines,
                       (struct source_line){position->path, position->line, is_call});
        *entry = (uint32_t)ledger->lines->lines.count;
    }
    return *entry - 1;
}

static inline void add_to_line(struct ledger *ledger, const struct position *position, bool is_call,
                               const struct costs *costs)
{
    const size_t line = find_line(ledger, position, is_call);
    add_all(ledger, &ledger->lines->values.at[line * ledger->events], costs->at, costs->count);
}

void ledger_add_self(struct ledger *ledger, const struct position *position,
                     const struct costs *costs)
{
    add_all(ledger, ledger->block_self, costs->at, costs->count);
    if (position->line && costs->count)
        add_to_line(ledger, position, false, costs);
}

static void count_calls(struct ledger *ledger, arc_id arc, struct level callee, int64_t count)
{
    graph_builder_add_to_arc(&ledger->builder, arc, ledger->events, count);
    graph_builder_add_self(&ledger->builder, callee.vertex, ledger->events, count);
    if (callee.is_deep || callee.vertex == ledger->block.vertex)
        graph_builder_add_recursive_calls(&ledger->builder, callee.vertex, count);
    ledger->has_calls |= count > 0;
    if (ledger->may_be_tree && count != 1)
        give_up_tree(ledger);
}

static void list_call(struct ledger *ledger, struct level callee, const struct costs *costs)
{
    struct listed_call call = {.callee = function_of(ledger, callee)};
    if (ledger->invocations.memory_event < costs->count)
        call.memory = costs->at[ledger->invocations.memory_event];
    vec_push(&ledger->block_callees, call);
}

void ledger_add_call(struct ledger *ledger, const struct position *position, struct level callee,
                     int64_t count, const struct costs *costs)
{
    const struct level caller = ledger->block;
    const arc_id arc = graph_builder_arc(&ledger->builder, caller.vertex, callee.vertex);
    count_calls(ledger, arc, callee, count);
    if (ledger->may_be_tree)
        list_call(ledger, callee, costs);
    if (costs->count && costs->at[0])
        ledger->seen.at[callee.vertex] |= SEEN_COSTLY_CALL;

    /* A call that stays at one level states its cost again at every depth. */
    const bool repeats = caller.vertex == callee.vertex && caller.is_deep == callee.is_deep;
    for (metric_id event = 0; event < costs->count && !(repeats && caller.is_deep); event++)
        graph_builder_add_to_arc(&ledger->builder, arc, event, costs->at[event]);
    if (repeats)
        return;
    add_all(ledger, ledger->block_calls, costs->at, costs->count);
    /* A line keeps the calls that leave the recursion, at every level; the others would count the
     * deeper levels' own lines again. */
    if (position->line && caller.vertex != callee.vertex && !callee.is_deep)
        add_to_line(ledger, position, true, costs);
}

size_t ledger_count_missing_callees(const struct ledger *ledger)
{
    size_t count = 0;
    for (size_t vertex = 0; vertex < ledger->seen.count; vertex++)
        count += ledger->seen.at[vertex] == SEEN_COSTLY_CALL;
    return count;
}

/* The first level is never re-entered, so its total counts each stack once. */
static void state_recursive_totals(struct ledger *ledger)
{
    struct graph_builder *builder = &ledger->builder;
    for (vertex_id vertex = 0; vertex < ledger->recurses.count; vertex++) {
        const int64_t *outermost = &ledger->outermost.at[(size_t)vertex * ledger->events];
        const int64_t *self = &builder->self.at[(size_t)vertex * builder->metrics.count];
        for (metric_id event = 0; ledger->recurses.at[vertex] && event < ledger->events; event++)
            if (outermost[event] >= self[event])
                graph_builder_add_total(builder, vertex, event, outermost[event]);
    }
}

struct profile *ledger_finish(struct ledger *ledger, struct error *error)
{
    ledger_end_block(ledger);
    struct metrics metrics = ledger->builder.metrics;
    const bool lists_calls = (ledger->has_calls || ledger->may_be_tree) &&
                             metrics_find(&metrics, TEXT("calls")) == ledger->events;
    metrics.count = ledger->events + lists_calls;
    if (ledger->may_be_tree && !ledger->builder.overflowed)
        return invocations_tree(&ledger->invocations, ledger->builder.functions, &metrics, error);
    state_recursive_totals(ledger);
    vec_free(&ledger->outermost);
    struct profile *profile = graph_builder_finish(&ledger->builder, error);
    if (profile)
        profile->metrics.count = metrics.count;
    return profile;
}

void ledger_free(struct ledger *ledger)
{
    graph_builder_discard(&ledger->builder);
    vec_free(&ledger->block_callees);
    vec_free(&ledger->outermost);
    vec_free(&ledger->recurses);
    vec_free(&ledger->seen);
    map_free(&ledger->page_of);
    vec_free(&ledger->pages);
    invocations_free(&ledger->invocations);
}

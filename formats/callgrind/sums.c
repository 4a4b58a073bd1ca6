#include "formats/callgrind/sums.h"

#include <assert.h>

static metric_id find_memory_event(const struct metrics *events)
{
    for (metric_id event = 0; event < events->count; event++)
        if (strcmp(events->at[event].unit, "bytes") == 0)
            return event;
    return NO_ID;
}

void sums_start(struct sums *sums, struct functions *functions, const struct metrics *events,
                bool may_be_tree)
{
    assert(events->count < METRIC_LIMIT);
    *sums = (struct sums){
        .functions = functions,
        .metrics = *events,
        .events = events->count,
        .lines.metric_count = events->count,
        .block.vertex = NO_ID,
        .may_be_tree = may_be_tree,
        .repeats_lines = may_be_tree,
        .invocations = {.events = events->count, .memory_event = find_memory_event(events)}};
    sums->metrics.at[sums->metrics.count++] =
        (struct metric){.name = "calls", .unit = "count", .kind = METRIC_COUNT};

    graph_builder_start(&sums->builder, functions, &sums->metrics, GRAPH_MEASURED);
    graph_builder_count_recursion(&sums->builder);
}

/* Makes "fib" of "fib'2". False for the name of a first level. */
static bool take_depth_suffix(struct text *symbol)
{
    const char *quote = text_find_last(*symbol, '\'');
    if (!quote || quote == symbol->at)
        return false;

    int64_t depth;
    if (!text_to_integer(text_between(quote + 1, text_end(*symbol)), &depth) || depth <= 1)
        return false;

    *symbol = text_between(symbol->at, quote);
    return true;
}

struct level sums_find_level(struct sums *sums, struct function function)
{
    struct level level = {.is_deep = take_depth_suffix(&function.symbol)};
    level.function = functions_add(sums->functions, &function);
    level.vertex = graph_builder_vertex(&sums->builder, level.function);

    const size_t vertex_count = (size_t)level.vertex + 1;
    vec_extend(&sums->outermost, vertex_count * sums->events);
    vec_extend(&sums->facts, vertex_count);
    sums->facts.at[level.vertex].recurses |= level.is_deep;
    return level;
}

static void give_up_tree(struct sums *sums)
{
    sums->may_be_tree = false;
    invocations_free(&sums->invocations);
}

void sums_end_block(struct sums *sums)
{
    const struct level block = sums->block;
    if (block.vertex == NO_ID)
        return;
    sums->block.vertex = NO_ID;

    for (metric_id event = 0; event < sums->events; event++)
        graph_builder_add_self(&sums->builder, block.vertex, event, sums->block_self[event]);
    sums_add_all(sums, sums->self_total, sums->block_self, sums->events);

    if (!block.is_deep) {
        int64_t *outermost = &sums->outermost.at[(size_t)block.vertex * sums->events];
        sums_add_all(sums, outermost, sums->block_self, sums->events);
        sums_add_all(sums, outermost, sums->block_calls, sums->events);
    }

    if (sums->may_be_tree && !invocations_add(&sums->invocations, block.function,
                                              &sums->block_callees, sums->block_self))
        give_up_tree(sums);
}

void sums_begin_block(struct sums *sums, struct level level)
{
    sums_end_block(sums);

    sums->block = level;
    sums->facts.at[level.vertex].has_block = true;
    sums->block_callees.count = 0;
    memset(sums->block_self, 0, sums->events * sizeof(int64_t));
    memset(sums->block_calls, 0, sums->events * sizeof(int64_t));
}

/* Xdebug lists a line again for each call of its function, so lines are added up before they are
 * packed. Valgrind lists each only once or twice. */
static int64_t *line_sums(struct sums *sums, const struct line_cost *entry)
{
    const uint64_t key[] = {(uintptr_t)entry->frame.file, entry->frame.line,
                            map_pair(entry->function, entry->callee)};
    const size_t line =
        interner_add(&sums->line_keys, (struct text){(const char *)key, sizeof key});
    if (line == sums->listed_lines.count) {
        vec_push(&sums->listed_lines, *entry);
        vec_extend(&sums->line_values, (line + 1) * sums->events);
    }
    return &sums->line_values.at[line * sums->events];
}

static void free_line_sums(struct sums *sums)
{
    interner_free(&sums->line_keys);
    vec_free(&sums->listed_lines);
    vec_free(&sums->line_values);
}

static void pack_line_sums(struct sums *sums)
{
    for (size_t line = 0; line < sums->listed_lines.count; line++)
        line_costs_add(&sums->lines, &sums->listed_lines.at[line],
                       &sums->line_values.at[line * sums->events], sums->events);
    free_line_sums(sums);
}

/* `callee` is NO_ID for a self cost. */
static inline void add_to_line(struct sums *sums, const struct frame *position, function_id callee,
                               const struct costs *costs)
{
    if (costs->count == 0)
        return;

    sums->has_places |= position->line || position->address;
    const struct line_cost entry = {
        .frame = *position, .function = sums->block.function, .callee = callee, .node = NO_ID};
    if (sums->repeats_lines)
        sums_add_all(sums, line_sums(sums, &entry), costs->at, costs->count);
    else
        line_costs_add(&sums->lines, &entry, costs->at, costs->count);
}

bool sums_add_self(struct sums *sums, const struct frame *position, const struct costs *costs)
{
    const size_t packed_before = sums->lines.packed.count;
    sums_add_all(sums, sums->block_self, costs->at, costs->count);
    add_to_line(sums, position, NO_ID, costs);
    return sums->lines.packed.count > packed_before;
}

static void count_calls(struct sums *sums, arc_id arc, struct level callee, int64_t count)
{
    const metric_id calls = sums->events;
    graph_builder_add_to_arc(&sums->builder, arc, calls, count);
    graph_builder_add_self(&sums->builder, callee.vertex, calls, count);
    if (callee.is_deep || callee.vertex == sums->block.vertex)
        graph_builder_add_recursive_calls(&sums->builder, callee.vertex, count);
    sums->has_calls |= count > 0;
}

static void list_call(struct sums *sums, struct level callee, int64_t count,
                      const struct costs *costs)
{
    if (count != 1) {
        give_up_tree(sums);
        return;
    }

    struct listed_call call = {.callee = callee.function};
    if (sums->invocations.memory_event < costs->count)
        call.memory = costs->at[sums->invocations.memory_event];
    vec_push(&sums->block_callees, call);
}

void sums_add_call(struct sums *sums, const struct frame *position, struct level callee,
                   int64_t count, const struct costs *costs)
{
    const struct level caller = sums->block;
    const arc_id arc = graph_builder_arc(&sums->builder, caller.vertex, callee.vertex);
    count_calls(sums, arc, callee, count);
    if (sums->may_be_tree)
        list_call(sums, callee, count, costs);
    if (costs->count && costs->at[0])
        sums->facts.at[callee.vertex].is_called_at_a_cost = true;

    /* A call that stays at one level states its cost again at every depth. */
    const bool repeats = caller.vertex == callee.vertex && caller.is_deep == callee.is_deep;
    if (repeats && caller.is_deep)
        return;
    for (metric_id event = 0; event < costs->count; event++)
        graph_builder_add_to_arc(&sums->builder, arc, event, costs->at[event]);
    if (repeats)
        return;
    sums_add_all(sums, sums->block_calls, costs->at, costs->count);

    /* A line keeps the calls that leave the recursion, at every level; the others would count the
     * deeper levels' own lines again. */
    if (caller.vertex != callee.vertex && !callee.is_deep)
        add_to_line(sums, position, callee.function, costs);
}

size_t sums_count_missing_callees(const struct sums *sums)
{
    size_t count = 0;
    for (size_t vertex = 0; vertex < sums->facts.count; vertex++)
        count += sums->facts.at[vertex].is_called_at_a_cost && !sums->facts.at[vertex].has_block;
    return count;
}

/* The first level is never re-entered, so its total counts each stack once. */
static void state_recursive_totals(struct sums *sums)
{
    for (vertex_id vertex = 0; vertex < sums->facts.count; vertex++) {
        if (!sums->facts.at[vertex].recurses)
            continue;

        const int64_t *outermost = &sums->outermost.at[(size_t)vertex * sums->events];
        for (metric_id event = 0; event < sums->events; event++)
            if (outermost[event] >= graph_builder_self(&sums->builder, vertex, event))
                graph_builder_add_total(&sums->builder, vertex, event, outermost[event]);
    }
}

static struct profile *finish_graph(struct sums *sums, struct error *error)
{
    state_recursive_totals(sums);
    vec_free(&sums->outermost);

    struct profile *profile = graph_builder_finish(&sums->builder, error);
    if (profile)
        profile->metrics.count = sums->metrics.count;
    return profile;
}

struct profile *sums_finish(struct sums *sums, struct error *error)
{
    sums_end_block(sums);
    if (sums->overflowed) {
        fail(error, "the costs overflow 64 bits when they are added up");
        return NULL;
    }

    pack_line_sums(sums);
    if (!sums->has_places)
        line_costs_free(&sums->lines);

    const bool counts_calls = sums->has_calls || sums->may_be_tree;
    const bool is_also_an_event = metrics_find(&sums->metrics, TEXT("calls")) < sums->events;
    if (!counts_calls || is_also_an_event)
        sums->metrics.count = sums->events;

    struct profile *profile;
    if (sums->may_be_tree)
        profile = invocations_tree(&sums->invocations, sums->functions, &sums->metrics, error);
    else
        profile = finish_graph(sums, error);

    if (profile) {
        profile_take_recorded(profile, &(struct recorded){.lines = sums->lines});
        sums->lines = (struct line_costs){0};
    }
    return profile;
}

void sums_free(struct sums *sums)
{
    graph_builder_discard(&sums->builder);
    line_costs_free(&sums->lines);
    free_line_sums(sums);
    vec_free(&sums->block_callees);
    vec_free(&sums->facts);
    vec_free(&sums->outermost);
    invocations_free(&sums->invocations);
}

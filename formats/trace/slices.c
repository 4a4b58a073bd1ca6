/* Nests one thread's slices by their times, and cuts them into samples.
 *
 *     slices    |run                       |
 *                  |parse       |  |draw|
 *                     |lex|
 *     samples   run
 *                  run > parse
 *                     run > parse > lex
 *                          run > parse ...       each lasts until the stack next changes */
#include "base/progress.h"
#include "formats/trace/trace.h"

/* How far down a stack an end looks for its beginning, and how many slices may outlast the one that
 * they began in. Without a limit, a file could take time that is quadratic in its size. */
enum { MOST_OVERLAPS = 64 };

/* Times with fractions that were rounded apart may miss each other by this much. */
enum { ROUNDING_NANOSECONDS = 2 };

struct keyed *edges_by_time(const edge_vec *edges)
{
    struct keyed *order = memory_alloc(edges->count, sizeof *order);
    for (size_t i = 0; i < edges->count; i++)
        order[i] = (struct keyed){key_ascending(edges->at[i].time), (uint32_t)i};
    sort_keyed(order, edges->count);
    return order;
}

/* An end closes the latest beginning of its name, or if there is none, the latest of all. */
static void close_slice(struct trace_thread *thread, id_vec *open, const struct edge *end)
{
    size_t level = open->count - 1;
    for (size_t depth = 1; depth <= MIN(open->count, MOST_OVERLAPS); depth++) {
        if (thread->slices.at[open->at[open->count - depth]].function == end->function) {
            level = open->count - depth;
            break;
        }
    }

    thread->slices.at[open->at[level]].range.end = end->time;
    open->count--;
    memmove(&open->at[level], &open->at[level + 1], (open->count - level) * sizeof *open->at);
}

size_t slices_close(struct trace_thread *thread, int64_t trace_end)
{
    struct keyed *order = edges_by_time(&thread->edges);
    id_vec open = {0};

    /* An end with nothing open is that of an event that began before the trace did. */
    for (size_t i = 0; i < thread->edges.count; i++) {
        const struct edge *edge = &thread->edges.at[order[i].id];
        if (!edge->is_end)
            vec_push(&open, edge->partner);
        else if (open.count)
            close_slice(thread, &open, edge);
    }

    const size_t unfinished = open.count;
    for (size_t i = 0; i < unfinished; i++)
        thread->slices.at[open.at[i]].range.end = trace_end;

    vec_free(&open);
    free(order);
    return unfinished;
}

/* Whether slices were written when they ended, as clang does. Of two with the same times, the one
 * that is written later is then the outer one. */
static bool are_written_at_end(const struct trace_thread *thread)
{
    size_t earlier_starts = 0, earlier_ends = 0;
    for (size_t i = 1; i < thread->slices.count; i++) {
        const struct slice *slice = &thread->slices.at[i];
        earlier_starts += slice->range.start < slice[-1].range.start;
        earlier_ends += slice->range.end < slice[-1].range.end;
    }
    return earlier_starts > earlier_ends;
}

/* Those that take time: by start, and the outer one first. To be freed. */
static struct keyed *order_slices(const struct trace_thread *thread, size_t *order_count)
{
    const struct slice *slices = thread->slices.at;
    const size_t total = thread->slices.count;
    const bool reverses = are_written_at_end(thread);

    /* Most traces count whole microseconds, and shorter keys take fewer passes to sort. */
    bool are_microseconds = true;
    for (size_t i = 0; i < total; i++)
        are_microseconds &= slices[i].range.start % 1000 == 0;

    struct keyed *order = memory_alloc(total, sizeof *order);
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        const size_t slice = reverses ? total - 1 - i : i;
        const int64_t start = slices[slice].range.start;
        order[count] =
            (struct keyed){key_ascending(are_microseconds ? start / 1000 : start), (uint32_t)slice};
        count += !time_range_is_empty(slices[slice].range);
    }
    *order_count = count;
    sort_keyed(order, count);

    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].key == order[first].key)
            end++;
        if (end - first == 1)
            continue;

        for (size_t i = first; i < end; i++)
            order[i].key = key_descending(slices[order[i].id].range.end);
        sort_keyed(&order[first], end - first);
    }
    return order;
}

/* A slice that is running. */
struct level {
    struct slice slice;
    node_id node;
    function_id detail; /* the innermost at or above this level */
    int64_t first_end;  /* of this level and those above it */
};

struct nesting {
    struct builder *builder;
    label_set labels;
    VEC(struct level) stack;
    int64_t clock; /* samples have been added up to here */
    struct tally *cut;
};

static void advance(struct nesting *nesting, int64_t time)
{
    if (nesting->stack.count && time > nesting->clock) {
        const int64_t duration = saturating_add(time, -nesting->clock);
        const struct sample sample = {
            nesting->clock, stack_of_node(vec_last(&nesting->stack)->node), nesting->labels};
        builder_add_sample(nesting->builder, sample, &duration);
    }
    nesting->clock = MAX(nesting->clock, time);
}

/* A detail is a row above its event's, so that each of the two has a total, and the event keeps its
 * self cost. Events within it that have the same detail do not repeat it. */
static void push(struct nesting *nesting, struct slice slice)
{
    struct level level = {.node = TREE_ROOT, .detail = NO_ID, .first_end = INT64_MAX};
    if (nesting->stack.count)
        level = *vec_last(&nesting->stack);

    if (slice.range.end > level.first_end &&
        saturating_add(slice.range.end, -level.first_end) <= ROUNDING_NANOSECONDS)
        slice.range.end = level.first_end;

    if (slice.detail != NO_ID && slice.detail != level.detail) {
        level.node = builder_child(nesting->builder, level.node, slice.detail);
        level.detail = slice.detail;
    }

    level.node = builder_child(nesting->builder, level.node, slice.function);
    level.slice = slice;
    level.first_end = MIN(level.first_end, slice.range.end);
    vec_push(&nesting->stack, level);
}

/* Ends the slices that end first. One that outlasts the slice that it began in goes on without it.
 */
static void pop(struct nesting *nesting)
{
    const int64_t time = vec_last(&nesting->stack)->first_end;
    advance(nesting, time);

    struct slice going_on[MOST_OVERLAPS];
    size_t count = 0;
    while (nesting->stack.count && vec_last(&nesting->stack)->first_end == time) {
        const struct slice *slice = &nesting->stack.at[--nesting->stack.count].slice;
        if (slice->range.end == time)
            continue;

        if (count < MOST_OVERLAPS)
            going_on[count++] = *slice;
        else
            tally_add(nesting->cut, WHOLE_FILE);
    }

    while (count > 0)
        push(nesting, going_on[--count]);
}

static void pop_until(struct nesting *nesting, int64_t time)
{
    while (nesting->stack.count && vec_last(&nesting->stack)->first_end <= time)
        pop(nesting);
}

void slices_add_samples(const struct trace_thread *thread, label_set labels,
                        struct builder *builder, struct tally *cut)
{
    size_t count;
    struct keyed *order = order_slices(thread, &count);
    struct nesting nesting = {
        .builder = builder, .labels = labels, .clock = -INT64_MAX, .cut = cut};

    for (size_t i = 0; i < count && progress_step(i, count); i++) {
        const struct slice *slice = &thread->slices.at[order[i].id];
        const int64_t rounded_start = saturating_add(slice->range.start, ROUNDING_NANOSECONDS);
        pop_until(&nesting, MIN(rounded_start, slice->range.end - 1));
        advance(&nesting, slice->range.start);
        push(&nesting, *slice);
    }
    pop_until(&nesting, INT64_MAX);

    vec_free(&nesting.stack);
    free(order);
}

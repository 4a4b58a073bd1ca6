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

/* A slice that is running. */
struct level {
    int64_t end;
    int64_t first_end; /* of this level and those above it */
    const struct slice *slice;
    uint32_t call;
    uint32_t depth;     /* in calls, as a detail is one too */
    function_id detail; /* the innermost at or above this level */
};

struct nesting {
    struct call_list *calls;
    struct samples *samples;
    label_set labels;
    VEC(struct level) stack; /* the first is the thread itself, and never ends */
    int64_t clock;           /* samples have been added up to here */
    struct tally *cut;
};

static inline bool is_running(const struct nesting *nesting)
{
    return nesting->stack.count > 1;
}

static inline void advance(struct nesting *nesting, int64_t time)
{
    if (is_running(nesting) && time > nesting->clock) {
        const int64_t duration = saturating_add(time, -nesting->clock);
        const struct sample sample = {
            nesting->clock, stack_of_node(vec_last(&nesting->stack)->call), nesting->labels};
        samples_add(nesting->samples, sample, &duration, 1);
    }
    nesting->clock = MAX(nesting->clock, time);
}

/* A detail is a row above its event's, so that each of the two has a total, and the event keeps its
 * self cost. Events within it that have the same detail do not repeat it. */
static inline void push(struct nesting *nesting, const struct slice *slice, int64_t end)
{
    assert(slice); /* the thread's own level has none, and is never pushed again */
    const struct level *outer = vec_last(&nesting->stack);
    if (end > outer->first_end && saturating_add(end, -outer->first_end) <= ROUNDING_NANOSECONDS)
        end = outer->first_end;

    uint32_t depth = outer->depth;
    function_id detail = outer->detail;
    if (slice->detail != NO_ID && slice->detail != detail) {
        detail = slice->detail;
        call_list_enter(nesting->calls, depth++, detail);
    }

    const uint32_t call = call_list_enter(nesting->calls, depth++, slice->function);
    const int64_t first_end = MIN(outer->first_end, end);
    vec_push(&nesting->stack, (struct level){end, first_end, slice, call, depth, detail});
}

/* Ends the slices that end first. One that outlasts the slice that it began in goes on without it.
 */
static inline void pop(struct nesting *nesting)
{
    const int64_t time = vec_last(&nesting->stack)->first_end;
    advance(nesting, time);

    struct level going_on[MOST_OVERLAPS];
    size_t count = 0;
    while (is_running(nesting) && vec_last(&nesting->stack)->first_end == time) {
        const struct level *level = &nesting->stack.at[--nesting->stack.count];
        if (level->end == time)
            continue;

        if (count < MOST_OVERLAPS)
            going_on[count++] = *level;
        else
            tally_add(nesting->cut, WHOLE_FILE);
    }

    while (count-- > 0)
        push(nesting, going_on[count].slice, going_on[count].end);
}

static inline void pop_until(struct nesting *nesting, int64_t time)
{
    while (is_running(nesting) && vec_last(&nesting->stack)->first_end <= time)
        pop(nesting);
}

void slices_add_samples(const struct trace_thread *thread, label_set labels,
                        struct call_list *calls, struct samples *samples, struct tally *cut)
{
    id_vec order = slices_in_order(thread);
    struct nesting nesting = {
        .calls = calls, .samples = samples, .labels = labels, .clock = -INT64_MAX, .cut = cut};
    vec_push(&nesting.stack, (struct level){.first_end = INT64_MAX, .detail = NO_ID});

    for (size_t i = 0; i < order.count && progress_step(i, order.count); i++) {
        const struct slice *slice = &thread->slices.at[order.at[i]];
        const int64_t rounded_start = saturating_add(slice->range.start, ROUNDING_NANOSECONDS);
        pop_until(&nesting, MIN(rounded_start, slice->range.end - 1));
        advance(&nesting, slice->range.start);
        push(&nesting, slice, slice->range.end);
    }
    pop_until(&nesting, INT64_MAX);

    vec_free(&nesting.stack);
    vec_free(&order);
}

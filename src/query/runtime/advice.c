#include "query/runtime/advice.h"

#include "base/arithmetic.h"
#include "units/amount.h"

#include <inttypes.h>

/* Below these, start-up and chance decide the figures. */
enum {
    SHORTEST_RUN = 100000000,
    FEWEST_SPARKS = 100,
    FEWEST_MEASUREMENTS = 6,
    LEAST_GROWTH = 1 << 20
};

static const double high_gc_share = 0.3;
static const double steady_fit = 0.4;

static int percent_of(int64_t part, int64_t whole)
{
    return (int)(100 * MIN(ratio_of(part, whole), 1) + 0.5);
}

static void advise_on_collections(struct buffer *lines, const struct run_figures *figures,
                                  const struct heap *heap)
{
    const int64_t collecting = figures->collections.nanoseconds;
    if (ratio_of(collecting, figures->elapsed) < high_gc_share)
        return;

    const bool is_mostly_major = figures->generations.count > 1 &&
                                 vec_last(&figures->generations)->nanoseconds > collecting / 2;
    buffer_printf(lines, "GC takes %d%% of the time", percent_of(collecting, figures->elapsed));
    if (heap->breakdown)
        buffer_add_string(lines, ", but each heap census adds to it: measure without -h.\n");
    else if (is_mostly_major)
        buffer_add_string(lines, ", mostly major: keep less data live, or try +RTS -F4.\n");
    else
        buffer_add_string(lines, ", mostly minor: try a larger nursery, +RTS -A64m.\n");
}

static void advise_on_sparks(struct buffer *lines, const struct run_figures *figures)
{
    const int64_t count = run_figures_spark_count(figures);
    const int64_t overflowed = figures->sparks[SPARKS_OVERFLOWED];
    const int64_t fizzled = figures->sparks[SPARKS_FIZZLED];
    const int64_t collected = figures->sparks[SPARKS_COLLECTED];
    const int64_t dud = figures->sparks[SPARKS_DUD];
    if (count < FEWEST_SPARKS)
        return;

    /* Even a program that scales well loses most sparks if its idle capabilities are few. */
    const double busy = ratio_of(run_figures_running(figures), figures->mutator);
    const bool is_all_busy =
        figures->running.count > 1 && busy > 0.8 * (double)figures->running.count;

    if (overflowed > count / 2)
        buffer_printf(lines,
                      "%d%% of the sparks overflow: make fewer and larger ones, as "
                      "parListChunk does.\n",
                      percent_of(overflowed, count));
    else if (is_all_busy)
        return;
    else if (fizzled > count / 2)
        buffer_printf(lines,
                      "%d%% of the sparks fizzle: do other work before using them, or add "
                      "capabilities.\n",
                      percent_of(fizzled, count));
    else if (collected > count / 2)
        buffer_printf(lines,
                      "%d%% of the sparks are collected unused: spark the very value that "
                      "is used later.\n",
                      percent_of(collected, count));
    else if (dud > count / 2)
        buffer_printf(lines, "%d%% of the sparks are duds: their values were already evaluated.\n",
                      percent_of(dud, count));
}

static void advise_on_balance(struct buffer *lines, const struct runtime *runtime,
                              const struct run_figures *figures)
{
    const int64_t total = run_figures_running(figures);
    size_t busiest = 0;
    for (size_t i = 0; i < figures->running.count; i++)
        if (figures->running.at[i] > figures->running.at[busiest])
            busiest = i;
    if (figures->running.count < 2)
        return;

    /* A server that mostly waits has no need of its other capabilities. */
    const int64_t most = figures->running.at[busiest];
    if (ratio_of(most, total) < 0.9 || most < figures->mutator / 4)
        return;

    buffer_printf(lines, "Capability %u does %d%% of the work: share it out, or use +RTS -N1.\n",
                  (unsigned)runtime->capabilities.at[busiest], percent_of(most, total));
}

static bool is_steady_growth(struct trend trend, int64_t peak)
{
    return trend.keeps_rising && trend.fit >= steady_fit && trend.rise >= LEAST_GROWTH &&
           trend.rise >= (double)peak / 10;
}

/* The collection at exit is left out, since little is live by then. */
static bool tells_of_growth(const struct run_part *part, struct counter_point point)
{
    return point.time < part->runtime->program.end && run_part_contains(part, point.time);
}

static void advise_on_live_data(struct buffer *lines, const struct run_part *part,
                                const struct run_figures *figures)
{
    const struct counter *live = tracks_find_counter(part->tracks, COUNTER_LIVE);
    if (!live)
        return;

    struct trend_times times = {0};
    for (size_t i = 0; i < live->points.count; i++)
        times.length += tells_of_growth(part, live->points.at[i]);

    struct trend_values values = {0};
    for (size_t i = 0; i < live->points.count; i++) {
        if (tells_of_growth(part, live->points.at[i])) {
            trend_add_time(&times, (double)live->points.at[i].time);
            trend_add_value(&values, &times, (double)live->points.at[i].value);
        }
    }

    /* Growth that stops early is a program loading its data. */
    const struct trend trend = trend_of(&times, &values);
    const bool lasts = times.since_first >= (double)figures->elapsed / 3;
    if (times.count < FEWEST_MEASUREMENTS || !lasts || !is_steady_growth(trend, figures->max_live))
        return;

    buffer_add_string(lines, "Live data grows steadily, to ");
    amount_add(lines, &plain_bytes, figures->max_live);
    buffer_add_string(lines, ": +RTS -l -hT shows what it is.\n");
}

void advice_on_run(struct buffer *lines, const struct run_part *part,
                   const struct run_figures *figures, const struct heap *heap)
{
    if (figures->elapsed < SHORTEST_RUN)
        return;

    advise_on_collections(lines, figures, heap);
    advise_on_sparks(lines, figures);
    advise_on_balance(lines, part->runtime, figures);

    /* A band's trend is that of the whole run. */
    if (heap->breakdown && part->is_whole)
        advice_on_heap(lines, heap);
    else if (!heap->breakdown)
        advise_on_live_data(lines, part, figures);
}

/* Adds a name and ends the line. A name comes last, where a narrow screen cuts least of the sense.
 * A line break in it would make a line of its own. */
static void end_with_name(struct buffer *lines, struct text name)
{
    buffer_add(lines, text_take_until(&name, '\n'));
    buffer_add_byte(lines, '\n');
}

/* A thread that waits for another to finish waits once, and one that serves a queue mostly waits.
 * One that is kept from its work by a lock waits often, and for a good part of its time. */
static bool contends(const struct thread_times *times, int64_t elapsed)
{
    enum { FEWEST_WAITS = 50 };
    const int64_t running = times->nanoseconds[THREAD_RUNNING];
    const int64_t waiting = times->nanoseconds[THREAD_ON_MVAR];
    return times->stops[THREAD_ON_MVAR] >= FEWEST_WAITS && running >= elapsed / 100 &&
           waiting >= running / 5 && running >= waiting / 32;
}

void advice_on_threads(struct buffer *lines, const struct run_part *part,
                       const struct thread_times *times)
{
    const struct runtime *runtime = part->runtime;
    const int64_t elapsed = run_part_overlap(part, runtime->run);
    if (elapsed < SHORTEST_RUN || runtime->capabilities.count < 2)
        return;

    size_t count = 0;
    uint32_t worst = NO_ID;
    for (uint32_t thread = 0; thread < runtime->threads.count; thread++) {
        if (!contends(&times[thread], elapsed))
            continue;

        count++;
        if (worst == NO_ID ||
            times[thread].nanoseconds[THREAD_ON_MVAR] > times[worst].nanoseconds[THREAD_ON_MVAR])
            worst = thread;
    }
    if (count < 2)
        return;

    buffer_printf(
        lines, "%zu busy threads keep blocking on an MVar: if it is a lock, do less inside it.\n",
        count);
    buffer_printf(lines, "The worst blocks %" PRId64 " times, for ",
                  times[worst].stops[THREAD_ON_MVAR]);
    amount_add(lines, &plain_nanoseconds, times[worst].nanoseconds[THREAD_ON_MVAR]);
    buffer_add_string(lines, ": ");

    struct buffer name = {0};
    runtime_add_thread_name(&name, runtime, worst);
    end_with_name(lines, buffer_text(&name));
    vec_free(&name);
}

int64_t band_steady_growth(const struct band *band)
{
    int64_t bytes = 0;
    round_to_integer(band->trend.rise * band->trend.fit, &bytes);
    return bytes;
}

static bool holds_thunks(const struct band *band)
{
    return text_starts(band->closure_type, "THUNK") || text_starts(band->name, "THUNK");
}

void advice_on_heap(struct buffer *lines, const struct heap *heap)
{
    if (heap->censuses.count < FEWEST_MEASUREMENTS)
        return;

    const int64_t peak = heap->censuses.at[heap->peak].total;
    const struct band *worst = NULL;
    for (band_id id = 0; id < heap->bands.count; id++) {
        const struct band *band = &heap->bands.at[id];
        if (is_steady_growth(band->trend, peak) && (!worst || band->trend.rise > worst->trend.rise))
            worst = band;
    }
    if (!worst)
        return;

    const bool is_lazy = holds_thunks(worst);
    buffer_printf(lines, "%s steadily, to ", is_lazy ? "Thunks pile up" : "A band grows");
    amount_add(lines, &plain_bytes, worst->most);
    buffer_printf(lines, "; %s: ", is_lazy ? "evaluate them sooner" : "find what keeps it");

    end_with_name(lines, worst->name);
}

#include "query/runtime/figures.h"

#include "base/arithmetic.h"

static void add_to(int64_t *sum, int64_t value)
{
    *sum = saturating_add(*sum, value);
}

static void add_pause(struct pause_figures *figures, const struct run_part *part,
                      struct time_range range, bool is_parallel)
{
    add_to(&figures->nanoseconds, run_part_overlap(part, range));
    if (!run_part_contains(part, range.start))
        return;

    figures->count++;
    figures->parallel_count += is_parallel;
    figures->longest = MAX(figures->longest, range.end - range.start);
    add_to(&figures->whole_nanoseconds, range.end - range.start);
}

static void add_copying(struct run_figures *figures, const struct runtime *runtime,
                        const struct collection *collection)
{
    add_to(&figures->copied, collection->copied);
    if (collection->generation == runtime->oldest_generation)
        figures->max_slop = MAX(figures->max_slop, collection->slop);

    if (collection->threads > 1 && runtime->has_balance) {
        add_to(&figures->copied_in_parallel, collection->copied);
        add_to(&figures->balanced, collection->balanced);
    }
}

static void measure_collections(struct run_figures *figures, const struct run_part *part)
{
    const struct runtime *runtime = part->runtime;
    for (size_t i = 0; i < runtime->collections.count; i++) {
        const struct collection *collection = &runtime->collections.at[i];
        const bool is_parallel = collection->threads > 1;
        add_pause(&figures->collections, part, collection->range, is_parallel);
        if (collection->generation == UNKNOWN_GENERATION)
            continue;

        vec_extend(&figures->generations, (size_t)runtime->oldest_generation + 1);
        add_pause(&figures->generations.at[collection->generation], part, collection->range,
                  is_parallel);
        if (run_part_contains(part, collection->range.start))
            add_copying(figures, runtime, collection);
    }

    for (size_t i = 0; i < runtime->phases.count; i++) {
        const struct phase *phase = &runtime->phases.at[i];
        add_pause(&figures->phases[phase->kind], part, phase->range, false);
    }
}

/* The largest of the points in the chosen part. Returns how many there are. */
static int64_t find_largest(const struct counter *counter, const struct run_part *part,
                            int64_t *largest)
{
    int64_t count = 0;
    for (size_t i = 0; counter && i < counter->points.count; i++) {
        const struct counter_point *point = &counter->points.at[i];
        if (run_part_contains(part, point->time)) {
            *largest = MAX(*largest, point->value);
            count++;
        }
    }
    return count;
}

static void measure_heap(struct run_figures *figures, const struct run_part *part)
{
    const struct counter *size = tracks_find_counter(part->tracks, COUNTER_HEAP_SIZE);
    const struct counter *live = tracks_find_counter(part->tracks, COUNTER_LIVE);
    const struct counter *allocated = tracks_find_counter(part->tracks, COUNTER_ALLOCATED);
    figures->live_samples = find_largest(live, part, &figures->max_live);
    find_largest(size, part, &figures->max_heap);
    if (!allocated)
        figures->allocated = NOT_MEASURED;

    for (size_t i = 0; i < part->range_count; i++) {
        const struct time_range range = time_range_overlap(part->ranges[i], part->tracks->extent);
        if (time_range_is_empty(range))
            continue;

        if (allocated)
            figures->allocated +=
                counter_at(allocated, range.end - 1) - counter_at(allocated, range.start - 1);

        /* The heap keeps its size until the next collection. */
        if (size && counter_at(size, range.start) > 0)
            figures->max_heap = MAX(figures->max_heap, counter_at(size, range.start));
    }
}

static void measure_sparks(struct run_figures *figures, const struct run_part *part)
{
    for (size_t i = 0; i < part->runtime->sparks.count; i++) {
        const struct spark_report *report = &part->runtime->sparks.at[i];
        if (!run_part_contains(part, report->time))
            continue;

        for (size_t fate = 0; fate < SPARK_FATE_COUNT; fate++)
            add_to(&figures->sparks[fate], report->counts[fate]);
    }
}

/* The tracks have one running activity for each capability, in their order. */
static void measure_running(struct run_figures *figures, const struct run_part *part)
{
    for (size_t i = 0; i < part->tracks->activities.count; i++) {
        const struct activity *activity = &part->tracks->activities.at[i];
        if (activity->state != ACTIVITY_RUNNING)
            continue;

        int64_t running = 0;
        for (size_t range = 0; range < part->range_count; range++)
            running += activity_within(activity, part->ranges[range]);
        vec_push(&figures->running, running);
    }
}

/* The chosen time in one stage of the run during which no collection was under way. */
static int64_t time_outside_collections(const struct run_part *part, struct time_range stage)
{
    int64_t time = run_part_overlap(part, stage);
    for (size_t i = 0; i < part->runtime->collections.count && time > 0; i++) {
        const struct time_range range = part->runtime->collections.at[i].range;
        time -= run_part_overlap(part, time_range_overlap(range, stage));
    }
    return MAX(time, 0);
}

struct run_figures run_figures_measure(const struct run_part *part)
{
    const struct time_range run = part->runtime->run;
    const struct time_range program = part->runtime->program;
    struct run_figures figures = {
        .elapsed = run_part_overlap(part, run),
        .start_up = time_outside_collections(part, (struct time_range){run.start, program.start}),
        .mutator = time_outside_collections(part, program),
        .exit = time_outside_collections(part, (struct time_range){program.end, run.end}),
        .max_live = NOT_MEASURED,
        .max_slop = NOT_MEASURED,
        .max_heap = NOT_MEASURED};

    measure_collections(&figures, part);
    measure_heap(&figures, part);

    measure_sparks(&figures, part);
    measure_running(&figures, part);

    /* Before GHC 7.6, a log has only the times of the collections. */
    if (part->runtime->collections.count && figures.generations.count == 0)
        figures.copied = NOT_MEASURED;

    /* Only the scheduler's events tell where the program begins and ends. */
    if (!part->runtime->has_scheduler)
        figures.start_up = figures.exit = NOT_MEASURED;
    return figures;
}

void run_figures_free(struct run_figures *figures)
{
    vec_free(&figures->generations);
    vec_free(&figures->running);
}

int64_t run_figures_running(const struct run_figures *figures)
{
    int64_t sum = 0;
    for (size_t i = 0; i < figures->running.count; i++)
        add_to(&sum, figures->running.at[i]);
    return sum;
}

int64_t run_figures_spark_count(const struct run_figures *figures)
{
    const int64_t turned_away =
        saturating_add(figures->sparks[SPARKS_DUD], figures->sparks[SPARKS_OVERFLOWED]);
    return saturating_add(figures->sparks[SPARKS_CREATED], turned_away);
}

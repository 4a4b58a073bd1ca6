#include "query/runtime/summary.h"

#include "base/arithmetic.h"
#include "units/amount.h"

#include <inttypes.h>

enum {
    LINE_WIDTH = 78,
    LEFT_WIDTH = 49, /* of the figures of memory, beside which stand those of time */
    LABEL_WIDTH = 13,
    BYTES_WIDTH = 18,
    TIME_LABEL_WIDTH = 8,
    TIME_WIDTH = 12,
    MEBIBYTE = 1 << 20
};

static void add_size(struct buffer *out, const char *label, int64_t size, const char *unit)
{
    buffer_printf(out, "%-*s", LABEL_WIDTH, label);
    const size_t start = out->count;
    if (size == NOT_MEASURED)
        buffer_add_byte(out, '-');
    else
        amount_add_grouped(out, (uint64_t)size);

    buffer_align_right(out, start, BYTES_WIDTH);
    if (size != NOT_MEASURED)
        buffer_printf(out, " %s", unit);
}

static void add_time(struct buffer *out, const char *label, int64_t nanoseconds)
{
    buffer_printf(out, "%-*s", TIME_LABEL_WIDTH, label);
    const size_t start = out->count;
    if (nanoseconds == NOT_MEASURED)
        buffer_add_byte(out, '-');
    else
        seconds_add(out, nanoseconds, 3);
    buffer_align_right(out, start, TIME_WIDTH);
}

/* Ends the line that began at `start` with a time and its share of the elapsed time. */
static void end_with_time(struct buffer *out, size_t start, const char *label, int64_t nanoseconds,
                          int64_t elapsed)
{
    buffer_repeat(out, ' ', LEFT_WIDTH - MIN(out->count - start, LEFT_WIDTH - 1));
    add_time(out, label, nanoseconds);
    if (nanoseconds != NOT_MEASURED)
        buffer_printf(out, " %6.1f%%", 100 * ratio_of(nanoseconds, elapsed));
    buffer_add_byte(out, '\n');
}

static void add_memory_and_times(struct buffer *out, const struct run_figures *figures)
{
    const int64_t elapsed = figures->elapsed;
    size_t start = out->count;
    add_size(out, "Allocated", figures->allocated, "bytes");
    end_with_time(out, start, "Start-up", figures->start_up, elapsed);

    start = out->count;
    add_size(out, "Copied in GC", figures->copied, "bytes");
    end_with_time(out, start, "Mutator", figures->mutator, elapsed);

    start = out->count;
    add_size(out, "Max residency", figures->max_live, "bytes");
    if (figures->live_samples)
        buffer_printf(out, " (of %" PRId64 ")", figures->live_samples);
    end_with_time(out, start, "GC", figures->collections.nanoseconds, elapsed);

    start = out->count;
    add_size(out, "Max slop", figures->max_slop, "bytes");
    end_with_time(out, start, "Exit", figures->exit, elapsed);

    start = out->count;
    const bool has_size = figures->max_heap != NOT_MEASURED;
    add_size(out, "Memory in use", has_size ? figures->max_heap / MEBIBYTE : NOT_MEASURED, "MiB");
    end_with_time(out, start, "Elapsed", elapsed, elapsed);
}

static void add_rates(struct buffer *out, const struct run_figures *figures)
{
    buffer_printf(out, "Productivity %.1f%%", 100 * ratio_of(figures->mutator, figures->elapsed));

    int64_t rate = 0;
    if (figures->allocated > 0 && figures->mutator > 0 &&
        round_to_integer(1e9 * ratio_of(figures->allocated, figures->mutator), &rate)) {
        buffer_add_string(out, "; the mutator allocates ");
        amount_add(out, &plain_bytes, rate);
        buffer_add_string(out, "/s");
    }
    if (figures->copied_in_parallel)
        buffer_printf(out, "; GC work balance %.2f%%",
                      100 * ratio_of(figures->balanced, figures->copied_in_parallel));
    buffer_add_byte(out, '\n');
}

static void add_sparks(struct buffer *out, const struct run_figures *figures)
{
    const int64_t *sparks = figures->sparks;
    buffer_printf(out,
                  "Sparks %" PRId64 " (%" PRId64 " converted, %" PRId64 " overflowed, %" PRId64
                  " dud, %" PRId64 " GC'd, %" PRId64 " fizzled)\n",
                  run_figures_spark_count(figures), sparks[SPARKS_CONVERTED],
                  sparks[SPARKS_OVERFLOWED], sparks[SPARKS_DUD], sparks[SPARKS_COLLECTED],
                  sparks[SPARKS_FIZZLED]);
}

/* Of more capabilities than a line holds, it gives the least and the most busy. */
static void add_capabilities(struct buffer *out, const struct run_figures *figures)
{
    const size_t start = out->count;
    const size_t count = figures->running.count;
    double least = 100;
    double most = 0;

    buffer_printf(out, "%zu %s Haskell ", count,
                  count == 1 ? "capability runs" : "capabilities run");
    const size_t list = out->count;
    for (size_t i = 0; i < count; i++) {
        const double percent = 100 * ratio_of(figures->running.at[i], figures->elapsed);
        least = MIN(least, percent);
        most = MAX(most, percent);
        buffer_printf(out, "%s%.0f%%", i ? ", " : "", percent);
    }

    const char *const ending = " of the time";
    if (out->count - start + strlen(ending) > LINE_WIDTH) {
        out->count = list;
        buffer_printf(out, "from %.0f%% to %.0f%%", least, most);
    }
    buffer_printf(out, "%s\n", ending);
}

static void add_missing_flags(struct buffer *out, const struct runtime *runtime)
{
    if (!runtime->has_collector)
        buffer_add_string(out, "The log has no GC events; +RTS -l or -l-ag records them.\n");
    if (!runtime->has_scheduler)
        buffer_add_string(out, "The log has no thread events; +RTS -l or -l-as records them.\n");
}

void summary_add_lines(struct buffer *lines, const struct run_part *part,
                       const struct run_figures *figures)
{
    const struct runtime *runtime = part->runtime;
    if (runtime->has_collector) {
        add_memory_and_times(lines, figures);
        add_rates(lines, figures);
    } else {
        add_time(lines, "Elapsed", figures->elapsed);
        buffer_add_byte(lines, '\n');
    }

    if (run_figures_spark_count(figures) || figures->sparks[SPARKS_CONVERTED])
        add_sparks(lines, figures);
    if (figures->running.count)
        add_capabilities(lines, figures);
    add_missing_flags(lines, runtime);
}

static void state(struct table *table, const char *key, int64_t value)
{
    if (value != NOT_MEASURED)
        table_state_amount(table, key, &plain_count, value);
}

static void state_percent(struct table *table, const char *key, int64_t part, int64_t whole)
{
    static const struct metric hundredths = {.name = "percent", .unit = "percent", .decimals = 2};
    if (whole > 0)
        table_state_amount(table, key, &hundredths, share_of(10000, ratio_of(part, whole)));
}

static void state_collector(struct table *table, const struct run_figures *figures)
{
    state(table, "start_up_nanoseconds", figures->start_up);
    state(table, "mutator_nanoseconds", figures->mutator);
    state(table, "gc_nanoseconds", figures->collections.nanoseconds);
    state(table, "exit_nanoseconds", figures->exit);
    state_percent(table, "productivity_percent", figures->mutator, figures->elapsed);
    state(table, "collections", figures->collections.count);

    state(table, "allocated_bytes", figures->allocated);
    state(table, "copied_bytes", figures->copied);
    state(table, "max_live_bytes", figures->max_live);
    state(table, "live_samples", figures->live_samples);
    state(table, "max_slop_bytes", figures->max_slop);
    state(table, "max_heap_bytes", figures->max_heap);
    state_percent(table, "work_balance_percent", figures->balanced, figures->copied_in_parallel);
}

static void state_sparks(struct table *table, const struct run_figures *figures)
{
    state(table, "sparks", run_figures_spark_count(figures));
    state(table, "sparks_created", figures->sparks[SPARKS_CREATED]);
    state(table, "sparks_converted", figures->sparks[SPARKS_CONVERTED]);
    state(table, "sparks_overflowed", figures->sparks[SPARKS_OVERFLOWED]);
    state(table, "sparks_dud", figures->sparks[SPARKS_DUD]);
    state(table, "sparks_collected", figures->sparks[SPARKS_COLLECTED]);
    state(table, "sparks_fizzled", figures->sparks[SPARKS_FIZZLED]);
}

void summary_state_facts(struct table *table, const struct runtime *runtime,
                         const struct run_figures *figures)
{
    state(table, "elapsed_nanoseconds", figures->elapsed);
    state(table, "capabilities", (int64_t)runtime->capabilities.count);
    if (runtime->has_scheduler)
        state(table, "running_nanoseconds", run_figures_running(figures));
    if (runtime->has_collector)
        state_collector(table, figures);
    if (runtime->has_sparks)
        state_sparks(table, figures);
}

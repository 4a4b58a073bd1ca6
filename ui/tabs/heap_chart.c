#include "ui/tabs/heap_chart.h"

#include "base/arithmetic.h"
#include "base/sort.h"
#include "document/runtime/runtime.h"
#include "ui/widgets/short_name.h"
#include "ui/widgets/strips.h"
#include "units/amount.h"

enum { AXIS_CELLS = 9 };

/* No series has it. */
#define HEAP_SIZE_MARK "~"

/* The bands with the largest sizes get a series each. */
void heap_chart_start(struct heap_chart *chart, const struct heap *heap,
                      const struct tracks *tracks)
{
    struct keyed *ranked = memory_alloc(heap->bands.count, sizeof *ranked);
    size_t count = 0;
    for (band_id band = 0; band < heap->bands.count; band++)
        if (!heap->bands.at[band].is_whole_heap)
            ranked[count++] = (struct keyed){key_descending(heap->bands.at[band].most), band};
    sort_keyed(ranked, count);

    chart->heap = heap;
    chart->heap_size = tracks_find_counter(tracks, COUNTER_HEAP_SIZE);
    chart->spans = span_levels_make(tracks);
    chart->series_of = memset(memory_alloc(heap->bands.count, 1), OTHER_SERIES, heap->bands.count);
    for (size_t series = 0; series < OTHER_SERIES; series++) {
        chart->band_of[series] = series < count ? ranked[series].id : NO_ID;
        if (series < count)
            chart->series_of[ranked[series].id] = (uint8_t)series;
    }
    free(ranked);
}

void heap_chart_free(struct heap_chart *chart)
{
    free(chart->series_of);
    span_levels_free(&chart->spans);
    vec_free(&chart->columns);
}

static void pen_mark(struct pen *pen, unsigned series)
{
    pen_repeat(pen, STYLE_SERIES + series, glyphs()->series[series], 1);
}

void pen_series(struct pen *pen, const struct heap_chart *chart, band_id band)
{
    struct pen cell = pen_take(pen, 1);
    cell.over = STYLE_PLAIN;
    pen_mark(&cell, chart->series_of[band]);
}

static int column_of(const struct heap *heap, size_t census, int width)
{
    const double first = (double)heap->censuses.at[0].nanoseconds,
                 last = (double)vec_last(&heap->censuses)->nanoseconds;
    const double along =
        last > first ? ((double)heap->censuses.at[census].nanoseconds - first) / (last - first)
                     : (double)census / (double)MAX(heap->censuses.count - 1, 1);
    return (int)(along * (width - 1) + 0.5);
}

static struct chart_column add_up_bands(const struct heap_chart *chart, size_t index)
{
    struct chart_column column = {.heap_size = 0};
    struct census_cursor cursor = census_cursor_start(chart->heap, index);
    while (census_cursor_advance(&cursor))
        column.bytes[chart->series_of[cursor.band]] += cursor.bytes;
    return column;
}

/* A census that is only a total is drawn with the shares of the next one that has bands. */
static struct chart_column measure(const struct heap_chart *chart, size_t index)
{
    const struct census *censuses = chart->heap->censuses.at;
    const size_t model = heap_detailed_census(chart->heap, index, 1);
    if (model == index || censuses[model].total == 0)
        return add_up_bands(chart, index);

    struct chart_column column = add_up_bands(chart, model);
    for (size_t series = 0; series < SERIES_COUNT; series++)
        column.bytes[series] =
            share_of(censuses[index].total, ratio_of(column.bytes[series], censuses[model].total));
    return column;
}

/* A column shows the largest census that falls in it, so that no spike is lost; between censuses
 * it slopes from one to the next. */
static void fill_columns(struct heap_chart *chart, int width)
{
    const struct heap *heap = chart->heap;
    chart->columns.count = 0;
    for (size_t census = 0; census < heap->censuses.count;) {
        const int x = column_of(heap, census, width);
        size_t largest = census;
        for (; census < heap->censuses.count && column_of(heap, census, width) == x; census++)
            largest = heap->censuses.at[census].total > heap->censuses.at[largest].total ? census
                                                                                         : largest;
        const struct chart_column to = measure(chart, largest);
        const struct chart_column from = chart->columns.count ? *vec_last(&chart->columns) : to;
        for (int gap = x + 1 - (int)chart->columns.count, step = 1; step <= gap; step++) {
            struct chart_column between = {.heap_size = 0};
            for (size_t series = 0; series < SERIES_COUNT; series++)
                between.bytes[series] =
                    from.bytes[series] +
                    share_of(to.bytes[series] - from.bytes[series], (double)step / gap);
            vec_push(&chart->columns, between);
        }
    }
    while (chart->columns.count < (size_t)width) {
        const struct chart_column only = *vec_last(&chart->columns);
        vec_push(&chart->columns, only);
    }
}

/* Each column gets the most that the heap was during its time. */
static void fill_heap_sizes(struct heap_chart *chart)
{
    const struct heap *heap = chart->heap;
    const struct counter *counter = chart->heap_size;
    chart->top = 0;
    for (size_t census = 0; census < heap->censuses.count; census++)
        chart->top = MAX(chart->top, heap->censuses.at[census].total);
    if (!counter)
        return;

    const int64_t first = heap->censuses.at[0].nanoseconds;
    const int64_t duration = vec_last(&heap->censuses)->nanoseconds - first;
    const double steps = (double)chart->columns.count - 1;
    size_t next = 0;
    int64_t size = 0;

    for (size_t x = 0; x < chart->columns.count; x++) {
        const int64_t end = first + share_of(duration, ((double)x + 0.5) / steps);
        int64_t most = 0;
        for (; next < counter->points.count && counter->points.at[next].time <= end; next++) {
            size = counter->points.at[next].value;
            if (counter->points.at[next].time >= first)
                most = MAX(most, size);
        }
        chart->columns.at[x].heap_size = MAX(most, size);
        chart->top = MAX(chart->top, chart->columns.at[x].heap_size);
    }
}

static void pen_label(struct pen *pen, const struct metric *metric, int64_t value, int width)
{
    struct buffer text = {0};
    amount_add(&text, metric, value);
    pen_right(pen, STYLE_QUIET, buffer_text(&text), width ? width : (int)text.count);
    vec_free(&text);
}

/* From the top; -1 if it is not known. */
static int line_of_heap_size(const struct heap_chart *chart, size_t x, int height)
{
    const int64_t size = chart->columns.at[x].heap_size;
    if (size == 0)
        return -1;
    return MIN((int)((1 - ratio_of(size, chart->top)) * height), height - 1);
}

static void draw_plot(const struct heap_chart *chart, struct area plot)
{
    const int64_t peak = chart->top;
    for (int line = 0; line < plot.height; line++) {
        struct pen pen = pen_on(plot, line);
        const bool is_labelled = line == 0 || (line == plot.height / 2 && plot.height > 3);
        if (is_labelled)
            pen_label(&pen, &plain_bytes,
                      share_of(peak, (double)(plot.height - line) / plot.height), AXIS_CELLS - 1);
        else
            pen_take(&pen, AXIS_CELLS - 1);
        pen_string(&pen, STYLE_QUIET, is_labelled ? glyphs()->tick : glyphs()->border);
        const double level = (double)peak * (plot.height - line - 0.5) / plot.height;
        for (size_t x = 0; x < chart->columns.count; x++) {
            unsigned series = 0;
            for (double sum = 0; series < SERIES_COUNT &&
                                 (sum += (double)chart->columns.at[x].bytes[series]) <= level;)
                series++;
            if (series < SERIES_COUNT)
                pen_mark(&pen, series);
            else if (line == line_of_heap_size(chart, x, plot.height))
                pen_string(&pen, STYLE_STRONG, HEAP_SIZE_MARK);
            else
                pen_take(&pen, 1);
        }
    }
}

static void draw_time_axis(const struct heap *heap, struct area area, int width, size_t census,
                           size_t base_census)
{
    struct pen axis = pen_on(area, 0), labels = pen_on(area, 1);
    pen_label(&axis, &plain_bytes, 0, AXIS_CELLS - 1);
    pen_string(&axis, STYLE_QUIET, glyphs()->corner);
    for (int x = 0; x < width; x++) {
        const bool is_current = x == column_of(heap, census, width);
        const bool is_base =
            base_census < heap->censuses.count && x == column_of(heap, base_census, width);
        pen_string(&axis, is_current || is_base ? STYLE_NOTICE : STYLE_QUIET,
                   is_current ? "^"
                   : is_base  ? "b"
                              : glyphs()->rule);
    }
    const int64_t first = heap->censuses.at[0].nanoseconds,
                  last = vec_last(&heap->censuses)->nanoseconds;
    const int start = labels.x + AXIS_CELLS;
    const struct metric *clock = heap->clock ? heap->clock : &plain_nanoseconds;
    pen_take(&labels, AXIS_CELLS);
    pen_label(&labels, clock, first, 0);
    if (last > first && width > 30) {
        pen_label(&labels, clock, first / 2 + last / 2, start + width / 2 + 3 - labels.x);
        pen_label(&labels, clock, last, start + width - labels.x);
    }
}

/* From the top down, as the series are stacked. */
static void draw_legend(const struct heap_chart *chart, struct area area)
{
    if (chart->heap_size && area.height > 1) {
        struct pen pen = pen_on(area_take_top(&area, 1), 0);
        pen_string(&pen, STYLE_STRONG, "  " HEAP_SIZE_MARK);
        pen_string(&pen, STYLE_PLAIN, " heap size");
    }

    int line = 0;
    for (unsigned series = SERIES_COUNT; series-- > 0;) {
        const bool is_other = series == OTHER_SERIES;
        if ((is_other ? chart->heap->bands.count <= OTHER_SERIES
                      : chart->band_of[series] == NO_ID) ||
            (int)series >= area.height)
            continue;
        struct pen pen = pen_on(area, line++);
        pen_take(&pen, 2);
        pen_mark(&pen, series);
        pen_take(&pen, 1);

        const struct text name =
            is_other ? TEXT("(others)") : chart->heap->bands.at[chart->band_of[series]].name;
        struct buffer shortened = {0};
        pen_text(&pen, STYLE_PLAIN, short_label(&shortened, name, pen_room(&pen)));
        vec_free(&shortened);
    }
}

/* The first and the last census are in the middles of the first and the last column. */
static void draw_spans(const struct heap_chart *chart, struct area *area, int width)
{
    enum { LEAST_PLOT_LINES = 4 };
    const struct time_range censused = {chart->heap->censuses.at[0].nanoseconds,
                                        vec_last(&chart->heap->censuses)->nanoseconds};
    const int64_t step = time_range_length(censused) / (width - 1);
    if (chart->spans.count == 0 || step <= 0 || area->height <= LEAST_PLOT_LINES)
        return;

    struct pen pen = pen_on(area_take_top(area, 1), 0);
    pen_take(&pen, AXIS_CELLS);
    strip_draw_spans(pen, (struct slices){censused.start - step / 2, step, width}, &chart->spans,
                     span_levels_main(&chart->spans), NULL);
}

void heap_chart_draw(struct heap_chart *chart, struct area area, size_t census, size_t base_census)
{
    struct area legend = area;
    legend.width = area.width >= 60 ? area.width * 3 / 10 : 0;
    area.width -= legend.width;
    legend.left += area.width;
    const int width = area.width - AXIS_CELLS;
    if (width < 2 || area.height < 3)
        return;
    if (chart->columns.count != (size_t)width) {
        fill_columns(chart, width);
        fill_heap_sizes(chart);
    }
    draw_time_axis(chart->heap, area_take_bottom(&area, 2), width, census, base_census);
    draw_spans(chart, &area, width);
    draw_plot(chart, area);
    draw_legend(chart, legend);
}

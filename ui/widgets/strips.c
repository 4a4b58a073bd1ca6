#include "ui/widgets/strips.h"

#include "base/escape.h"
#include "query/samples/time_text.h"

enum { HEIGHTS = 7, LEAST_CELLS_BETWEEN_TICKS = 10 };

/* The tallest stops short of the cell's top, so that a full strip does not join the one above. */
const char *strip_glyph(int64_t value, int64_t full)
{
    static const char *const ascii[HEIGHTS] = {"_", "_", "-", "=", "=", "#", "#"};
    static const char *const unicode[HEIGHTS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇"};
    if (value <= 0)
        return " ";

    const int height = (int)(MIN(MAX(ratio_of(value, full), 0), 1) * HEIGHTS + 0.5);
    const int index = MAX(height, 1) - 1;
    return locale_is_utf8() ? unicode[index] : ascii[index];
}

int64_t strip_largest(const int64_t *values, int count)
{
    int64_t largest = 0;
    for (int i = 0; i < count; i++)
        largest = MAX(largest, values[i]);
    return largest;
}

static void draw_span(struct pen pen, struct text name, bool starts_here, bool is_picked)
{
    if (is_picked)
        pen.over = STYLE_CURSOR;
    if (starts_here)
        pen_string(&pen, STYLE_QUIET, "|");

    /* An ellipsis would leave no room for the name of a short span. */
    pen_text(&pen, STYLE_STRONG, text_head(name, pen_room(&pen)));
    pen_repeat(&pen, STYLE_QUIET, glyphs()->rule, pen_room(&pen));
}

/* A cell that two spans share goes to the later one, whose edge it then shows. */
void strip_draw_spans(struct pen pen, struct slices slices, const struct span_levels *levels,
                      size_t level, const struct time_span *picked)
{
    const int left = pen.x;
    size_t place = span_levels_find(levels, level, slices.start);
    while (place < levels->at[level].count) {
        const struct time_span *span = span_levels_at(levels, level, place);
        const int first = slices_index(slices, span->range.start);
        if (first == slices.count)
            break;

        const int last = MIN(slices_index(slices, span->range.end - 1), slices.count - 1);
        struct pen cells = pen;
        cells.x = left + MAX(first, 0);
        draw_span(pen_take(&cells, last + 1 - MAX(first, 0)),
                  levels->tracks->span_names.texts.at[span->name], first >= 0, span == picked);

        /* However many spans lie within the last cell, one that reaches its end comes next. */
        const size_t reaching = span_levels_find(levels, level, slices_time(slices, last + 1) - 1);
        place = MAX(place + 1, reaching);
    }
}

/* One, two or five times a power of ten. */
static int64_t tick_distance(struct slices slices)
{
    /* Times far into a run are longer to write. */
    int cells = LEAST_CELLS_BETWEEN_TICKS;
    for (int64_t steps = slices.start / slices.step; steps >= 10000; steps /= 10)
        cells++;

    const int64_t least = saturating_multiply(slices.step, cells);
    int64_t unit = 1;
    while (unit <= least / 10)
        unit *= 10;

    static const int64_t multiples[] = {1, 2, 5};
    for (size_t i = 0; i < LENGTH(multiples); i++)
        if (unit * multiples[i] >= least)
            return unit * multiples[i];
    return saturating_multiply(unit, 10);
}

static int64_t last_tick_by_end_of(struct slices slices, int index)
{
    return time_round_down(slices_time(slices, index + 1) - 1, tick_distance(slices));
}

bool strip_has_tick(struct slices slices, int index)
{
    return last_tick_by_end_of(slices, index) >= slices_time(slices, index);
}

void strip_draw_times(struct pen pen, struct slices slices)
{
    const int left = pen.x;
    struct buffer label = {0};
    for (int index = 0; index < slices.count; index++) {
        if (!strip_has_tick(slices, index) || left + index < pen.x)
            continue;

        label.count = 0;
        time_add_rounded(&label, last_tick_by_end_of(slices, index), tick_distance(slices));
        pen_take(&pen, left + index - pen.x);
        if ((int)label.count <= pen_room(&pen))
            pen_text(&pen, STYLE_QUIET, buffer_text(&label));
        pen_take(&pen, 1);
    }
    vec_free(&label);
}

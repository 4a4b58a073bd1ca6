#include "ui/state/time_moves.h"

#include "query/filter/name_list.h"
#include "query/samples/choose.h"
#include "query/samples/time_text.h"
#include "ui/state/history.h"

static struct slices whole_run_slices(const struct time_state *time)
{
    return slices_cover(time->extent, time->place.width);
}

struct slices time_slices(const struct time_state *time)
{
    if (time_range_is_empty(time->place.window))
        return whole_run_slices(time);

    /* The columns that rounding leaves over are used too, as far as the run goes. */
    struct slices slices = slices_cover(time->place.window, time->place.width);
    slices.count = MAX(time->place.width, slices.count);
    slices.count = MIN(slices_index(slices, time->extent.end - 1) + 1, slices.count);
    return slices;
}

static struct time_range column_at_time(const struct time_state *time, int64_t at)
{
    const int64_t step = time_slices(time).step;
    const int64_t start = time_round_down(at, step);
    const struct time_range column = {start, saturating_add(start, step)};
    return time_range_overlap(column, time->extent);
}

struct time_range time_cursor_column(const struct time_state *time)
{
    return column_at_time(time, time->place.cursor);
}

struct time_range time_focus(const struct time_state *time)
{
    if (!time_range_is_empty(time->place.mark))
        return time->place.mark;
    return time_cursor_column(time);
}

/* Puts the cursor in a column of that length, as near to `column` as the ends of the run allow. */
static void place_window(struct time_state *time, int64_t step, int column)
{
    struct time_place *place = &time->place;
    if (step >= whole_run_slices(time).step) {
        place->window = (struct time_range){0};
        return;
    }

    const int width = MAX(place->width, 2);
    const struct slices from_cursor = {time_round_down(place->cursor, step), step, width};
    const struct slices from_end = {time_round_down(time->extent.end - 1, step), step, width};

    int64_t start = slices_time(from_cursor, -column);
    start = MIN(start, slices_time(from_end, 1 - width));
    start = MAX(start, time_round_down(time->extent.start, step));
    place->window = slices_range((struct slices){start, step, width});
}

static void extend_mark(struct time_state *time)
{
    struct time_place *place = &time->place;
    const struct time_range first = column_at_time(time, MIN(place->anchor, place->cursor));
    const struct time_range last = column_at_time(time, MAX(place->anchor, place->cursor));
    place->mark = (struct time_range){first.start, last.end};
}

void time_move_to(struct time_state *time, int64_t cursor)
{
    struct time_place *place = &time->place;
    const struct slices slices = time_slices(time);
    place->cursor = MAX(MIN(cursor, time->extent.end - 1), time->extent.start);

    /* Half a window at a time, so that a held key redraws the strips only now and then. */
    const int column = slices_index(slices, place->cursor);
    if (column < 0 || column == slices.count)
        place_window(time, slices.step, place->width / 2);

    if (place->is_marking)
        extend_mark(time);
    else
        time_clear_mark(time);
}

void time_move_by(struct time_state *time, int columns)
{
    const int64_t distance = saturating_multiply(time_slices(time).step, columns);
    time_move_to(time, saturating_add(time->place.cursor, distance));
}

void time_choose_lane(struct time_state *time, struct text value)
{
    time->place.lane.count = 0;
    buffer_add(&time->place.lane, value);
    time->place.has_lane = true;
}

bool time_zoom(struct time_state *time, bool in)
{
    const struct slices slices = time_slices(time);
    const int64_t step = in ? slices.step / 2 : saturating_multiply(slices.step, 2);
    if (in ? step == 0 : time_range_is_empty(time->place.window))
        return false;

    /* The cursor comes half way to the middle, so that both its sides stay in sight. */
    const int column = (slices_index(slices, time->place.cursor) + time->place.width / 2) / 2;
    place_window(time, slices_round_step(step), column);
    return true;
}

static struct time_range with_margins(const struct time_state *time, struct time_range range,
                                      int64_t margin)
{
    const struct time_range wider = {saturating_add(range.start, -margin),
                                     saturating_add(range.end, margin)};
    return time_range_overlap(wider, time->extent);
}

void time_zoom_to(struct time_state *time, struct time_range range)
{
    struct time_place *place = &time->place;
    const struct time_range window = with_margins(time, range, time_range_length(range) / 20);
    if (time_ranges_equal(window, place->window) || time_ranges_equal(window, time->extent))
        place->window = (struct time_range){0};
    else
        place->window = window;
}

void time_toggle_mark(struct time_state *time)
{
    struct time_place *place = &time->place;
    if (time_clear_mark(time))
        return;

    place->is_marking = true;
    place->anchor = place->cursor;
    extend_mark(time);
}

void time_set_mark(struct time_state *time, struct time_range range)
{
    time->place.is_marking = false;
    time_move_to(time, range.start);
    time->place.mark = time_range_overlap(range, time->extent);
}

bool time_clear_mark(struct time_state *time)
{
    const bool had_mark = !time_range_is_empty(time->place.mark);
    time->place.mark = (struct time_range){0};
    time->place.is_marking = false;
    return had_mark;
}

bool time_show_range(struct ui_state *ui, struct time_range range)
{
    if (!document_has_timeline(&ui->session->document))
        return false;

    struct time_state *time = time_state_of(ui);
    range.end = MAX(range.end, saturating_add(range.start, 1));
    time_set_mark(time, range);
    time->place.window = with_margins(time, range, time_range_length(range));
    state_show_tab_named(ui, TIMELINE_NAME);
    return true;
}

static const struct time_span *span_of_range(const struct span_levels *levels,
                                             struct time_range range)
{
    for (size_t level = 0; level < levels->count; level++) {
        const size_t place = span_levels_find(levels, level, range.start);
        if (place < levels->at[level].count &&
            time_ranges_equal(span_levels_at(levels, level, place)->range, range))
            return span_levels_at(levels, level, place);
    }
    return NULL;
}

const struct time_span *time_marked_span(const struct time_state *time)
{
    return span_of_range(&time->levels, time->place.mark);
}

const struct time_span *time_span_at_cursor(const struct time_state *time, size_t level)
{
    const struct span_levels *levels = &time->levels;
    if (level >= levels->count)
        return NULL;

    /* As the strip does, prefer the span that reaches the end of the column. */
    const struct time_range column = time_cursor_column(time);
    const int64_t reaches[] = {column.end - 1, column.start};
    for (size_t i = 0; i < LENGTH(reaches); i++) {
        const size_t place = span_levels_find(levels, level, reaches[i]);
        if (place < levels->at[level].count &&
            span_levels_at(levels, level, place)->range.start < column.end)
            return span_levels_at(levels, level, place);
    }
    return NULL;
}

bool time_step_span(struct ui_state *ui, size_t level, int direction)
{
    struct time_state *time = time_state_of(ui);
    const struct span_levels *levels = &time->levels;
    if (level >= levels->count) {
        state_say(ui, "This profile has no spans; %s", HOW_TO_MARK_SPANS);
        return false;
    }

    const size_t count = levels->at[level].count;
    const int64_t from = time->place.cursor;
    size_t place = span_levels_find(levels, level, from);
    if (place < count) {
        const struct time_range here = span_levels_at(levels, level, place)->range;
        const bool has_begun = here.start < from;
        const bool is_marked = time_ranges_equal(here, time->place.mark);
        if (has_begun || (direction > 0 && is_marked))
            place++;
    }
    if (direction < 0)
        place += count - 1;

    time_set_mark(time, span_levels_at(levels, level, place % count)->range);
    return true;
}

/* Without the choice of time for one side. To be freed. */
static struct recipe recipe_without_time(const struct ui_state *ui, bool of_baseline)
{
    struct recipe recipe = recipe_copy(&ui->analysis.recipe);
    filter_vec *filters = &recipe.filters;
    size_t kept = 0;
    for (size_t i = 0; i < filters->count; i++) {
        const enum filter_kind kind = filters->at[i].kind;
        if (!filter_chooses_time(kind) || filter_chooses_baseline(kind) != of_baseline)
            filters->at[kept++] = filters->at[i];
    }
    filters->count = kept;
    return recipe;
}

bool time_choose(struct ui_state *ui, enum filter_kind kind, struct text argument)
{
    struct recipe recipe = recipe_without_time(ui, filter_chooses_baseline(kind));
    size_t newest = SIZE_MAX;
    if (argument.length) {
        const struct filter filter = {.kind = kind,
                                      .argument = functions_keep(state_functions(ui), argument)};
        newest = recipe_add_filter(&recipe, filter);
    }

    const bool changed = history_change_filters(ui, &recipe.filters, newest);
    vec_free(&recipe.filters);
    return changed;
}

static bool has_namesake(const struct tracks *tracks, const struct time_span *span)
{
    for (size_t i = 0; i < tracks->spans.count; i++)
        if (tracks->spans.at[i].name == span->name && &tracks->spans.at[i] != span)
            return true;
    return false;
}

/* A span goes by its name where that says which it is, as a name means the same in the next run. */
static bool choose_for_side(struct ui_state *ui, struct time_range range, bool is_baseline)
{
    const struct tracks *tracks = &ui->session->document.tracks;
    const struct time_span *span = span_of_range(&time_state_of(ui)->levels, range);
    struct buffer argument = {0};
    enum filter_kind kind;
    if (span && !has_namesake(tracks, span)) {
        kind = is_baseline ? FILTER_BASE_DURING : FILTER_DURING;
        name_list_add(&argument, tracks->span_names.texts.at[span->name]);
    } else {
        kind = is_baseline ? FILTER_BASE_TIME : FILTER_TIME;
        time_range_add_exact(&argument, range);
    }

    const bool changed = time_choose(ui, kind, buffer_text(&argument));
    vec_free(&argument);
    return changed;
}

bool time_choose_range(struct ui_state *ui, struct time_range range)
{
    return choose_for_side(ui, range, false);
}

static bool is_baseline(const struct analysis *analysis, struct time_range range)
{
    const time_range_vec *ranges = &analysis->base_selection.ranges;
    return ranges->count == 1 && time_ranges_equal(ranges->at[0], range);
}

void time_toggle_baseline(struct ui_state *ui, struct time_range range)
{
    if (ui->analysis.recipe.compare) {
        state_say(ui, "The baseline is another run; D ends that comparison");
    } else if (is_baseline(&ui->analysis, range)) {
        if (time_choose(ui, FILTER_BASE_TIME, TEXT("")))
            state_say(ui, "That range is no longer the baseline");
    } else if (choose_for_side(ui, range, true)) {
        /* The span stays marked, so that the next one is one key away. */
        ui->time->place.is_marking = false;
        state_say(ui, "That range is the baseline: mark another, and Enter compares the two; S "
                      "scales them to equal totals");
    }
}

void time_show_result(struct ui_state *ui)
{
    if (ui->analysis.recipe.shows_census)
        state_show_tab(ui, DOCUMENT_TAB);
    else if (ui->analysis.shown)
        state_show_tab(ui, TAB_TREE);
    else
        state_show_tab(ui, RUNTIME_TAB);
}

#include "ui/tabs/time_common.h"

#include "query/samples/time_text.h"
#include "ui/widgets/strips.h"
#include "units/amount.h"

/* J and K move by so many columns. */
enum { STRIDE = 8 };

bool time_draw_chosen(const struct analysis *analysis, struct time_range column, struct pen *pen)
{
    if (selection_meets(&analysis->selection, column))
        pen_string(pen, STYLE_NOTICE, "#");
    else if (!analysis->recipe.compare && selection_meets(&analysis->base_selection, column))
        pen_string(pen, STYLE_NOTICE, "b");
    else
        return false;
    return true;
}

void time_draw_axis(struct ui_state *ui, struct area area)
{
    const struct time_state *time = time_state_of(ui);
    const struct slices slices = time_slices(time);
    const int cursor = slices_index(slices, time->place.cursor);

    struct pen ruler = pen_on(area, 0);
    for (int x = 0; x < slices.count; x++) {
        const struct time_range column = slices_at(slices, x);
        if (x == cursor)
            pen_string(&ruler, STYLE_KEY, "^");
        else if (!time_range_is_empty(time_range_overlap(column, time->place.mark)))
            pen_string(&ruler, STYLE_KEY, "=");
        else if (!time_draw_chosen(&ui->analysis, column, &ruler))
            pen_string(&ruler, STYLE_QUIET,
                       strip_has_tick(slices, x) ? glyphs()->time_tick : glyphs()->rule);
    }
    strip_draw_times(pen_on(area, 1), slices);
}

void time_add_range(struct buffer *out, const struct time_state *time, struct time_range range,
                    const struct time_span *span)
{
    if (span) {
        buffer_add(out, time->levels.tracks->span_names.texts.at[span->name]);
        buffer_add_string(out, ", ");
    }
    time_range_add_rounded(out, range);
    buffer_add_string(out, " (");
    amount_add(out, &plain_nanoseconds, time_range_length(range));
    buffer_add_string(out, ")");
}

void time_add_lane_name(struct buffer *out, struct label lane)
{
    if (lane.key.length == 0)
        buffer_add_string(out, "all");
    else if (lane.value.length == 0)
        buffer_printf(out, "(no %.*s)", TEXT_ARG(lane.key));
    else if (text_equal(lane.key, LABEL_CAPABILITY))
        buffer_add_string(out, "cap ");
    buffer_add(out, lane.value);
}

void time_draw_subject(struct ui_state *ui, const struct time_subject *subject, struct pen pen)
{
    if (subject->search) {
        pen_string(&pen, STYLE_KEY, "/");
        pen_string(&pen, STYLE_STRONG, subject->search);
    } else if (subject->path.count) {
        pen_brief_function(&pen, STYLE_STRONG, state_names(ui), *vec_last(&subject->path));
    }
}

static bool move(struct time_state *time, enum action action)
{
    const int width = time->place.width;
    switch (action) {
    case ACTION_LEFT:
    case ACTION_RIGHT:
        time_move_by(time, action == ACTION_RIGHT ? 1 : -1);
        return true;
    case ACTION_PREVIOUS_SIBLING:
    case ACTION_NEXT_SIBLING:
        time_move_by(time, action == ACTION_NEXT_SIBLING ? STRIDE : -STRIDE);
        return true;
    case ACTION_HALF_UP:
    case ACTION_HALF_DOWN:
        time_move_by(time, action == ACTION_HALF_DOWN ? width / 2 : -width / 2);
        return true;
    case ACTION_PAGE_UP:
    case ACTION_PAGE_DOWN:
        time_move_by(time, action == ACTION_PAGE_DOWN ? width : -width);
        return true;
    case ACTION_FIRST:
    case ACTION_LAST:
        time_move_to(time, action == ACTION_LAST ? time->extent.end : time->extent.start);
        return true;
    default:
        return false;
    }
}

/* A range has a hot spot of its own, unless a search says what is being looked for. */
static void show_only(struct ui_state *ui, struct time_range range)
{
    if (!time_choose_range(ui, range))
        return;

    if (!ui->search.pattern)
        state_reopen_tree(ui);
    time_show_result(ui);
}

bool time_act(struct ui_state *ui, enum action action, size_t level, struct time_range usual)
{
    struct time_state *time = time_state_of(ui);
    const struct time_range range =
        time_range_is_empty(time->place.mark) ? usual : time->place.mark;

    switch (action) {
    case ACTION_MAGNIFY:
        if (!time_zoom(time, true))
            state_say(ui, "A column is one nanosecond already");
        return true;
    case ACTION_SHRINK:
        if (!time_zoom(time, false))
            state_say(ui, "The whole run is on show");
        return true;
    case ACTION_FOLD:
        time_zoom_to(time, range);
        return true;
    case ACTION_MARK:
        time_toggle_mark(time);
        return true;
    case ACTION_BACK:
        return time_clear_mark(time);
    case ACTION_EARLIER:
    case ACTION_EARLIER_SPAN:
        time_step_span(ui, level, -1);
        return true;
    case ACTION_LATER:
    case ACTION_LATER_SPAN:
        time_step_span(ui, level, 1);
        return true;
    case ACTION_BASELINE:
        time_toggle_baseline(ui, range);
        return true;
    case ACTION_ENTER:
        time->place.is_marking = false;
        show_only(ui, range);
        return true;
    default:
        return move(time, action);
    }
}

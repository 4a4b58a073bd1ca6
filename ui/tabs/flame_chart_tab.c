/* The flame chart: one thread's stacks in order of time. It shares the timeline's place. */
#include "query/samples/chart.h"
#include "ui/tabs/flame_frames.h"
#include "ui/tabs/time_common.h"
#include "ui/tabs/timeline_strips.h"
#include "ui/widgets/strips.h"
#include "units/amount.h"

struct flame_chart_tab {
    size_t depth; /* that the cursor wishes for; a shallower stack has it on its last frame */
    bool has_depth;
    size_t first_depth;
};

/* The lane on show. Its chart has no series if the filters leave no samples. */
struct lane_view {
    struct chart chart;
    struct label lane;
};

/* What is under the cursor. */
struct spot {
    size_t member;
    node_id node; /* TREE_ROOT for nothing */
    size_t depth;
};

static struct lane_view view_of(struct ui_state *ui)
{
    const struct lanes *lanes = time_lanes(ui);
    const struct time_place *place = &time_state_of(ui)->place;
    if (lanes->of.count == 0)
        return (struct lane_view){0};

    size_t lane = NO_ID;
    if (place->has_lane)
        lane = interner_find(&lanes->values, buffer_text(&place->lane));
    if (lane == NO_ID) {
        strip_lane_vec listed = strip_lanes_list(ui);
        lane = interner_find(&lanes->values, listed.at[0].label.value);
        vec_free(&listed);
    }
    if (lane == NO_ID)
        lane = 0;

    return (struct lane_view){chart_of(lanes, &lanes->of.at[lane]),
                              {time_lane_key(ui), lanes->values.texts.at[lane]}};
}

static size_t depth_of(const struct tree *tree, node_id node)
{
    size_t depth = 0;
    for (node = tree_parent(tree, node); node != TREE_ROOT; node = tree_parent(tree, node))
        depth++;
    return depth;
}

static struct spot spot_of(struct ui_state *ui, const struct flame_chart_tab *tab,
                           const struct lane_view *view)
{
    struct spot spot = {SIZE_MAX, TREE_ROOT, 0};
    if (view->chart.series)
        spot.member = chart_sample_for(&view->chart, time_cursor_column(time_state_of(ui)));
    if (spot.member != SIZE_MAX)
        spot.node = chart_node(&view->chart, spot.member);
    if (spot.node == TREE_ROOT)
        return spot;

    const struct tree *tree = &view->chart.lanes->profile->tree;
    spot.depth = depth_of(tree, spot.node);
    for (; tab->has_depth && spot.depth > tab->depth; spot.depth--)
        spot.node = tree_parent(tree, spot.node);
    return spot;
}

/* The node in each cell of an area, line by line; TREE_ROOT for none. To be freed. */
static node_id *fill_cells(const struct chart *chart, struct slices slices, size_t first_depth,
                           size_t lines)
{
    const struct tree *tree = &chart->lanes->profile->tree;
    const size_t columns = (size_t)slices.count;
    node_id *cells = ids_unset(lines * columns);

    for (int x = 0; x < slices.count; x++) {
        const size_t member = chart_sample_for(chart, slices_at(slices, x));
        node_id node = member == SIZE_MAX ? TREE_ROOT : chart_node(chart, member);
        if (node == TREE_ROOT)
            continue;

        for (size_t depth = depth_of(tree, node) + 1; depth-- > first_depth;) {
            if (depth - first_depth < lines)
                cells[(depth - first_depth) * columns + (size_t)x] = node;
            node = tree_parent(tree, node);
        }
    }
    return cells;
}

/* `cursor` is a column, or -1 on a line without it. */
static void draw_line(struct ui_state *ui, const struct tree *tree, const node_id *cells, int count,
                      int cursor, struct pen line)
{
    for (int x = 0; x < count;) {
        int end = x + 1;
        while (end < count && cells[end] == cells[x])
            end++;

        const struct pen pen = pen_take(&line, end - x);
        if (cells[x] != TREE_ROOT) {
            const function_id function = tree->function[cells[x]];
            flame_frame_draw(ui, function, flame_frame_look(ui, function),
                             cursor >= x && cursor < end, pen);
        }
        x = end;
    }
}

static void draw_heading(const struct flame_chart_tab *tab, const struct lane_view *view,
                         struct slices slices, struct pen pen)
{
    struct buffer text = {0};
    buffer_add_string(&text, " ");
    time_add_lane_name(&text, view->lane);
    const bool has_many_samples = slices.step > view->chart.interval;
    buffer_add_string(&text, has_many_samples ? ": the typical stack of each " : ": a column is ");
    amount_add(&text, &plain_nanoseconds, slices.step);
    if (tab->first_depth)
        buffer_printf(&text, "; from depth %zu", tab->first_depth);

    pen_text(&pen, STYLE_HEADING, buffer_text(&text));
    pen_fill(&pen, STYLE_HEADING);
    vec_free(&text);
}

static void draw(struct ui_state *ui, void *state, struct area area, bool focused)
{
    (void)focused;
    struct flame_chart_tab *tab = state;
    struct time_state *time = time_state_of(ui);
    time->place.width = area.width;

    const struct lane_view view = view_of(ui);
    if (!view.chart.series) {
        struct pen pen = pen_on(area, area.height > 2);
        pen_string(&pen, STYLE_QUIET, "  No samples are left to draw; u undoes the last filter.");
        return;
    }

    const struct slices slices = time_slices(time);
    const struct pen heading = pen_on(area_take_top(&area, area.height > 1), 0);
    if (time->levels.count && area.height > AXIS_LINES + 1)
        strip_draw_spans(pen_on(area_take_top(&area, 1), 0), slices, &time->levels,
                         span_levels_main(&time->levels), time_marked_span(time));
    if (area.height > AXIS_LINES)
        time_draw_axis(ui, area_take_bottom(&area, AXIS_LINES));
    if (area.height == 0)
        return;

    const struct spot spot = spot_of(ui, tab, &view);
    if (spot.node != TREE_ROOT)
        tab->first_depth = flame_scroll(tab->first_depth, spot.depth, area.height);
    draw_heading(tab, &view, slices, heading);

    node_id *cells = fill_cells(&view.chart, slices, tab->first_depth, (size_t)area.height);
    for (int line = 0; line < area.height; line++) {
        const bool has_cursor = tab->first_depth + (size_t)line == spot.depth;
        draw_line(ui, &view.chart.lanes->profile->tree, cells + (size_t)line * (size_t)slices.count,
                  slices.count, has_cursor ? slices_index(slices, time->place.cursor) : -1,
                  pen_on(area, line));
    }
    free(cells);
}

static function_id function_at_spot(const struct lane_view *view, struct spot spot)
{
    if (!view->chart.lanes || spot.node == TREE_ROOT)
        return NO_ID;
    return view->chart.lanes->profile->tree.function[spot.node];
}

static function_id selected(struct ui_state *ui, void *state)
{
    const struct lane_view view = view_of(ui);
    return function_at_spot(&view, spot_of(ui, state, &view));
}

static void add_frame(struct buffer *out, const struct time_state *time, struct chart_frame frame)
{
    if (frame.is_cut)
        buffer_add_string(out, "at least ");
    time_add_range(out, time, frame.time, NULL);
    buffer_add_string(out, ", ");
    amount_add_grouped(out, frame.sample_count);
    buffer_add_string(out, frame.sample_count == 1 ? " sample" : " samples");
}

static void status(struct ui_state *ui, void *state, struct pen *pen)
{
    const struct time_state *time = time_state_of(ui);
    const struct lane_view view = view_of(ui);
    const struct spot spot = spot_of(ui, state, &view);

    struct buffer figures = {0};
    if (spot.node != TREE_ROOT && time_range_is_empty(time->place.mark))
        add_frame(&figures, time, chart_frame_around(&view.chart, spot.member, spot.node));
    else
        time_add_range(&figures, time, time_focus(time), time_marked_span(time));

    const int cells = text_width(buffer_text(&figures), pen_room(pen)) + 2;
    struct pen end = pen_take_end(pen, MIN(cells, pen_room(pen) * 3 / 4));
    pen_take(&end, 1);
    pen_text(&end, STYLE_PLAIN, buffer_text(&figures));
    vec_free(&figures);

    if (spot.node != TREE_ROOT)
        pen_full_name(pen, state_names(ui), function_at_spot(&view, spot));
}

static void show_next_lane(struct ui_state *ui, const struct lane_view *view)
{
    const struct lanes *lanes = time_lanes(ui);
    strip_lane_vec listed = strip_lanes_list(ui);
    size_t current = 0;
    while (current < listed.count && !text_equal(listed.at[current].label.value, view->lane.value))
        current++;

    for (size_t step = 1; step <= listed.count; step++) {
        const struct text value = listed.at[(current + step) % listed.count].label.value;
        if (interner_find(&lanes->values, value) != NO_ID) {
            time_choose_lane(time_state_of(ui), value);
            break;
        }
    }
    vec_free(&listed);
}

/* To where the matches next begin to run in this lane. */
static bool move_to_match(struct ui_state *ui, int direction)
{
    struct time_state *time = time_state_of(ui);
    const struct lane_view view = view_of(ui);
    const struct lanes *picked = time_picked(ui, NO_ID);
    const struct series *series = picked ? lanes_find(picked, view.lane.value) : NULL;
    if (!series || series->members.count == 0)
        return false;

    const int64_t step = time_slices(time).step;
    time_move_to(time, series_next_burst(series, time->place.cursor, step, direction));
    return true;
}

static bool act(struct ui_state *ui, void *state, enum action action)
{
    struct flame_chart_tab *tab = state;
    const struct time_state *time = time_state_of(ui);
    const struct lane_view view = view_of(ui);
    const struct spot spot = spot_of(ui, tab, &view);

    switch (action) {
    case ACTION_DOWN:
        tab->depth = spot.depth + 1;
        tab->has_depth = true;
        return true;
    case ACTION_UP:
        tab->depth = spot.depth - (spot.depth > 0);
        tab->has_depth = true;
        return true;
    case ACTION_SORT:
        show_next_lane(ui, &view);
        return true;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        return move_to_match(ui, action == ACTION_NEXT_MATCH ? 1 : -1);
    default:
        break;
    }

    struct time_range usual = time_cursor_column(time);
    const bool needs_frame =
        action == ACTION_ENTER || action == ACTION_FOLD || action == ACTION_BASELINE;
    if (needs_frame && spot.node != TREE_ROOT)
        usual = chart_frame_around(&view.chart, spot.member, spot.node).time;
    return time_act(ui, action, span_levels_main(&time->levels),
                    time_range_overlap(usual, time->extent));
}

const struct widget flame_chart_tab = {
    .name = "Chart",
    .hints = "? help,arrows move,+- zoom,z fit frame,s next thread,Space mark,Enter show,"
             "6 timeline,q quit",
    .state_size = sizeof(struct flame_chart_tab),
    .outlives_growth = true,
    .draw = draw,
    .act = act,
    .selected = selected,
    .status = status};

/* The timeline: spans, threads and counters over time, and below them what ran at the cursor. */
#include "query/samples/range_costs.h"
#include "query/samples/time_text.h"
#include "ui/tabs/time_common.h"
#include "ui/tabs/timeline_strips.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/list.h"
#include "ui/widgets/strips.h"
#include "units/amount.h"

enum {
    LEAST_NAME_CELLS = 13,
    FIGURE_CELLS = 11,
    NARROW_SCREEN = 50, /* below this width the strips have no figures */
    LEAST_LANE_LINES = 3,
    LEAST_LIST_LINES = 4 /* its heading and three functions */
};

struct timeline_tab {
    bool has_function, has_level;
    function_id function; /* whose time is picked out */
    size_t level;         /* of the spans that keys go through */
    size_t first_lane;    /* on the screen */
};

static function_id selected(struct ui_state *ui, void *state)
{
    (void)ui;
    const struct timeline_tab *tab = state;
    return tab->has_function ? tab->function : NO_ID;
}

static void select_function(struct ui_state *ui, void *state, function_id function)
{
    (void)ui;
    struct timeline_tab *tab = state;
    tab->function = function;
    tab->has_function = true;
}

static size_t level_of(const struct time_state *time, const struct timeline_tab *tab)
{
    return tab->has_level ? tab->level : span_levels_main(&time->levels);
}

/* SIZE_MAX while it is a level of spans that is chosen. */
static size_t chosen_lane(const struct time_state *time, const strip_lane_vec *lanes)
{
    for (size_t i = 0; time->place.has_lane && i < lanes->count; i++)
        if (text_equal(lanes->at[i].label.value, buffer_text(&time->place.lane)))
            return i;
    return time->levels.count || lanes->count == 0 ? SIZE_MAX : 0;
}

/* The span that Enter would choose: the marked one, or without a mark that at the cursor. */
static const struct time_span *meant_span(struct ui_state *ui, const struct timeline_tab *tab)
{
    const struct time_state *time = time_state_of(ui);
    if (!time_range_is_empty(time->place.mark))
        return time_marked_span(time);
    return time->place.has_lane ? NULL : time_span_at_cursor(time, level_of(time, tab));
}

static struct time_range meant_range(struct ui_state *ui, const struct timeline_tab *tab)
{
    const struct time_span *span = meant_span(ui, tab);
    return span ? span->range : time_focus(time_state_of(ui));
}

static int name_cells(const strip_lane_vec *lanes, int width)
{
    enum { LANES_MEASURED = 100 };
    const int most = MAX(width / 5, LEAST_NAME_CELLS);
    int cells = MAX(width / 8, LEAST_NAME_CELLS);
    for (size_t i = 0; i < MIN(lanes->count, LANES_MEASURED); i++)
        cells = MAX(cells, text_width(lanes->at[i].label.value, most) + 2);
    return MIN(MIN(cells, most), width / 3);
}

static struct strip_frame make_frame(struct ui_state *ui, const struct timeline_tab *tab,
                                     const strip_lane_vec *lanes, int width)
{
    struct time_state *time = time_state_of(ui);
    struct strip_frame frame = {.name_cells = name_cells(lanes, width),
                                .figure_cells = width < NARROW_SCREEN ? 0 : FIGURE_CELLS,
                                .metric = time_metric(time),
                                .lanes = time_lanes(ui)};
    time->place.width = width - frame.name_cells - frame.figure_cells;

    frame.picked = time_picked(ui, tab->has_function ? tab->function : NO_ID);
    frame.slices = time_slices(time);
    frame.focus = meant_range(ui, tab);
    frame.cursor = slices_index(frame.slices, time->place.cursor);
    return frame;
}

static struct pen take_line(struct area *area)
{
    return pen_on(area_take_top(area, 1), 0);
}

static void draw_spans(struct ui_state *ui, const struct timeline_tab *tab,
                       const struct strip_frame *frame, bool has_cursor, struct area *area)
{
    const struct time_state *time = time_state_of(ui);
    for (size_t level = 0; level < time->levels.count; level++) {
        const bool is_chosen = has_cursor && level == level_of(time, tab);
        struct strip_pens pens = strip_begin(frame, take_line(area), is_chosen);
        pen_string(&pens.name, is_chosen ? STYLE_STRONG : STYLE_PLAIN, level ? "" : "spans");
        strip_draw_spans(pens.cells, frame->slices, &time->levels, level, meant_span(ui, tab));
    }
}

static void scroll_lanes(struct timeline_tab *tab, size_t chosen, size_t count, int lines)
{
    const size_t listed = count > (size_t)lines ? (size_t)MAX(lines - 1, 1) : count;
    if (chosen == SIZE_MAX)
        chosen = 0;

    tab->first_lane = MIN(MIN(tab->first_lane, chosen), count - listed);
    if (chosen >= tab->first_lane + listed && listed > 0)
        tab->first_lane = chosen + 1 - listed;
}

static void draw_list_heading(const struct range_costs *costs, struct time_range range,
                              struct pen pen)
{
    pen_repeat(&pen, STYLE_HEADING, " ", 1);
    pen_heading(&pen, costs->is_estimate ? "~Self" : "Self", AMOUNT_CELLS, 0);
    pen_heading(&pen, costs->is_estimate ? "~%" : "%", SHARE_CELLS, 0);
    pen_string(&pen, STYLE_HEADING, costs->is_estimate ? " ~" : "  ");
    pen_string(&pen, STYLE_HEADING, "% of its own  What ran in ");

    struct buffer times = {0};
    time_range_add_rounded(&times, range);
    pen_text(&pen, STYLE_HEADING, buffer_text(&times));
    pen_fill(&pen, STYLE_HEADING);
    vec_free(&times);
}

static void draw_list(struct ui_state *ui, const struct strip_frame *frame, struct area area)
{
    const int own_share_cells = (int)strlen("  % of its own");
    const int64_t *whole_run = time_self_costs(ui);
    struct range_costs costs = range_costs_tally(frame->lanes, frame->focus, whole_run);
    draw_list_heading(&costs, frame->focus, take_line(&area));

    for (size_t i = 0; i < costs.rows.count && area.height > 0; i++) {
        const struct range_cost *row = &costs.rows.at[i];
        const int64_t self = row->self;
        const int64_t in_whole_run = whole_run[row->function];
        const bool ran_only_here = !costs.is_estimate && self == in_whole_run;

        struct pen pen = take_line(&area);
        pen_take(&pen, 1);
        pen_amount(&pen, STYLE_PLAIN, frame->metric, self, AMOUNT_CELLS);
        pen_share(&pen, STYLE_PLAIN, self, costs.total, SHARE_CELLS);
        pen_share(&pen, ran_only_here ? STYLE_STRONG : STYLE_PLAIN, self, in_whole_run,
                  own_share_cells);
        pen_take(&pen, 2);
        pen_function(&pen, state_names(ui), row->function);
    }
    vec_free(&costs.rows);
}

static struct area under_strips(const struct strip_frame *frame, struct area area)
{
    area.left += frame->name_cells;
    area.width -= frame->name_cells;
    return area;
}

/* The lanes get their least before the counters, and the rest of their lines after the list. */
static void draw_strips(struct ui_state *ui, struct timeline_tab *tab,
                        const struct strip_frame *frame, const strip_lane_vec *lanes,
                        struct area *area)
{
    const struct time_state *time = time_state_of(ui);
    const struct tracks *tracks = &ui->session->document.tracks;
    const size_t chosen = chosen_lane(time, lanes);
    draw_spans(ui, tab, frame, chosen == SIZE_MAX, area);

    const int wanted = (int)MIN(lanes->count, (size_t)area->height);
    const int least = MIN(wanted, LEAST_LANE_LINES);
    int spare = area->height - least - AXIS_LINES - (frame->picked != NULL);
    const int counters = MAX(MIN((int)tracks->counters.count, spare), 0);
    spare -= counters;

    /* Strips of samples can be read without their legend, so it takes no line from them. */
    bool has_legend = lanes->count && spare > 0;
    if (has_legend && lanes->at[0].samples)
        has_legend = frame->picked && spare > wanted - least + LEAST_LIST_LINES;
    spare -= has_legend;
    if (frame->metric && spare >= LEAST_LIST_LINES)
        spare -= MAX(LEAST_LIST_LINES, spare / 3);

    const int lane_lines = MAX(MIN(least + spare, wanted), MIN(wanted, 1));
    scroll_lanes(tab, chosen, lanes->count, lane_lines);
    strips_draw_lanes(frame, lanes, tab->first_lane, chosen, area_take_top(area, lane_lines));
    for (int i = 0; i < counters; i++)
        strip_draw_counter(frame, &tracks->counters.at[i], take_line(area));

    if (frame->picked) {
        struct strip_pens pens = strip_begin(frame, take_line(area), false);
        time_draw_subject(ui, &time->run.picked_subject, pens.name);
        strip_draw_series(frame, &frame->picked->all, STYLE_PICKED, &pens);
    }

    time_draw_axis(ui, under_strips(frame, area_take_top(area, AXIS_LINES)));
    if (has_legend)
        strips_draw_legend(lanes, pen_on(under_strips(frame, area_take_top(area, 1)), 0));
}

static void draw(struct ui_state *ui, void *state, struct area area, bool focused)
{
    (void)focused;
    struct timeline_tab *tab = state;
    strip_lane_vec lanes = strip_lanes_list(ui);
    const struct strip_frame frame = make_frame(ui, tab, &lanes, area.width);

    draw_strips(ui, tab, &frame, &lanes, &area);
    if (frame.metric && area.height > 1)
        draw_list(ui, &frame, area);
    vec_free(&lanes);
}

static void add_lane_figures(struct buffer *out, struct ui_state *ui, struct time_range range)
{
    const struct time_state *time = time_state_of(ui);
    strip_lane_vec lanes = strip_lanes_list(ui);
    const size_t chosen = chosen_lane(time, &lanes);

    if (lanes.count && lanes.at[0].samples) {
        amount_add(out, time_metric(time), series_cost_within(&time_lanes(ui)->all, range));
        buffer_printf(out, " %s", time_metric(time)->name);
    } else if (chosen != SIZE_MAX) {
        time_add_lane_name(out, lanes.at[chosen].label);
        buffer_add_string(out, ": ");
        strips_add_shares(out, &lanes.at[chosen], 1, range);
    } else if (lanes.count) {
        /* A concurrent collector has a lane too, which is no capability and comes last. */
        size_t alike = 1;
        while (alike < lanes.count && text_equal(lanes.at[alike].label.key, lanes.at[0].label.key))
            alike++;
        strips_add_shares(out, lanes.at, alike, range);
    }
    vec_free(&lanes);
}

static void status(struct ui_state *ui, void *state, struct pen *pen)
{
    const struct timeline_tab *tab = state;
    const struct time_range range = meant_range(ui, tab);
    struct buffer text = {0};
    time_add_range(&text, time_state_of(ui), range, meant_span(ui, tab));
    pen_take(pen, 1);
    pen_text(pen, STYLE_STRONG, buffer_text(&text));

    text.count = 0;
    add_lane_figures(&text, ui, range);
    pen_take(pen, 3);
    pen_text(pen, STYLE_PLAIN, buffer_text(&text));
    vec_free(&text);
}

/* Through the levels of spans, and then the lanes. */
static void move_down(struct ui_state *ui, struct timeline_tab *tab, int distance)
{
    struct time_state *time = time_state_of(ui);
    strip_lane_vec lanes = strip_lanes_list(ui);
    const size_t levels = time->levels.count;
    const size_t lane = chosen_lane(time, &lanes);

    size_t line = lane == SIZE_MAX ? level_of(time, tab) : levels + lane;
    if (distance > 0 && line + 1 < levels + lanes.count)
        line++;
    else if (distance < 0 && line > 0)
        line--;

    if (line < levels) {
        tab->level = line;
        tab->has_level = true;
        time->place.has_lane = false;
    } else if (lanes.count) {
        time_choose_lane(time, lanes.at[line - levels].label.value);
    }
    vec_free(&lanes);
}

/* To the next column in which what is picked out begins to run again, going round. */
static bool move_to_picked(struct ui_state *ui, const struct timeline_tab *tab, int direction)
{
    struct time_state *time = time_state_of(ui);
    const struct lanes *picked = time_picked(ui, tab->has_function ? tab->function : NO_ID);
    if (!picked || picked->all.members.count == 0)
        return false;

    const struct series *series = &picked->all;
    const int64_t step = time_slices(time).step;
    time_move_to(time, series_next_burst(series, time->place.cursor, step, direction));
    return true;
}

static bool act(struct ui_state *ui, void *state, enum action action)
{
    struct timeline_tab *tab = state;
    switch (action) {
    case ACTION_DOWN:
    case ACTION_UP:
        move_down(ui, tab, action == ACTION_DOWN ? 1 : -1);
        return true;
    case ACTION_SORT:
        if (time_next_lane_key(ui))
            state_say(ui, "A strip for each %.*s", TEXT_ARG(time_lane_key(ui)));
        else
            state_say(ui, "The samples have no other label to divide them by");
        return true;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        return move_to_picked(ui, tab, action == ACTION_NEXT_MATCH ? 1 : -1);
    case ACTION_EARLIER:
    case ACTION_LATER:
    case ACTION_EARLIER_SPAN:
    case ACTION_LATER_SPAN:
        /* The span at the cursor is picked out already, so the step is from that one. */
        if (meant_span(ui, tab))
            time_set_mark(time_state_of(ui), meant_range(ui, tab));
        break;
    default:
        break;
    }
    return time_act(ui, action, level_of(time_state_of(ui), tab), meant_range(ui, tab));
}

const struct widget timeline_tab = {
    .name = TIMELINE_NAME,
    .hints = "? help,arrows move,Space mark,[] span,+- zoom,Enter show,@ range,b compare,"
             "6 chart,s strips,q quit",
    .state_size = sizeof(struct timeline_tab),
    .outlives_growth = true,
    .draw = draw,
    .act = act,
    .selected = selected,
    .select = select_function,
    .status = status};

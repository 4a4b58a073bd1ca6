#include "ui/tabs/timeline_strips.h"

#include "base/escape.h"
#include "base/sort.h"
#include "ui/tabs/time_common.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/strips.h"
#include "units/amount.h"

static struct strip_lane *lane_of_owner(strip_lane_vec *lanes, struct labels *owners,
                                        struct label owner)
{
    const label_id id = labels_add(owners, owner.key, owner.value);
    if (id == lanes->count)
        vec_push(lanes, (struct strip_lane){.label = owner});
    return &lanes->at[id];
}

/* What the runtime did is of every thread and function, so it gives way to filtered samples. */
static bool shows_activities(struct ui_state *ui)
{
    const struct whole_run *run = &time_state_of(ui)->run;
    const struct tracks *tracks = &ui->session->document.tracks;
    if (!run->profile)
        return true;

    return tracks->activities.count && run->recipe.filters.count == 0 &&
           text_equal(time_lane_key(ui), tracks->activities.at[0].owner.key);
}

static int64_t work_of(const struct strip_lane *lane)
{
    const struct activity *running = lane->activity[ACTIVITY_RUNNING];
    if (lane->samples)
        return lane->samples->total;
    return running ? running->total : 0;
}

static strip_lane_vec busiest_first(strip_lane_vec lanes)
{
    struct keyed *order = memory_alloc(lanes.count, sizeof *order);
    for (uint32_t i = 0; i < lanes.count; i++)
        order[i] = (struct keyed){key_descending(work_of(&lanes.at[i])), i};
    sort_keyed(order, lanes.count);

    strip_lane_vec sorted = {0};
    for (size_t i = 0; i < lanes.count; i++)
        vec_push(&sorted, lanes.at[order[i].id]);
    free(order);
    vec_free(&lanes);
    return sorted;
}

strip_lane_vec strip_lanes_list(struct ui_state *ui)
{
    strip_lane_vec lanes = {0};
    if (shows_activities(ui)) {
        const struct tracks *tracks = &ui->session->document.tracks;
        struct labels owners = {0};
        for (size_t i = 0; i < tracks->activities.count; i++) {
            const struct activity *activity = &tracks->activities.at[i];
            lane_of_owner(&lanes, &owners, activity->owner)->activity[activity->state] = activity;
        }
        labels_free(&owners);
        return busiest_first(lanes);
    }

    const struct lanes *sampled = time_lanes(ui);
    const struct text key = time_lane_key(ui);
    for (size_t i = 0; i < sampled->of.count; i++)
        vec_push(&lanes, (struct strip_lane){.label = {key, sampled->values.texts.at[i]},
                                             .samples = &sampled->of.at[i]});
    return busiest_first(lanes);
}

struct strip_pens strip_begin(const struct strip_frame *frame, struct pen line, bool is_chosen)
{
    struct strip_pens pens;
    pens.name = pen_take(&line, frame->name_cells - 1);
    pen_take(&line, 1);
    pens.figure = pen_take_end(&line, frame->figure_cells);
    pen_take_end(&pens.figure, 1);
    pens.cells = line;

    pen_string(&pens.name, STYLE_KEY, is_chosen ? ">" : " ");
    return pens;
}

static void draw_cell(const struct strip_frame *frame, int x, enum style style, const char *glyph,
                      struct pen *cells)
{
    cells->over = x == frame->cursor ? STYLE_CURSOR : STYLE_PLAIN;
    pen_repeat(cells, style, glyph, 1);
}

static void draw_figure(struct strip_pens *pens, struct buffer *figure)
{
    pen_right(&pens->figure, STYLE_PLAIN, buffer_text(figure), pen_room(&pens->figure));
    vec_free(figure);
}

/* A cost for each column, and after them that of the focus. To be freed. */
static int64_t *measure_series(const struct strip_frame *frame, const struct series *series)
{
    const struct slices slices = frame->slices;
    int64_t *costs = memory_alloc((size_t)slices.count + 1, sizeof *costs);
    int64_t before = series_cost_before(series, slices.start);
    for (int x = 0; x < slices.count; x++) {
        const int64_t after = series_cost_before(series, slices_time(slices, x + 1));
        costs[x] = saturating_add(after, -before);
        before = after;
    }

    costs[slices.count] = series_cost_within(series, frame->focus);
    return costs;
}

/* A cell stands out if what is picked has half its cost. `picked` may be NULL. */
static void draw_costs(const struct strip_frame *frame, const int64_t *costs, int64_t full,
                       const int64_t *picked, enum style style, struct strip_pens *pens)
{
    const int count = frame->slices.count;
    for (int x = 0; x < count; x++) {
        const bool stands_out = picked && picked[x] > 0 && picked[x] >= costs[x] / 2;
        draw_cell(frame, x, stands_out ? STYLE_MATCH : style, strip_glyph(costs[x], full),
                  &pens->cells);
    }

    if (costs[count])
        pen_amount(&pens->figure, STYLE_PLAIN, frame->metric, costs[count],
                   pen_room(&pens->figure));
}

void strip_draw_series(const struct strip_frame *frame, const struct series *series,
                       enum style style, struct strip_pens *pens)
{
    int64_t *costs = measure_series(frame, series);
    draw_costs(frame, costs, strip_largest(costs, frame->slices.count), NULL, style, pens);
    free(costs);
}

/* What a thread that never rests spends in one column; 0 for a metric that is no time. */
static int64_t cost_of_busy_column(const struct strip_frame *frame)
{
    const struct metric *metric = frame->metric;
    int64_t cost = 0;
    if (metric->nanoseconds)
        round_to_integer((double)frame->slices.step * (double)power_of_ten(metric->decimals) /
                             (double)metric->nanoseconds,
                         &cost);
    return cost;
}

static struct strip_pens begin_lane(const struct strip_frame *frame, const struct strip_lane *lane,
                                    struct pen line, bool is_chosen)
{
    struct strip_pens pens = strip_begin(frame, line, is_chosen);
    struct buffer name = {0};
    time_add_lane_name(&name, lane->label);
    pen_text(&pens.name, is_chosen ? STYLE_STRONG : STYLE_PLAIN, buffer_text(&name));
    vec_free(&name);
    return pens;
}

/* Which lanes have a line of their own. */
struct listing {
    const strip_lane_vec *lanes;
    size_t first, count, chosen;
    struct area area;
};

static struct strip_pens begin_rest(const struct strip_frame *frame, const struct listing *listing)
{
    struct strip_pens pens = strip_begin(frame, pen_on(listing->area, (int)listing->count), false);
    pen_printf(&pens.name, STYLE_QUIET, "(%zu more)", listing->lanes->count - listing->count);
    return pens;
}

/* The lanes share one scale, so that they can be compared. Their rest has its own. */
static void draw_sampled_lanes(const struct strip_frame *frame, const struct listing *listing)
{
    const struct strip_lane *lanes = listing->lanes->at + listing->first;
    const int columns = frame->slices.count;
    int64_t **costs = memory_alloc(listing->count, sizeof *costs);
    int64_t full = cost_of_busy_column(frame);
    for (size_t i = 0; i < listing->count; i++) {
        costs[i] = measure_series(frame, lanes[i].samples);
        full = MAX(full, strip_largest(costs[i], columns));
    }

    int64_t *rest = measure_series(frame, &frame->lanes->all);
    for (size_t i = 0; i < listing->count; i++) {
        int64_t *picked = NULL;
        if (frame->picked)
            picked = measure_series(frame, lanes_find(frame->picked, lanes[i].label.value));

        struct strip_pens pens = begin_lane(frame, &lanes[i], pen_on(listing->area, (int)i),
                                            listing->first + i == listing->chosen);
        draw_costs(frame, costs[i], full, picked, STYLE_BAR, &pens);
        for (int x = 0; x <= columns; x++)
            rest[x] = saturating_add(rest[x], -costs[i][x]);
        free(picked);
        free(costs[i]);
    }

    if (listing->count < listing->lanes->count) {
        struct strip_pens pens = begin_rest(frame, listing);
        draw_costs(frame, rest, MAX(full, strip_largest(rest, columns)), NULL, STYLE_QUIET, &pens);
    }
    free(rest);
    free(costs);
}

/* The shares of some lanes' time, from 0 to 1. */
struct shares {
    double of[ACTIVITY_STATE_COUNT];
    bool is_known[ACTIVITY_STATE_COUNT];
};

static struct shares shares_within(const struct strip_lane *lanes, size_t count,
                                   struct time_range range)
{
    struct shares shares = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t state = 0; state < ACTIVITY_STATE_COUNT; state++) {
            const struct activity *activity = lanes[i].activity[state];
            if (!activity)
                continue;
            const double share =
                ratio_of(activity_within(activity, range), time_range_length(range));
            shares.of[state] += share / (double)count;
            shares.is_known[state] = true;
        }
    }
    return shares;
}

/* A cell of a lane without samples. */
struct look {
    const char *glyph;
    enum style style;
};

static struct look filled_to(double share, enum style style)
{
    enum { PARTS = 1000 };
    return (struct look){strip_glyph(share_of(PARTS, share), PARTS), style};
}

static struct look look_of(double running, double collecting)
{
    const bool is_utf8 = locale_is_utf8();
    if (collecting >= 0.2 && running <= collecting / 3)
        return (struct look){is_utf8 ? "░" : ":", STYLE_WORSE};
    if (collecting >= 0.2)
        return (struct look){is_utf8 ? "▚" : "+", STYLE_WARM};
    if (running >= 0.005)
        return filled_to(running, STYLE_BAR);
    return (struct look){is_utf8 ? "·" : ".", STYLE_QUIET};
}

/* Where only collections are known, the rest of the time need not be idle: the cells then give
 * the share of the collector, as those of samples give their cost. */
static void draw_activity(const struct strip_frame *frame, const struct strip_lane *lanes,
                          size_t count, const int64_t *picked, struct strip_pens *pens)
{
    for (int x = 0; x < frame->slices.count; x++) {
        const struct shares shares = shares_within(lanes, count, slices_at(frame->slices, x));
        const double collecting = shares.of[ACTIVITY_COLLECTING];
        const struct look look = shares.is_known[ACTIVITY_RUNNING]
                                     ? look_of(shares.of[ACTIVITY_RUNNING], collecting)
                                     : filled_to(collecting, STYLE_WORSE);

        const bool stands_out =
            picked && picked[x] > 0 && picked[x] >= cost_of_busy_column(frame) / 2;
        draw_cell(frame, x, stands_out ? STYLE_MATCH : look.style, look.glyph, &pens->cells);
    }

    const struct shares shares = shares_within(lanes, count, frame->focus);
    struct buffer figure = {0};
    if (shares.is_known[ACTIVITY_RUNNING])
        buffer_printf(&figure, "%.0f%% busy", 100 * shares.of[ACTIVITY_RUNNING]);
    else
        buffer_printf(&figure, "%.0f%% GC", 100 * shares.of[ACTIVITY_COLLECTING]);
    draw_figure(pens, &figure);
}

static void draw_active_lanes(const struct strip_frame *frame, const struct listing *listing)
{
    strip_lane_vec rest = {0};
    for (size_t i = 0; i < listing->lanes->count; i++) {
        const struct strip_lane *lane = &listing->lanes->at[i];
        if (i < listing->first || i >= listing->first + listing->count) {
            vec_push(&rest, *lane);
            continue;
        }

        int64_t *picked = NULL;
        if (frame->picked)
            picked = measure_series(frame, lanes_find(frame->picked, lane->label.value));
        const struct pen line = pen_on(listing->area, (int)(i - listing->first));
        struct strip_pens pens = begin_lane(frame, lane, line, i == listing->chosen);
        draw_activity(frame, lane, 1, picked, &pens);
        free(picked);
    }

    if (rest.count) {
        struct strip_pens pens = begin_rest(frame, listing);
        draw_activity(frame, rest.at, rest.count, NULL, &pens);
    }
    vec_free(&rest);
}

void strips_draw_lanes(const struct strip_frame *frame, const strip_lane_vec *lanes, size_t first,
                       size_t chosen, struct area area)
{
    if (lanes->count == 0 || area.height == 0)
        return;

    struct listing listing = {lanes, first, lanes->count, chosen, area};
    if (lanes->count > (size_t)area.height)
        listing.count = (size_t)MAX(area.height - 1, 1);

    if (lanes->at[0].samples)
        draw_sampled_lanes(frame, &listing);
    else
        draw_active_lanes(frame, &listing);
}

static void draw_legend_of_samples(struct pen pen)
{
    pen_repeat(&pen, STYLE_BAR, strip_glyph(1, 1), 1);
    pen_string(&pen, STYLE_QUIET, " cost  ");
    pen_repeat(&pen, STYLE_MATCH, strip_glyph(1, 1), 1);
    pen_string(&pen, STYLE_QUIET, " mostly the function on the last strip");
}

void strips_draw_legend(const strip_lane_vec *lanes, struct pen pen)
{
    static const struct {
        double running, collecting;
        const char *meaning;
    } examples[] = {{0.25, 0, ""},   {0.6, 0, ""},          {1, 0, " running  "},
                    {0, 1, " GC  "}, {0.5, 0.5, " both  "}, {0, 0, " idle"}};

    if (lanes->at[0].samples) {
        draw_legend_of_samples(pen);
        return;
    }
    if (!lanes->at[0].activity[ACTIVITY_RUNNING]) {
        pen_string(&pen, STYLE_QUIET, "Height is time in GC; +RTS -ls also logs running and idle");
        return;
    }

    for (size_t i = 0; i < LENGTH(examples); i++) {
        const struct look look = look_of(examples[i].running, examples[i].collecting);
        pen_repeat(&pen, look.style, look.glyph, 1);
        pen_string(&pen, STYLE_QUIET, examples[i].meaning);
    }
}

void strips_add_shares(struct buffer *out, const struct strip_lane *lanes, size_t count,
                       struct time_range range)
{
    const struct shares shares = shares_within(lanes, count, range);
    const double running = shares.of[ACTIVITY_RUNNING];
    const double collecting = shares.of[ACTIVITY_COLLECTING];

    if (!shares.is_known[ACTIVITY_RUNNING])
        buffer_printf(out, "%.0f%% GC", 100 * collecting);
    else if (!shares.is_known[ACTIVITY_COLLECTING])
        buffer_printf(out, "%.0f%% running", 100 * running);
    else
        buffer_printf(out, "%.0f%% running, %.0f%% GC, %.0f%% idle", 100 * running,
                      100 * collecting, 100 * MAX(1 - running - collecting, 0));
}

/* The rate in a second for a counter that only grows, and for any other the most that it was. */
static int64_t counter_reading(const struct counter *counter, struct time_range range)
{
    if (!counter->is_cumulative)
        return counter_largest_within(counter, range);

    const double growth =
        counter_between_points(counter, range.end) - counter_between_points(counter, range.start);
    int64_t rate = INT64_MAX;
    round_to_integer(growth * 1e9 / (double)MAX(time_range_length(range), 1), &rate);
    return rate;
}

void strip_draw_counter(const struct strip_frame *frame, const struct counter *counter,
                        struct pen line)
{
    struct strip_pens pens = strip_begin(frame, line, false);
    pen_string(&pens.name, STYLE_PLAIN, counter->name);

    const int count = frame->slices.count;
    int64_t *readings = memory_alloc((size_t)count, sizeof *readings);
    for (int x = 0; x < count; x++)
        readings[x] = counter_reading(counter, slices_at(frame->slices, x));

    const int64_t full = strip_largest(readings, count);
    for (int x = 0; x < count; x++)
        draw_cell(frame, x, STYLE_BETTER, strip_glyph(readings[x], full), &pens.cells);
    free(readings);

    /* Before its first point a counter is not known. */
    if (counter->points.count == 0 || frame->focus.end <= counter->points.at[0].time)
        return;

    const struct metric metric = {.name = counter->name, .unit = counter->unit};
    struct buffer figure = {0};
    amount_add(&figure, &metric, counter_reading(counter, frame->focus));
    if (counter->is_cumulative)
        buffer_add_string(&figure, "/s");
    draw_figure(&pens, &figure);
}

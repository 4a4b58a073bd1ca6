/* Closure lifetimes: histograms of the age at death and at update, with their cumulative curves. */
#include "base/arithmetic.h"
#include "ui/browser.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/list.h"
#include "units/amount.h"

struct histogram {
    int64_t total, largest, so_far;
};

static const struct lifetimes *lifetimes_of(const struct browser *browser)
{
    return &browser->session->document.lifetimes;
}

static int64_t count_in(const struct age_group *group, size_t histogram)
{
    return histogram ? group->updated : group->died;
}

/* The bar is the group's count against the largest; the point is the share so far. */
static void draw_histogram(struct pen *pen, struct histogram *histogram, int64_t count, int track)
{
    histogram->so_far += count;
    pen_amount(pen, STYLE_PLAIN, &plain_count, count, COUNT_CELLS);
    pen_share(pen, STYLE_PLAIN, histogram->so_far, histogram->total, SHARE_CELLS);
    pen_repeat(pen, STYLE_PLAIN, " ", 1);
    struct pen point = *pen;
    pen_bar(pen, STYLE_BAR, ratio_of(count, histogram->largest), track);
    pen_take(&point,
             (int)(MIN(ratio_of(histogram->so_far, histogram->total), 1) * (track - 1) + 0.5));
    point.over = STYLE_PLAIN;
    pen_repeat(&point, STYLE_NOTICE, glyphs()->point, track > 0);
}

static void draw_headings(struct pen pen, int track)
{
    pen_heading(&pen, "Age up to", AMOUNT_CELLS + 1, 0);
    for (size_t i = 0; i < 2; i++) {
        pen_heading(&pen, i ? "Updated" : "Died", COUNT_CELLS, 0);
        pen_heading(&pen, "So far", SHARE_CELLS, 0);
        struct pen scale = pen_take(&pen, track + 1);
        pen_printf(&scale, STYLE_HEADING, " %s 0%%", glyphs()->point);
        pen_heading(&scale, "100%", MAX(pen_room(&scale), 1), 0);
    }
    pen_fill(&pen, STYLE_HEADING);
}

static void draw(struct browser *browser, void *state, struct area area, bool focused)
{
    const struct lifetimes *lifetimes = lifetimes_of(browser);
    struct list *list = state;
    struct histogram histograms[2] = {{.total = lifetimes->allocated},
                                      {.total = lifetimes->updated}};
    const int track = MAX((area.width - AMOUNT_CELLS - 2) / 2 - COUNT_CELLS - SHARE_CELLS - 1, 0);
    draw_headings(pen_on(area_take_top(&area, area.height > 1), 0), track);
    list_fit(list, lifetimes->groups.count, area.height);
    for (size_t row = 0; row < list->count; row++) {
        for (size_t i = 0; i < 2; i++) {
            histograms[i].largest =
                MAX(histograms[i].largest, count_in(&lifetimes->groups.at[row], i));
            histograms[i].so_far += row < list->top ? count_in(&lifetimes->groups.at[row], i) : 0;
        }
    }
    for (size_t row = list->top; row < list_end(list); row++) {
        const struct age_group *group = &lifetimes->groups.at[row];
        struct pen pen = list_begin_row(list, area, row, focused);
        if (group->age == AGE_OLDER)
            pen_right(&pen, STYLE_PLAIN, TEXT("older"), AMOUNT_CELLS);
        else
            pen_amount(&pen, STYLE_PLAIN, &plain_bytes, group->age, AMOUNT_CELLS);
        for (size_t i = 0; i < 2; i++)
            draw_histogram(&pen, &histograms[i], count_in(group, i), track);
        pen_end_row(&pen);
    }
}

static bool act(struct browser *browser, void *state, enum action action)
{
    (void)browser;
    return list_act(state, action);
}

static void status(struct browser *browser, void *state, struct pen *pen)
{
    (void)state;
    const struct lifetimes *lifetimes = lifetimes_of(browser);
    struct buffer text = {0};
    amount_add_grouped(&text, (uint64_t)lifetimes->allocated);
    buffer_add_string(&text, " closures, ");
    amount_add_grouped(&text, (uint64_t)lifetimes->updated);
    buffer_add_string(&text, " updated, ");
    amount_add(&text, &plain_bytes, lifetimes->bytes);
    pen_printf(pen, STYLE_STRONG, " %s", buffer_string(&text));
    pen_string(pen, STYLE_QUIET, "   age is in bytes allocated");
    vec_free(&text);
}

const struct widget lifetimes_tab = {.name = "Lifetimes",
                                     .hints = "? help,i details,q quit",
                                     .state_size = sizeof(struct list),
                                     .draw = draw,
                                     .act = act,
                                     .status = status};

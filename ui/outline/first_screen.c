#include "ui/outline/first_screen.h"

#include "query/rows/locate.h"
#include "ui/outline/steps.h"

/* A row is a main part of the program if a fifth of all the cost lies in its calls. */
enum { MAIN_PART = 5 };

struct layout {
    struct outline *outline;
    int height;
    unsigned cut; /* for the rows that it opens */
};

/* Moves `at`, which starts empty, to the next of the rows on show. */
static bool next_row(struct outline *outline, position *at)
{
    if (at->count == 0)
        return position_descend(outline, at, 1);
    return position_step(outline, at, 1);
}

static bool fits(const struct layout *layout)
{
    position at = {0};
    int lines = 0;
    while (lines <= layout->height && next_row(layout->outline, &at))
        lines++;
    vec_free(&at);
    return lines <= layout->height;
}

static void cut_path(const struct layout *layout, row_id row)
{
    for (; row != ROW_ROOT; row = rows_parent(layout->outline->rows, row))
        outline_set_cut(layout->outline, row, layout->cut);
    outline_set_cut(layout->outline, ROW_ROOT, layout->cut);
}

/* The smallest cut that lets the way to the hot spot fit. If none does, nothing is cut. */
static void choose_cut(struct layout *layout, row_id hot_spot, row_id last_opened)
{
    static const unsigned cuts[] = {1, 2, 5, 10, 0};
    for (size_t i = 0; i < LENGTH(cuts) && !fits(layout); i++) {
        layout->cut = cuts[i];
        cut_path(layout, last_opened);
        outline_go_to(layout->outline, hot_spot);
    }
}

/* Of the closed rows on show that are main parts, the first at the least depth; or ROW_ROOT. */
static row_id next_closed_part(struct outline *outline)
{
    struct rows *rows = outline->rows;
    const metric_id metric = outline->threshold.metric;
    const int64_t least = profile_magnitude(rows->profile, metric) / MAIN_PART;
    row_id part = ROW_ROOT;
    size_t depth = SIZE_MAX;

    position at = {0};
    while (next_row(outline, &at)) {
        const struct step *step = vec_last(&at);
        if (at.count >= depth || step->row == ROW_REST || outline_is_open(outline, step) ||
            !rows_has_children(rows, step->row))
            continue;

        const struct cost cost = rows_cost(rows, step->row, metric);
        if (cost.total - cost.self > least) {
            part = step->row;
            depth = at.count;
        }
    }
    vec_free(&at);
    return part;
}

static void open_main_parts(const struct layout *layout)
{
    struct outline *outline = layout->outline;
    for (row_id part; fits(layout) && (part = next_closed_part(outline)) != ROW_ROOT;) {
        const size_t before = outline->journal.count;
        const row_id last = outline_open_chain(outline, part);
        outline_set_cut(outline, last, layout->cut);
        if (!fits(layout)) {
            outline_set_cut(outline, last, 0);
            outline_roll_back(outline, before);
            return;
        }
    }
}

/* Chains are folded to make room, so where all of them fit in full none is. */
static void unfold_if_room(const struct layout *layout)
{
    struct outline *outline = layout->outline;
    const size_t before = outline->journal.count;

    position at = {0};
    for (int line = 0; line <= layout->height && next_row(outline, &at); line++)
        outline_break_up(outline, outline_chain(outline, vec_last(&at)));
    vec_free(&at);

    if (!fits(layout))
        outline_roll_back(outline, before);
}

void outline_open_first_screen(struct outline *outline, int height)
{
    const row_id hot_spot = locate_hot_spot(outline->rows, outline->threshold.metric);
    outline->opened_on = hot_spot;
    outline->line = LINE_UNPLACED;
    if (hot_spot == ROW_ROOT) {
        outline_go_to(outline, hot_spot);
        return;
    }

    const row_id last_opened = outline_open_chain(outline, hot_spot);
    outline_go_to(outline, hot_spot);

    /* In a comparison it is the change that matters, and a small row may hold it. */
    struct layout layout = {outline, height, 0};
    if (outline->is_summary && !outline->rows->profile->compared)
        choose_cut(&layout, hot_spot, last_opened);
    if (!outline->rows->profile->compared)
        open_main_parts(&layout);

    unfold_if_room(&layout);
    outline_go_to(outline, hot_spot);
}

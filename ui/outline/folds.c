/* Which runs of frames an outline shows as one row. That follows from what is open: the frames of a
 * folded run have all been opened one by one, and no break stands before any but the first. */
#include "ui/outline/steps.h"

/* On the way down a run. */
struct joining {
    struct outline *outline;
    open_stamp inherited;
};

void outline_forget_folds(struct outline *outline)
{
    outline->folds.count = 0;
    map_free(&outline->fold_of);
}

bool outline_has_break(const struct outline *outline, row_id row)
{
    return stamp_in(&outline->breaks, row) != 0;
}

void outline_set_break(struct outline *outline, row_id row, bool breaks)
{
    outline_note(outline, &outline->breaks, row, breaks ? 1 : 0);
}

/* "Open all" means all, so what only that has opened is not folded. */
static bool is_opened_itself(const struct outline *outline, row_id row, open_stamp inherited)
{
    const open_stamp own = stamp_in(&outline->row_stamps, row);
    return stamp_opens(own) && own > inherited;
}

static bool joins_fold(void *context, row_id row)
{
    struct joining *joining = context;
    const struct outline *outline = joining->outline;
    const open_stamp inherited = MAX(joining->inherited, stamp_in(&outline->subtree_stamps, row));
    if (outline_has_break(outline, row) || !is_opened_itself(outline, row, inherited))
        return false;

    joining->inherited = inherited;
    return true;
}

struct fold outline_fold(struct outline *outline, const struct step *step)
{
    const struct fold none = {run_of_one(step->row), step->inherited};
    if (!outline->is_summary || step->row == ROW_REST ||
        !is_opened_itself(outline, step->row, step->inherited))
        return none;

    const uint32_t index = map_intern(&outline->fold_of, step->row, (uint32_t)outline->folds.count);
    if (index == outline->folds.count) {
        struct joining joining = {outline, step->inherited};
        const struct run run =
            run_from(outline->rows, step->row, outline->threshold.metric, joins_fold, &joining);
        vec_push(&outline->folds, run.length > 1 ? (struct fold){run, joining.inherited} : none);
    }
    return outline->folds.at[index];
}

struct run outline_run(struct outline *outline, const struct step *step)
{
    return outline_fold(outline, step).run;
}

static bool has_no_break(void *outline, row_id row)
{
    return !outline_has_break(outline, row);
}

row_id outline_open_run(struct outline *outline, row_id first)
{
    struct run run = run_of_one(first);
    if (outline->is_summary)
        run = run_from(outline->rows, first, outline->threshold.metric, has_no_break, outline);

    for (row_id row = run.last; row != first; row = rows_parent(outline->rows, row))
        outline_set_open(outline, row, true);
    outline_set_open(outline, first, true);
    return run.last;
}

void outline_open(struct outline *outline)
{
    const row_id row = outline_row(outline);
    outline_open_run(outline, row);
    /* The row may now continue a run above it, which must not swallow the cursor. */
    if (outline->is_summary)
        outline_go_to(outline, row);
}

void outline_break_up(struct outline *outline, struct run run)
{
    for (row_id row = run.last; row != run.first; row = rows_parent(outline->rows, row))
        outline_set_break(outline, row, true);
}

bool outline_unfold(struct outline *outline)
{
    const struct run run = outline_run(outline, vec_last(&outline->cursor));
    outline_break_up(outline, run);
    return run.length > 1;
}

/* The top of the chain of frames that pass their cost on to `row`. */
static row_id top_of_chain(struct rows *rows, row_id row, metric_id metric)
{
    for (row_id parent; (parent = rows_parent(rows, row)) != ROW_ROOT; row = parent)
        if (run_successor(rows, parent, metric) != row)
            break;
    return row;
}

static bool run_holds(const struct rows *rows, struct run run, row_id wanted)
{
    row_id row = run.last;
    while (row != wanted && row != run.first)
        row = rows_parent(rows, row);
    return row == wanted;
}

bool outline_refold(struct outline *outline)
{
    struct rows *rows = outline->rows;
    const metric_id metric = outline->threshold.metric;
    const row_id wanted = outline_real_row(outline);
    if (!outline->is_summary)
        return false;

    /* A long chain is several runs, which are measured from its top. */
    struct run run = run_from(rows, top_of_chain(rows, wanted, metric), metric, NULL, NULL);
    while (!run_holds(rows, run, wanted))
        run = run_from(rows, run_successor(rows, run.last, metric), metric, NULL, NULL);
    if (run.length == 1)
        return false;

    outline_jump_to(outline, run.first);
    for (row_id row = run.last; row != run.first; row = rows_parent(rows, row))
        outline_set_break(outline, row, false);
    outline_open(outline);
    return true;
}

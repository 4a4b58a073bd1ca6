/* Which chains of frames an outline shows as one row. That follows from what is open: the frames of
 * a folded chain have all been opened one by one, and no break stands before any but the first. */
#include "ui/outline/steps.h"

/* On the way down a chain. */
struct joining {
    struct outline *outline;
    open_stamp inherited;
};

void outline_forget_folds(struct outline *outline)
{
    outline->folds.count = 0;
    row_table_free(&outline->fold_of);
}

bool outline_has_break(const struct outline *outline, row_id row)
{
    return row_table_get(&outline->breaks, row) != 0;
}

void outline_set_break(struct outline *outline, row_id row, bool breaks)
{
    outline_note(outline, &outline->breaks, row, breaks ? 1 : 0);
}

/* "Open all" means all, so what only that has opened is not folded. */
static bool is_opened_itself(const struct outline *outline, row_id row, open_stamp inherited)
{
    const open_stamp own = row_table_get(&outline->row_stamps, row);
    return stamp_opens(own) && own > inherited;
}

static bool joins_fold(void *context, row_id row)
{
    struct joining *joining = context;
    const struct outline *outline = joining->outline;
    const open_stamp inherited =
        MAX(joining->inherited, row_table_get(&outline->subtree_stamps, row));
    if (outline_has_break(outline, row) || !is_opened_itself(outline, row, inherited))
        return false;

    joining->inherited = inherited;
    return true;
}

struct fold outline_fold(struct outline *outline, const struct step *step)
{
    const struct fold none = {chain_of_one(step->row), step->inherited};
    if (!outline->is_summary || step->row == ROW_REST ||
        !is_opened_itself(outline, step->row, step->inherited))
        return none;

    if (row_table_get(&outline->fold_of, step->row) == 0) {
        struct joining joining = {outline, step->inherited};
        const struct chain chain =
            chain_from(outline->rows, step->row, outline->threshold.metric, joins_fold, &joining);
        vec_push(&outline->folds,
                 chain.length > 1 ? (struct fold){chain, joining.inherited} : none);
        row_table_set(&outline->fold_of, step->row, (uint32_t)outline->folds.count);
    }
    return outline->folds.at[row_table_get(&outline->fold_of, step->row) - 1];
}

struct chain outline_chain(struct outline *outline, const struct step *step)
{
    return outline_fold(outline, step).chain;
}

static bool has_no_break(void *outline, row_id row)
{
    return !outline_has_break(outline, row);
}

row_id outline_open_chain(struct outline *outline, row_id first)
{
    struct chain chain = chain_of_one(first);
    if (outline->is_summary)
        chain = chain_from(outline->rows, first, outline->threshold.metric, has_no_break, outline);

    for (row_id row = chain.last; row != first; row = rows_parent(outline->rows, row))
        outline_set_open(outline, row, true);
    outline_set_open(outline, first, true);
    return chain.last;
}

void outline_open(struct outline *outline)
{
    const row_id row = outline_row(outline);
    outline_open_chain(outline, row);
    /* The row may now continue a chain above it, which must not swallow the cursor. */
    if (outline->is_summary)
        outline_go_to(outline, row);
}

void outline_break_up(struct outline *outline, struct chain chain)
{
    for (row_id row = chain.last; row != chain.first; row = rows_parent(outline->rows, row))
        outline_set_break(outline, row, true);
}

bool outline_unfold(struct outline *outline)
{
    const struct chain chain = outline_chain(outline, vec_last(&outline->cursor));
    outline_break_up(outline, chain);
    return chain.length > 1;
}

/* The topmost of the frames that pass their cost on to `row`. */
static row_id top_frame_above(struct rows *rows, row_id row, metric_id metric)
{
    for (row_id parent; (parent = rows_parent(rows, row)) != ROW_ROOT; row = parent)
        if (chain_successor(rows, parent, metric) != row)
            break;
    return row;
}

static bool chain_holds(const struct rows *rows, struct chain chain, row_id wanted)
{
    row_id row = chain.last;
    while (row != wanted && row != chain.first)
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

    /* Many such frames make several chains, which are measured from its top. */
    struct chain chain =
        chain_from(rows, top_frame_above(rows, wanted, metric), metric, NULL, NULL);
    while (!chain_holds(rows, chain, wanted))
        chain = chain_from(rows, chain_successor(rows, chain.last, metric), metric, NULL, NULL);
    if (chain.length == 1)
        return false;

    outline_jump_to(outline, chain.first);
    for (row_id row = chain.last; row != chain.first; row = rows_parent(rows, row))
        outline_set_break(outline, row, false);
    outline_open(outline);
    return true;
}

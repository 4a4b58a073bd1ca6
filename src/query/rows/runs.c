#include "query/rows/runs.h"

#include "base/arithmetic.h"
#include "query/compare/noise.h"

enum {
    SHORTEST_RUN = 4,  /* a shorter one saves too little to be worth a hidden frame */
    LONGEST_RUN = 1000 /* bounds the work of drawing one row */
};

#define FRAME_KEEPS 0.03
#define RUN_KEEPS 0.1

static bool is_small_part(int64_t part, int64_t whole, double share)
{
    return (double)magnitude_of(part) <= (double)magnitude_of(whole) * share;
}

/* In a comparison it must be small on both sides, and must not hold the change either. */
static bool is_negligible(struct change part, struct change whole, double share)
{
    return is_small_part(part.after, whole.after, share) &&
           is_small_part(part.before, whole.before, share) &&
           is_small_part(change_amount(part), change_amount(whole), share);
}

/* By magnitudes, so that costs of opposite signs do not cancel out. */
static struct change weights_of(struct rows *rows, row_id row, metric_id metric)
{
    const struct profile *profile = rows->profile;
    int64_t before = 0;
    if (profile->compared)
        before = rows_cost(rows, row, profile_baseline(profile, metric)).weight;
    return change_of(before, rows_cost(rows, row, metric).weight);
}

static struct change without(struct change whole, struct change part)
{
    return change_of(saturating_add(whole.before, -part.before),
                     saturating_add(whole.after, -part.after));
}

static bool gets_nearly_all(struct change below, struct change above, double share)
{
    return is_negligible(without(above, below), above, share);
}

static bool spends_little(struct rows *rows, row_id row, metric_id metric)
{
    const struct change self = rows_change(rows, row, metric, FIELD_SELF);
    return rows_weight(rows, row, metric) > 0 && rows_has_children(rows, row) &&
           is_negligible(self, weights_of(rows, row, metric), FRAME_KEEPS);
}

row_id run_successor(struct rows *rows, row_id row, metric_id metric)
{
    /* A count belongs to its frame alone, and so is never passed on. */
    const bool is_cost = rows->profile->metrics.at[metric].kind == METRIC_COST;
    if (rows->view != VIEW_TREE || !is_cost || !spends_little(rows, row, metric))
        return ROW_ROOT;

    const struct change weights = weights_of(rows, row, metric);
    int64_t passed_over = 0;
    row_id successor = ROW_ROOT;
    id_vec children = {0};
    rows_children(rows, row, &children);
    for (size_t i = 0; i < children.count && successor == ROW_ROOT; i++) {
        const struct change child = weights_of(rows, children.at[i], metric);
        if (gets_nearly_all(child, weights, FRAME_KEEPS))
            successor = children.at[i];

        /* A row may have a million children, and this settles it after a few of them. */
        passed_over = saturating_add(passed_over, child.after);
        if (!is_small_part(passed_over, weights.after, FRAME_KEEPS))
            break;
    }
    vec_free(&children);
    return successor;
}

struct run run_from(struct rows *rows, row_id first, metric_id metric,
                    bool (*may_join)(void *context, row_id row), void *context)
{
    const struct change weights = weights_of(rows, first, metric);
    struct run run = run_of_one(first);
    while (run.length < LONGEST_RUN) {
        const row_id next = run_successor(rows, run.last, metric);
        if (next == ROW_ROOT || !spends_little(rows, next, metric) ||
            !gets_nearly_all(weights_of(rows, next, metric), weights, RUN_KEEPS))
            break;
        if (may_join && !may_join(context, next))
            break;

        run.last = next;
        run.length++;
    }
    return run.length >= SHORTEST_RUN ? run : run_of_one(first);
}

static bool adds_frames_up(const struct rows *rows, struct run run, metric_id metric,
                           enum field field)
{
    return run.length > 1 && field == FIELD_SELF &&
           rows->profile->metrics.at[metric].kind != METRIC_COUNT;
}

struct change run_change(struct rows *rows, struct run run, metric_id metric, enum field field)
{
    const struct change first = rows_change(rows, run.first, metric, field);
    if (!adds_frames_up(rows, run, metric, field))
        return first;

    int64_t before = first.before, after = first.after;
    for (row_id row = run.last; row != run.first; row = rows_parent(rows, row)) {
        const struct change self = rows_change(rows, row, metric, FIELD_SELF);
        before = saturating_add(before, self.before);
        after = saturating_add(after, self.after);
    }
    return change_of(before, after);
}

struct change run_tested_change(struct rows *rows, struct run run, metric_id metric,
                                enum field field)
{
    if (!adds_frames_up(rows, run, metric, field))
        return noise_test_row(rows, run.first, metric, field);

    id_vec frames = {0};
    for (row_id row = run.last; frames.count < run.length; row = rows_parent(rows, row))
        vec_push(&frames, row);

    struct change change = run_change(rows, run, metric, field);
    change.margin = noise_margin_of_rows(rows, frames.at, frames.count, metric, field, change);
    vec_free(&frames);
    return change;
}

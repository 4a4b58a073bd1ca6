#include "query/rows/chains.h"

#include "base/arithmetic.h"
#include "query/compare/noise.h"

enum {
    SHORTEST_CHAIN = 4,  /* a shorter one saves too little to be worth a hidden frame */
    LONGEST_CHAIN = 1000 /* bounds the work of drawing one row */
};

#define FRAME_KEEPS 0.03
#define CHAIN_KEEPS 0.1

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

/* Whether a row could be a frame of a chain. A count belongs to its frame alone, and is never
 * passed on. */
static bool spends_little(struct rows *rows, row_id row, metric_id metric, struct change weights)
{
    if (rows->view != VIEW_TREE || metric_is_count(&rows->profile->metrics.at[metric]))
        return false;

    const bool has_cost = weights.before != 0 || weights.after != 0;
    return has_cost && rows_has_children(rows, row) &&
           is_negligible(rows_change(rows, row, metric, FIELD_SELF), weights, FRAME_KEEPS);
}

struct weighed_row {
    row_id row; /* ROW_ROOT for none */
    struct change weights;
};

static struct weighed_row successor_of(struct rows *rows, struct weighed_row frame,
                                       metric_id metric)
{
    /* A row may have a million children, and what has been passed over settles it after a few. */
    const double spare = (double)magnitude_of(frame.weights.after) * FRAME_KEEPS;
    int64_t passed_over = 0;
    for (row_id row = rows_next_child(rows, frame.row, ROW_ROOT);
         row != ROW_ROOT && (double)magnitude_of(passed_over) <= spare;
         row = rows_next_child(rows, frame.row, row)) {
        const int64_t weight = rows_cost(rows, row, metric).weight;
        passed_over = saturating_add(passed_over, weight);
        if (magnitude_of(weight) < magnitude_of(frame.weights.after) / 2)
            continue;

        const struct weighed_row child = {row, weights_of(rows, row, metric)};
        if (gets_nearly_all(child.weights, frame.weights, FRAME_KEEPS))
            return child;
    }
    return (struct weighed_row){.row = ROW_ROOT};
}

row_id chain_successor(struct rows *rows, row_id row, metric_id metric)
{
    const struct weighed_row frame = {row, weights_of(rows, row, metric)};
    if (!spends_little(rows, row, metric, frame.weights))
        return ROW_ROOT;

    return successor_of(rows, frame, metric).row;
}

struct chain chain_from(struct rows *rows, row_id first, metric_id metric,
                        bool (*may_join)(void *context, row_id row), void *context)
{
    const struct weighed_row top = {first, weights_of(rows, first, metric)};
    struct chain chain = chain_of_one(first);
    if (!spends_little(rows, first, metric, top.weights))
        return chain;

    for (struct weighed_row frame = top; chain.length < LONGEST_CHAIN; chain.length++) {
        frame = successor_of(rows, frame, metric);
        if (frame.row == ROW_ROOT || !spends_little(rows, frame.row, metric, frame.weights) ||
            !gets_nearly_all(frame.weights, top.weights, CHAIN_KEEPS))
            break;
        if (may_join && !may_join(context, frame.row))
            break;
        chain.last = frame.row;
    }
    return chain.length >= SHORTEST_CHAIN ? chain : chain_of_one(first);
}

static bool adds_frames_up(const struct rows *rows, struct chain chain, metric_id metric,
                           enum field field)
{
    return chain.length > 1 && field == FIELD_SELF &&
           rows->profile->metrics.at[metric].kind != METRIC_COUNT;
}

struct change chain_change(struct rows *rows, struct chain chain, metric_id metric,
                           enum field field)
{
    const struct change first = rows_change(rows, chain.first, metric, field);
    if (!adds_frames_up(rows, chain, metric, field))
        return first;

    int64_t before = first.before, after = first.after;
    for (row_id row = chain.last; row != chain.first; row = rows_parent(rows, row)) {
        const struct change self = rows_change(rows, row, metric, FIELD_SELF);
        before = saturating_add(before, self.before);
        after = saturating_add(after, self.after);
    }
    return change_of(before, after);
}

struct change chain_tested_change(struct rows *rows, struct chain chain, metric_id metric,
                                  enum field field)
{
    if (!adds_frames_up(rows, chain, metric, field))
        return noise_test_row(rows, chain.first, metric, field);

    id_vec frames = {0};
    for (row_id row = chain.last; frames.count < chain.length; row = rows_parent(rows, row))
        vec_push(&frames, row);

    struct change change = chain_change(rows, chain, metric, field);
    change.margin = noise_margin_of_rows(rows, frames.at, frames.count, metric, field, change);
    vec_free(&frames);
    return change;
}

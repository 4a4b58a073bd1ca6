#include "query/lines/lines.h"

#include "base/progress.h"
#include "base/sort.h"
#include "model/sides.h"
#include "query/lines/added_up.h"
#include "query/samples/cursor.h"

struct tally {
    enum line_grain grain;
    struct line_totals totals;
    struct stacks places; /* only its frames: each is what the grain keeps of one */
    struct map rows;      /* a function and a place, to their row */
};

static frame_id place_of(struct tally *tally, const struct frame *frame)
{
    struct frame place = {.file = frame->file, .line = frame->line};
    if (is_by_address(tally->grain))
        place = (struct frame){.binary = frame->binary, .address = frame->address};
    return stacks_add_frame(&tally->places, &place);
}

static uint32_t row_of(struct tally *tally, function_id function, const struct frame *frame)
{
    line_total_vec *rows = &tally->totals.rows;
    const bool is_by_function =
        tally->grain == BY_FUNCTION_LINE || tally->grain == BY_FUNCTION_ADDRESS;
    const uint64_t key = map_pair(is_by_function ? function : 0, place_of(tally, frame));
    const uint32_t row = map_intern(&tally->rows, key, (uint32_t)rows->count);
    if (row == rows->count)
        vec_push(rows, (struct line_total){.function = function, .frame = *frame});
    return row;
}

/* A frame is nearly always in the same function, so its last row saves a search. */
struct frame_row {
    function_id function;
    uint32_t row_plus_one; /* 0 until the frame is met */
};

/* The lines that come with the samples. */
struct stack_tally {
    struct tally *tally;
    const struct tree *shown;
    struct sample_cursor cursor;
    bool is_count;
    struct frame_row *frame_rows;
    id_vec last_stack; /* by row: the stack that it last counted */
    id_vec frames;     /* of the stack in hand */
};

/* A frame counts while its node is on the way to the one that has the cost. One that folding cut
 * out of this stack is not, though its node lives on. */
static bool is_on_stack(const struct stack_tally *walk, node_fate frame, node_id leaf)
{
    const node_id node = fate_node(frame);
    if (!(frame & FATE_KEEPS_FRAME) || leaf == TREE_ROOT)
        return false;
    return node <= leaf && leaf < walk->shown->end[node];
}

static uint32_t row_of_frame(struct stack_tally *walk, function_id function, frame_id id)
{
    struct frame_row *last = &walk->frame_rows[id];
    if (last->row_plus_one && last->function == function)
        return last->row_plus_one - 1;

    const struct frame *frame = &walk->cursor.recorded->stacks.frames.at[id];
    const uint32_t row = row_of(walk->tally, function, frame);
    *last = (struct frame_row){function, row + 1};
    if (row == walk->last_stack.count)
        vec_push(&walk->last_stack, NO_ID);
    return row;
}

static void tally_stack(struct stack_tally *walk, stack_id stack, int64_t value)
{
    const struct stacks *stacks = &walk->cursor.recorded->stacks;
    const struct lineage *lineage = &walk->cursor.lineage;
    node_id loaded_node = stack_node(stacks, stack);
    const node_id leaf = fate_node(lineage_fate(lineage, loaded_node));

    /* A count belongs to its own frame alone. */
    stack_list_frames(stacks, stack, &walk->frames);
    const size_t depth = walk->frames.count;
    const size_t outermost = walk->is_count ? depth - 1 : 0;

    int64_t self = value;
    for (size_t level = depth; level-- > outermost;) {
        const node_fate fate = lineage_fate(lineage, loaded_node);
        loaded_node = lineage->ancestor->tree.parent[loaded_node];
        if (!is_on_stack(walk, fate, leaf))
            continue;

        const uint32_t row =
            row_of_frame(walk, walk->shown->function[fate_node(fate)], walk->frames.at[level]);
        if (walk->last_stack.at[row] == stack)
            continue;
        walk->last_stack.at[row] = stack;

        struct line_total *cost = &walk->tally->totals.rows.at[row];
        cost->total = saturating_add(cost->total, value);
        cost->self = saturating_add(cost->self, self);
        self = 0;
    }
}

/* `sums` has the cost of each stack with frames. */
static void tally_stacks(struct stack_tally *walk, const int64_t *sums)
{
    /* In the order of their nodes, neighbours share most of the way to the root. With the rows
     * that frames remember, that takes a large perf.data from 580 to 270 ms. */
    const struct stacks *stacks = &walk->cursor.recorded->stacks;
    VEC(struct keyed) order = {0};
    for (uint32_t i = 0; i < stacks->node.count; i++)
        if (sums[i])
            vec_push(&order, (struct keyed){stacks->node.at[i], i});
    sort_keyed(order.at, order.count);

    walk->frame_rows = memory_zeroed(stacks->frames.count, sizeof *walk->frame_rows);
    for (size_t i = 0; i < order.count && progress_step(i, order.count); i++)
        tally_stack(walk, order.at[i].id | STACK_HAS_FRAMES, sums[order.at[i].id]);

    vec_free(&order);
    free(walk->frame_rows);
    vec_free(&walk->frames);
    vec_free(&walk->last_stack);
}

/* A sample without frames counts for each function on its stack, in the row that has no line.
 * `running` has the self costs of those samples at node + 1, and is left with their running sums.
 */
static void tally_bare_nodes(const struct stack_tally *walk, int64_t *running)
{
    const struct tree *tree = walk->shown;
    for (node_id node = 0; node < tree->limit; node++)
        running[node + 1] = saturating_add(running[node + 1], running[node]);

    id_vec counted_until = {0}; /* by row: the end of the last subtree that its total has */
    for (node_id node = tree->first; node < tree->limit && progress_step(node, tree->limit);
         node++) {
        const int64_t self = running[node + 1] - running[node];
        const node_id end = walk->is_count ? node + 1 : tree->end[node];
        const int64_t total = running[end] - running[node];
        if (self == 0 && total == 0)
            continue;

        const uint32_t row = row_of(walk->tally, tree->function[node], &(struct frame){0});
        struct line_total *cost = &walk->tally->totals.rows.at[row];
        cost->self = saturating_add(cost->self, self);

        vec_extend(&counted_until, (size_t)row + 1);
        if (node >= counted_until.at[row]) {
            cost->total = saturating_add(cost->total, total);
            counted_until.at[row] = end;
        }
    }
    vec_free(&counted_until);
}

static void tally_samples(struct tally *tally, const struct profile *profile, metric_id column)
{
    struct stack_tally walk = {.tally = tally,
                               .shown = &profile->tree,
                               .is_count = profile->metrics.at[column].kind == METRIC_COUNT};
    struct sample_cursor *cursor = &walk.cursor;
    if (!cursor_start(cursor, profile, column, NULL))
        return;

    /* A file that has added up its lines has none in its samples. */
    if (cursor->recorded->lines.entries.count)
        return;

    /* There are far fewer stacks than samples, so each stack is walked only once. */
    int64_t *by_stack = memory_zeroed(cursor->recorded->stacks.node.count, sizeof *by_stack);
    int64_t *by_node = memory_zeroed((size_t)profile->tree.limit + 1, sizeof *by_node);
    bool has_bare_nodes = false;
    while (cursor_next(cursor)) {
        if (cursor->node == TREE_ROOT)
            continue;

        const bool has_frames = cursor->stack & STACK_HAS_FRAMES;
        int64_t *sum =
            has_frames ? &by_stack[cursor->stack & ~STACK_HAS_FRAMES] : &by_node[cursor->node + 1];
        *sum = saturating_add(*sum, cursor_value(cursor, column));
        has_bare_nodes |= !has_frames;
    }

    tally_stacks(&walk, by_stack);
    if (has_bare_nodes)
        tally_bare_nodes(&walk, by_node);
    free(by_stack);
    free(by_node);
}

int64_t line_parts_share(struct line_parts *parts, int64_t value, int64_t kept, int64_t whole)
{
    if (kept == whole)
        return value;
    if (kept == 0 || value == 0)
        return 0;

    parts->is_estimate = true;
    return share_of(value, ratio_of(kept, whole));
}

static void tally_parts(struct tally *tally, const struct profile *profile, metric_id column)
{
    struct line_parts parts = profile->graph ? line_parts_of_graph(profile, column, tally->grain)
                                             : line_parts_of_tree(profile, column, tally->grain);
    for (size_t i = 0; i < parts.parts.count; i++) {
        const struct line_total *part = &parts.parts.at[i].cost;
        if (part->self == 0 && part->total == 0)
            continue;

        const uint32_t row = row_of(tally, part->function, &part->frame);
        struct line_total *cost = &tally->totals.rows.at[row];
        cost->self = saturating_add(cost->self, part->self);
        cost->total = saturating_add(cost->total, part->total);
    }

    tally->totals.is_estimate = parts.is_estimate;
    vec_free(&parts.parts);
}

bool profile_has_lines(const struct profile *profile, metric_id column)
{
    struct lineage lineage;
    while (!profile->recorded && lineage_of(profile, column, &lineage)) {
        profile = lineage.ancestor;
        column = lineage.ancestor_metric[column];
    }

    const struct recorded *recorded = profile->recorded;
    if (!recorded)
        return false;
    return recorded->stacks.node.count ||
           (recorded->lines.entries.count && column < recorded->lines.metric_count);
}

static void put_largest_first(line_total_vec *rows)
{
    struct keyed *order = memory_alloc(rows->count, sizeof *order);
    for (uint32_t i = 0; i < rows->count; i++)
        order[i] = (struct keyed){key_descending(rows->at[i].total), i};
    sort_keyed(order, rows->count);

    line_total_vec sorted = {0};
    vec_reserve(&sorted, rows->count);
    for (size_t i = 0; i < rows->count; i++)
        vec_push(&sorted, rows->at[order[i].id]);

    free(order);
    vec_free(rows);
    *rows = sorted;
}

struct line_totals lines_tally(const struct profile *profile, metric_id column,
                               enum line_grain grain)
{
    struct tally tally = {.grain = grain};
    if (!profile->graph)
        tally_samples(&tally, profile, column);
    tally_parts(&tally, profile, column);

    for (size_t i = 0; i < tally.totals.rows.count; i++) {
        struct line_total *row = &tally.totals.rows.at[i];
        row->self = profile_weigh(profile, column, row->self);
        row->total = profile_weigh(profile, column, row->total);
    }
    put_largest_first(&tally.totals.rows);

    stacks_free(&tally.places);
    map_free(&tally.rows);
    return tally.totals;
}

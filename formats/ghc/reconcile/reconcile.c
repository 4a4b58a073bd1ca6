/* Bottom-up, each row's inherited cost is bounded by its figure and by the sum of its parts (its
 * own cost and its children). Top-down, each row's cost is then shared among those parts, inside
 * their bounds, starting from guesses. Last, cost is moved between rows until the summary holds
 * too. */
#include "formats/ghc/reconcile/reconcile.h"

#include "formats/ghc/reconcile/pruned.h"
#include "formats/ghc/reconcile/rates.h"
#include "formats/ghc/reconcile/summary.h"

#include <math.h>

struct estimate {
    struct range range;
    double guess; /* inside the range */
};

struct solver {
    struct cost_column column;
    double *rate; /* by function: the guess for each entry of a row that prints 0.0 */
    pruned_tree rows;
    struct estimate *inherited; /* by pruned row */
    VEC(struct estimate) parts;
    VEC(double) guesses; /* for the rows of one subtree */
};

static inline int64_t nearest_in(struct range range, double guess)
{
    if (guess >= (double)range.high)
        return range.high;
    return range_clamp(range, (int64_t)(MAX(guess, 0) + 0.5));
}

static inline bool is_incomplete(const struct solver *solver, node_id node)
{
    return node != TREE_ROOT && solver->column.figures->rows.at[node].incomplete;
}

/* Beside lost rows nothing can be inferred, so a part gets what it prints, even if that is 0.0. */
static inline double guess_as_printed(const struct solver *solver, struct range range, figure share)
{
    return (double)nearest_in(range, column_cost_of(&solver->column, share));
}

static inline double guess_unprinted(const struct solver *solver, node_id node)
{
    return solver->rate[builder_function(solver->column.builder, node)] *
           weight_of(&solver->column, node);
}

static inline struct estimate estimate_self(const struct solver *solver, node_id node)
{
    const figure share = column_self_figure(&solver->column, node);
    const struct range range = solver->column.range_of[share];
    if (share || is_incomplete(solver, node))
        return (struct estimate){range, guess_as_printed(solver, range, share)};
    return (struct estimate){range, MIN(guess_unprinted(solver, node), (double)range.high)};
}

static inline void add_estimate(struct estimate *sum, struct estimate part)
{
    sum->range.low = saturating_add(sum->range.low, part.range.low);
    sum->range.high = saturating_add(sum->range.high, part.range.high);
    sum->guess += part.guess;
}

/* Narrows the sum of a row's parts to its inherited figure. Where the two disagree, the parts win
 * and the result is false. */
static inline bool narrow(const struct solver *solver, node_id node, struct estimate *sum)
{
    const figure share = column_inherited_figure(&solver->column, node);
    struct range printed = solver->column.range_of[share];
    if (is_incomplete(solver, node))
        printed.low = 0;

    const bool agree = printed.low <= sum->range.high && sum->range.low <= printed.high;
    sum->range =
        (struct range){range_clamp(sum->range, printed.low), range_clamp(sum->range, printed.high)};

    const node_id parent = builder_parent(solver->column.builder, node);
    if (is_incomplete(solver, parent) && !is_incomplete(solver, node))
        sum->guess = guess_as_printed(solver, sum->range, share);
    else
        sum->guess = clamp_guess(sum->range, sum->guess);
    return agree;
}

/* What the children of `top` inherit together, where the whole subtree prints 0.0. */
static struct estimate estimate_pruned(struct solver *solver, node_id top)
{
    const struct builder *builder = solver->column.builder;
    const struct range range = solver->column.range_of[0];
    const double most = (double)range.high;
    const node_id end = solver->column.end[top];

    solver->guesses.count = 0;
    vec_extend(&solver->guesses, end - top);
    double *inherited = solver->guesses.at;
    for (node_id node = end - 1; node > top; node--) {
        const double guess = inherited[node - top] + guess_unprinted(solver, node);
        inherited[builder_parent(builder, node) - top] += MIN(guess, most);
    }
    return (struct estimate){range, inherited[0]};
}

/* False if a row disagrees with its parts. With ties allowed that is final, and rows are lost. */
static bool bound_rows(struct solver *solver, enum ties ties)
{
    bool consistent = true;
    memset(solver->inherited, 0, solver->rows.count * sizeof *solver->inherited);
    for (size_t index = solver->rows.count; index-- > 0;) {
        const struct pruned_row *row = &solver->rows.at[index];
        const bool is_cut_back =
            row->end == index + 1 && solver->column.end[row->node] > row->node + 1;

        struct estimate sum =
            is_cut_back ? estimate_pruned(solver, row->node) : solver->inherited[index];
        add_estimate(&sum, estimate_self(solver, row->node));
        if (!narrow(solver, row->node, &sum)) {
            if (ties == TIES_AVOIDED)
                return false;
            figures_mark_incomplete(solver->column.figures, solver->column.builder, row->node);
            consistent = false;
        }

        solver->inherited[index] = sum;
        if (index > 0)
            add_estimate(&solver->inherited[row->parent], sum);
    }

    if (ties == TIES_ALLOWED || is_incomplete(solver, 0))
        return consistent;
    return solver->inherited[0].range.high == solver->column.total;
}

/* How much of a gap a part should close: by its size at first, and at last by its room alone. */
static inline double pull_of(const struct estimate *part, double gap, bool by_size)
{
    const double room = fabs((double)(gap > 0 ? part->range.high : part->range.low) - part->guess);
    return by_size ? MIN(room, part->guess) : room;
}

static void fit_guesses(struct estimate *parts, size_t count, double cost)
{
    enum { ROUNDS_BY_SIZE = 3 };
    for (int round = 0; round <= ROUNDS_BY_SIZE; round++) {
        const bool by_size = round < ROUNDS_BY_SIZE;
        double gap = cost, pull = 0;
        for (size_t i = 0; i < count; i++)
            gap -= parts[i].guess;
        if (fabs(gap) < 0.5)
            return;

        for (size_t i = 0; i < count; i++)
            pull += pull_of(&parts[i], gap, by_size);
        for (size_t i = 0; i < count && pull > 0; i++)
            parts[i].guess = clamp_guess(
                parts[i].range, parts[i].guess + gap * (pull_of(&parts[i], gap, by_size) / pull));
    }
}

/* Raises the low end of each range until together they make `cost`: first to the guess, with the
 * fractions carried along, and then wherever there is room for what rounding left over. */
static void settle_parts(struct estimate *parts, size_t count, int64_t cost)
{
    for (size_t i = 0; i < count; i++)
        cost -= MIN(cost, parts[i].range.low);

    double carried = 0;
    for (int pass = 0; pass < 2; pass++)
        for (struct estimate *part = parts; part < parts + count && cost; part++) {
            const int64_t wanted =
                pass ? part->range.high : nearest_in(part->range, part->guess + carried);
            const int64_t added = MIN(wanted - part->range.low, cost);
            part->range.low += added;
            cost -= added;
            carried += part->guess - (double)part->range.low;
        }
}

/* Leaves each child's inherited cost in its `range.high`. */
static void share_among_parts(struct solver *solver, uint32_t index, int64_t cost)
{
    const struct pruned_row *rows = solver->rows.at;
    solver->parts.count = 0;
    vec_push(&solver->parts, estimate_self(solver, rows[index].node));
    for (uint32_t child = index + 1; child < rows[index].end; child = rows[child].end)
        vec_push(&solver->parts, solver->inherited[child]);

    fit_guesses(solver->parts.at, solver->parts.count, (double)cost);
    settle_parts(solver->parts.at, solver->parts.count, cost);

    const struct estimate *part = solver->parts.at;
    solver->column.self[rows[index].node] = part->range.low;
    for (uint32_t child = index + 1; child < rows[index].end; child = rows[child].end)
        solver->inherited[child].range.high = (++part)->range.low;
}

/* A subtree that prints nothing but 0.0 may share its cost in any way, so the guesses decide. */
static void share_by_entries(struct solver *solver, node_id top, int64_t cost)
{
    const size_t count = solver->column.end[top] - top;
    int64_t *self = solver->column.self + top;
    if (cost == 0) {
        memset(self, 0, count * sizeof *self);
        return;
    }

    vec_reserve(&solver->guesses, count);
    double *running = solver->guesses.at;
    double weight = 0;
    for (node_id i = 0; i < count; i++) {
        weight += guess_unprinted(solver, top + i);
        running[i] = weight;
    }

    /* Rounding the running sum, and not each row, leaves nothing over. */
    const double scale = (double)cost / weight;
    int64_t given = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        const int64_t due = nearest_in((struct range){given, cost}, running[i] * scale);
        self[i] = due - given;
        given = due;
    }
    self[count - 1] = cost - given;
}

static void share_costs(struct solver *solver)
{
    struct estimate *root = &solver->inherited[0];
    const int64_t whole = range_clamp(root->range, solver->column.total);
    if (is_incomplete(solver, 0))
        root->range.high = MIN(nearest_in(root->range, root->guess), whole);
    else
        root->range.high = whole;

    for (uint32_t index = 0; index < solver->rows.count;) {
        const struct pruned_row *row = &solver->rows.at[index];
        const struct range range = solver->inherited[index].range;
        if (column_inherited_figure(&solver->column, row->node) == 0 && range.low == 0) {
            share_by_entries(solver, row->node, range.high);
            index = row->end;
        } else {
            share_among_parts(solver, index++, range.high);
        }
    }
}

static bool start_bounds(struct solver *solver, enum ties ties)
{
    column_set_ranges(&solver->column, ties);
    rates_set(solver->rate, &solver->column);
    return bound_rows(solver, ties);
}

/* Callers' figures bend the guesses, so the rates are corrected for as long as that pays. */
static void approach_summary(struct solver *solver)
{
    enum { MOST_ROUNDS = 24 };
    double before = INFINITY;
    for (int round = 0; round < MOST_ROUNDS && column_poll(&solver->column); round++) {
        const double misplaced = rates_correct(solver->rate, &solver->column);
        if (misplaced <= column_cost_of(&solver->column, 1) / 10 || misplaced > 0.95 * before)
            return;
        before = misplaced;
        bound_rows(solver, TIES_ALLOWED);
        share_costs(solver);
    }
}

static bool estimate_costs(struct solver *solver)
{
    solver->rows = column_prune(&solver->column);
    solver->inherited = memory_alloc(solver->rows.count, sizeof *solver->inherited);

    const bool consistent =
        start_bounds(solver, TIES_AVOIDED) || start_bounds(solver, TIES_ALLOWED);
    share_costs(solver);
    if (!is_incomplete(solver, 0))
        approach_summary(solver);

    free(solver->inherited);
    vec_free(&solver->rows);
    return consistent;
}

static bool solve(struct solver *solver, const int64_t total[GHC_COSTS], struct builder *builder)
{
    struct cost_column *column = &solver->column;
    bool consistent = true;
    for (metric_id metric = 0; metric < GHC_COSTS && column_poll(column); metric++) {
        column->metric = metric;
        column->total = total[metric];
        column->self = builder_lend_costs(builder, metric);

        consistent &= estimate_costs(solver);
        if (!is_incomplete(solver, 0) && column_poll(column))
            consistent &= reconcile_summary(column);
    }
    return consistent;
}

static node_id *find_subtree_ends(const struct builder *builder)
{
    node_id *end = memory_zeroed(builder_node_count(builder), sizeof *end);
    for (node_id node = builder_node_count(builder); node-- > 0;) {
        end[node] = MAX(end[node], node + 1);
        if (node > 0)
            end[builder_parent(builder, node)] = MAX(end[builder_parent(builder, node)], end[node]);
    }
    return end;
}

static bool root_holds_all(const struct figures *figures, const int64_t total[GHC_COSTS])
{
    const figure *inherited = figures->rows.at[0].inherited;
    return (!total[GHC_TIME] || inherited[GHC_TIME] == FULL_FIGURE) &&
           (!total[GHC_ALLOC] || inherited[GHC_ALLOC] == FULL_FIGURE);
}

bool reconcile(struct figures *figures, const int64_t total[GHC_COSTS], struct builder *builder)
{
    const node_id nodes = builder_node_count(builder);
    const uint32_t functions = functions_count(builder_functions(builder));
    node_id *end = find_subtree_ends(builder);
    struct solver solver = {
        .column = {.figures = figures, .builder = builder, .function_count = functions, .end = end},
        .rate = memory_alloc(functions, sizeof *solver.rate)};

    const bool consistent = root_holds_all(figures, total) && solve(&solver, total, builder);
    if (!consistent) {
        /* The likeliest cause is a file that was cut between two lines. */
        figures_mark_incomplete(figures, builder, nodes - 1);
        solve(&solver, total, builder);
    }

    for (metric_id metric = 0; metric < GHC_COSTS; metric++)
        builder_recount(builder, metric);

    vec_free(&solver.guesses);
    vec_free(&solver.parts);
    free(solver.rate);
    free(end);
    return consistent;
}

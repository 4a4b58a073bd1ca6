/* The inverted tree is never built. Each node with self cost has a cursor that climbs its stack. A
 * row is a range of cursors, and opening it moves each one frame outward and partitions the range
 * by the function found there.
 *
 *     main            cursors    [ 2     4   ][ 3    ]     the nodes that they started at
 *       parse         top rows   [ lex       ][ draw ]
 *         lex    2    lex open   [parse][draw]
 *       draw     3
 *         lex    4
 */
#include "query/rows/inverted_rows.h"

#include "base/progress.h"
#include "query/rows/made_rows.h"

struct cursor {
    node_id start; /* a node with self cost */
    node_id reached;
};

/* A row's details: its range of cursors. FIRST is NO_ID for a top row until they are needed. */
enum { FIRST, COUNT };

struct inverted_rows {
    struct made_rows made;
    id_vec first_node; /* by top row: where its first cursor starts */
    unsigned started_rows;
    VEC(struct cursor) cursors, moving;
    row_id *row_of; /* by function, while one row is being opened; otherwise NO_ID */
    enum { REACH_UNKNOWN, REACH_WHOLE, REACH_CUT } reach;
    bool *match_above; /* by node: whether one of its ancestors matches */
};

static inline row_id row_for(struct inverted_rows *inverted, row_id parent, function_id function)
{
    if (inverted->row_of[function] == NO_ID)
        inverted->row_of[function] = made_rows_add(&inverted->made, parent, function);
    return inverted->row_of[function];
}

static inline void add_costs(const struct profile *profile, node_id node, int64_t *amounts)
{
    const metric_id count = profile->metrics.count;
    for (metric_id metric = 0; metric < count; metric++)
        amounts[metric] += tree_self(&profile->tree, metric, node);
}

/* Gives each new row its range, and leaves its count at 0 for next_place() to raise again. */
static uint32_t lay_out(struct inverted_rows *inverted, size_t first_row, uint32_t place)
{
    for (size_t row = first_row; row < inverted->made.all.count; row++) {
        uint32_t *range = inverted->made.all.at[row].detail;
        range[FIRST] = place;
        place += range[COUNT];
        range[COUNT] = 0;
    }
    return place;
}

static inline uint32_t next_place(struct inverted_rows *inverted, row_id row)
{
    uint32_t *range = inverted->made.all.at[row].detail;
    return range[FIRST] + range[COUNT]++;
}

static inline bool bears_cost(const struct profile *profile, node_id node)
{
    int64_t any = 0;
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        any |= tree_self(&profile->tree, metric, node);
    return any != 0;
}

static void make_top_rows(struct inverted_rows *inverted)
{
    enum { NODES_A_POLL = 1 << 16 };
    struct made_rows *made = &inverted->made;
    const struct profile *profile = made->rows.profile;
    const struct tree *tree = &profile->tree;
    for (node_id node = tree->first; node < tree->limit; node++) {
        if (node % NODES_A_POLL == 0 && !rows_poll(&made->rows, node, tree->limit)) {
            made->all.count = made->amounts.count = 0;
            return;
        }
        if (!bears_cost(profile, node))
            continue;

        const row_id row = row_for(inverted, ROW_ROOT, tree->function[node]);
        if (made->all.at[row].detail[COUNT]++ == 0) {
            made->all.at[row].detail[FIRST] = NO_ID;
            vec_push(&inverted->first_node, node);
        }
        add_costs(profile, node, made_rows_amounts(made, row));
    }
}

static bool has_cursors(const struct inverted_rows *inverted, row_id row)
{
    return inverted->made.all.at[row].detail[FIRST] != NO_ID;
}

static void start_one_row(struct inverted_rows *inverted, row_id row)
{
    const struct profile *profile = inverted->made.rows.profile;
    struct made_row *top = &inverted->made.all.at[row];
    top->detail[FIRST] = (uint32_t)inverted->cursors.count;

    const function_id *function = profile->tree.function, wanted = top->function;
    node_id node = inverted->first_node.at[row];
    for (uint32_t missing = top->detail[COUNT]; missing > 0; node++) {
        if (function[node] == wanted && bears_cost(profile, node)) {
            vec_push(&inverted->cursors, (struct cursor){node, node});
            missing--;
        }
    }
}

static void start_all_rows(struct inverted_rows *inverted)
{
    const struct profile *profile = inverted->made.rows.profile;
    uint32_t *next_place = ids_unset(functions_count(profile->functions));
    size_t count = inverted->cursors.count;
    for (row_id row = 0; row < inverted->made.root.child_count; row++) {
        struct made_row *top = &inverted->made.all.at[row];
        if (has_cursors(inverted, row))
            continue;
        next_place[top->function] = top->detail[FIRST] = (uint32_t)count;
        count += top->detail[COUNT];
    }

    const struct tree *tree = &profile->tree;
    const bool any = count > inverted->cursors.count;
    vec_reserve(&inverted->cursors, count);
    inverted->cursors.count = count;
    for (node_id node = tree->first; any && node < tree->limit; node++) {
        progress_step(node, tree->limit);
        uint32_t *place = &next_place[tree->function[node]];
        if (*place != NO_ID && bears_cost(profile, node))
            inverted->cursors.at[(*place)++] = (struct cursor){node, node};
    }
    free(next_place);
}

/* To start every top row's cursors takes as long as to make the rows, 11 ms for a million nodes,
 * and to start one row's takes a twentieth of that. So the first few rows are started by
 * themselves. */
static struct cursor *cursors_of(struct inverted_rows *inverted, row_id row)
{
    enum { FEW_ROWS = 20 };
    if (!has_cursors(inverted, row) && inverted->started_rows++ < FEW_ROWS)
        start_one_row(inverted, row);
    if (!has_cursors(inverted, row))
        start_all_rows(inverted);
    return &inverted->cursors.at[inverted->made.all.at[row].detail[FIRST]];
}

/* Whether following every stack beyond the limit would take too long. If a sum is not too deep,
 * neither is any of its runs. */
static bool is_too_deep(const struct profile *profile)
{
    enum { MOST_STEPS = 1 << 24 };
    const struct tree *tree = &profile->tree;
    uint64_t steps = 0;
    id_vec path = {0};
    for (node_id node = tree->first; node < tree->limit; node++) {
        const size_t frames = tree_advance_path(tree, &path, node) + 1;
        if (frames > INVERTED_DEPTH_LIMIT && bears_cost(profile, node))
            steps += frames - INVERTED_DEPTH_LIMIT;
    }
    vec_free(&path);
    return steps > MOST_STEPS;
}

static bool is_at_limit(struct inverted_rows *inverted, row_id row)
{
    if (inverted->made.all.at[row].depth != INVERTED_DEPTH_LIMIT)
        return false;

    if (inverted->reach == REACH_UNKNOWN)
        inverted->reach = is_too_deep(inverted->made.rows.profile) ? REACH_CUT : REACH_WHOLE;
    return inverted->reach == REACH_CUT;
}

/* The function that the middle one of some cursors is about to reach, or NO_ID. */
static function_id usual_caller(const struct tree *tree, const struct cursor *cursors,
                                uint32_t count)
{
    const node_id caller = tree_parent(tree, cursors[count / 2].reached);
    return caller == TREE_ROOT ? NO_ID : tree->function[caller];
}

/* Its siblings are the other rows from `first_row` on, and `ended` is the cost of the cursors that
 * were at a top frame. */
static void fill_usual_row(struct made_rows *made, row_id usual, size_t first_row, uint32_t count,
                           const int64_t *ended)
{
    const row_id parent = made->all.at[usual].parent;
    made->all.at[usual].detail[FIRST] = made->all.at[parent].detail[FIRST];
    made->all.at[usual].detail[COUNT] = count;

    for (metric_id metric = 0; metric < made->rows.profile->metrics.count; metric++) {
        int64_t left = made_rows_amounts(made, parent)[metric] - ended[metric];
        for (size_t row = first_row; row < made->all.count; row++)
            left -= made_rows_amounts(made, (row_id)row)[metric];
        made_rows_amounts(made, usual)[metric] = left;
    }
}

/* In recursion nearly all the cursors reach one function. Those stay where they are, and their row
 * gets the cost that the others leave, which takes an eighth of the time. */
static void make_callers(struct inverted_rows *inverted, row_id parent)
{
    struct made_rows *made = &inverted->made;
    const struct profile *profile = made->rows.profile;
    struct cursor *const cursors = cursors_of(inverted, parent);
    const struct made_row opened = made->all.at[parent];
    const size_t first_row = made->all.count;
    const function_id usual = usual_caller(&profile->tree, cursors, opened.detail[COUNT]);

    vec_reserve(&inverted->moving, opened.detail[COUNT]);
    struct cursor *const moving = inverted->moving.at;
    uint32_t staying = 0, moved = 0;
    row_id usual_row = NO_ID;
    int64_t ended[COLUMN_LIMIT] = {0};

    for (uint32_t i = 0; i < opened.detail[COUNT]; i++) {
        const struct cursor cursor = {cursors[i].start,
                                      tree_parent(&profile->tree, cursors[i].reached)};
        if (cursor.reached == TREE_ROOT) {
            add_costs(profile, cursor.start, ended);
        } else if (profile->tree.function[cursor.reached] != usual) {
            /* Rows cannot be left half made, so this only shows the progress. */
            progress_step(moved, opened.detail[COUNT]);
            const row_id row = row_for(inverted, parent, profile->tree.function[cursor.reached]);
            made->all.at[row].detail[COUNT]++;
            add_costs(profile, cursor.start, made_rows_amounts(made, row));
            moving[moved++] = cursor;
        } else {
            if (staying == 0)
                usual_row = made_rows_add(made, parent, usual);
            cursors[staying++] = cursor;
        }
    }

    lay_out(inverted, first_row, opened.detail[FIRST] + staying);
    for (uint32_t i = 0; i < moved; i++) {
        const row_id row = inverted->row_of[profile->tree.function[moving[i].reached]];
        inverted->cursors.at[next_place(inverted, row)] = moving[i];
    }
    if (staying > 0)
        fill_usual_row(made, usual_row, first_row, staying, ended);
}

static void make_children(struct made_rows *made, row_id parent)
{
    struct inverted_rows *inverted = (struct inverted_rows *)made;
    const size_t first_row = made->all.count;
    if (parent == ROW_ROOT)
        make_top_rows(inverted);
    else if (!is_at_limit(inverted, parent))
        make_callers(inverted, parent);

    for (size_t row = first_row; row < made->all.count; row++)
        inverted->row_of[made->all.at[row].function] = NO_ID;
}

/* For a row whose cursors have not moved on. */
static bool has_callers(struct inverted_rows *inverted, row_id row)
{
    const struct tree *tree = &inverted->made.rows.profile->tree;
    if (!has_cursors(inverted, row) && tree_parent(tree, inverted->first_node.at[row]) != TREE_ROOT)
        return true;

    const struct cursor *cursors = cursors_of(inverted, row);
    for (uint32_t i = 0; i < inverted->made.all.at[row].detail[COUNT]; i++)
        if (tree_parent(tree, cursors[i].reached) != TREE_ROOT)
            return true;
    return false;
}

static bool has_children(struct rows *rows, row_id row)
{
    struct inverted_rows *inverted = (struct inverted_rows *)rows;
    const struct made_row *made = &inverted->made.all.at[row];
    if (made->first_child != NO_ID)
        return made->child_count > 0;
    return has_callers(inverted, row) && !is_at_limit(inverted, row);
}

static bool is_cut(struct rows *rows, row_id row)
{
    struct inverted_rows *inverted = (struct inverted_rows *)rows;
    return is_at_limit(inverted, row) && has_callers(inverted, row);
}

static void index_matches(struct rows *rows)
{
    struct inverted_rows *inverted = (struct inverted_rows *)rows;
    const struct tree *tree = &rows->profile->tree;
    inverted->match_above = memory_resize(inverted->match_above, tree->limit, sizeof(bool));

    node_id covered_until = 0;
    for (node_id node = tree->first; node < tree->limit; node++) {
        inverted->match_above[node] = node < covered_until;
        if (node >= covered_until && rows->matches[tree->function[node]])
            covered_until = tree->end[node];
    }
}

static bool may_lead_to_match(struct rows *rows, row_id row)
{
    struct inverted_rows *inverted = (struct inverted_rows *)rows;
    const struct made_row *made = &inverted->made.all.at[row];

    /* The cursors of an opened row have moved on, so only its children can tell. */
    if (made->first_child != NO_ID)
        return true;

    const struct cursor *cursors = cursors_of(inverted, row);
    for (uint32_t i = 0; i < made->detail[COUNT]; i++)
        if (inverted->match_above[cursors[i].reached])
            return true;
    return false;
}

static void destroy(struct rows *rows)
{
    struct inverted_rows *inverted = (struct inverted_rows *)rows;
    vec_free(&inverted->first_node);
    vec_free(&inverted->cursors);
    free(inverted->row_of);
    free(inverted->match_above);
    vec_free(&inverted->moving);
    made_rows_destroy(rows);
}

struct rows *inverted_rows_open(struct profile *profile)
{
    static const struct rows_class class = {.children = made_rows_children,
                                            .next_child = made_rows_next_child,
                                            .has_children = has_children,
                                            .parent = made_rows_parent,
                                            .function = made_rows_function,
                                            .cost = made_rows_inverted_cost,
                                            .is_cut = is_cut,
                                            .forget = made_rows_forget,
                                            .index_matches = index_matches,
                                            .may_lead_to_match = may_lead_to_match,
                                            .destroy = destroy};

    struct inverted_rows *inverted =
        made_rows_create(sizeof *inverted, &class, profile, VIEW_INVERTED, make_children);
    inverted->row_of = ids_unset(functions_count(profile->functions));
    return &inverted->made.rows;
}

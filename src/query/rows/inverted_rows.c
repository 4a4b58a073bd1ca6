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

enum { FIRST, COUNT }; /* a row's details: its range of cursors */

struct inverted_rows {
    struct made_rows made;
    struct cursor *cursors;
    VEC(struct cursor) moving;
    row_id *row_of;    /* by function, while one row is being opened; otherwise NO_ID */
    bool *match_above; /* by node: whether one of its ancestors matches */
};

static inline void count_cursor(struct inverted_rows *inverted, row_id parent, struct cursor cursor)
{
    const struct profile *profile = inverted->made.rows.profile;
    const function_id function = profile->tree.function[cursor.reached];
    if (inverted->row_of[function] == NO_ID)
        inverted->row_of[function] = made_rows_add(&inverted->made, parent, function);

    const row_id row = inverted->row_of[function];
    inverted->made.all.at[row].detail[COUNT]++;
    int64_t *amounts = made_rows_amounts(&inverted->made, row);
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        amounts[metric] += tree_self(&profile->tree, metric, cursor.start);
}

/* Gives each new row its range, and leaves its count at 0 for place_cursor() to raise again. */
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

static inline void place_cursor(struct inverted_rows *inverted, struct cursor cursor)
{
    const function_id function = inverted->made.rows.profile->tree.function[cursor.reached];
    uint32_t *range = inverted->made.all.at[inverted->row_of[function]].detail;
    inverted->cursors[range[FIRST] + range[COUNT]++] = cursor;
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
    const struct profile *profile = inverted->made.rows.profile;
    for (node_id node = profile->tree.first; node < profile->tree.limit; node++) {
        /* Rows cannot be left half made, so this only shows the progress. */
        progress_step(node, profile->tree.limit);
        if (bears_cost(profile, node))
            count_cursor(inverted, ROW_ROOT, (struct cursor){node, node});
    }

    inverted->cursors = memory_alloc(lay_out(inverted, 0, 0), sizeof(struct cursor));
    for (node_id node = profile->tree.first; node < profile->tree.limit; node++)
        if (bears_cost(profile, node))
            place_cursor(inverted, (struct cursor){node, node});
}

static void make_callers(struct inverted_rows *inverted, row_id parent)
{
    const struct tree *tree = &inverted->made.rows.profile->tree;
    const struct made_row opened = inverted->made.all.at[parent];
    const size_t first_row = inverted->made.all.count;
    vec_reserve(&inverted->moving, opened.detail[COUNT]);
    struct cursor *const moving = inverted->moving.at;

    /* A cursor that has reached a top frame goes no further. */
    size_t count = 0;
    for (uint32_t i = 0; i < opened.detail[COUNT]; i++) {
        struct cursor cursor = inverted->cursors[opened.detail[FIRST] + i];
        cursor.reached = tree_parent(tree, cursor.reached);
        if (cursor.reached != TREE_ROOT)
            moving[count++] = cursor;
    }

    for (size_t i = 0; i < count; i++)
        count_cursor(inverted, parent, moving[i]);
    lay_out(inverted, first_row, opened.detail[FIRST]);
    for (size_t i = 0; i < count; i++)
        place_cursor(inverted, moving[i]);
}

static void make_children(struct made_rows *made, row_id parent)
{
    struct inverted_rows *inverted = (struct inverted_rows *)made;
    const size_t first_row = made->all.count;
    if (parent == ROW_ROOT)
        make_top_rows(inverted);
    else
        make_callers(inverted, parent);

    for (size_t row = first_row; row < made->all.count; row++)
        inverted->row_of[made->all.at[row].function] = NO_ID;
}

static bool has_children(struct rows *rows, row_id row)
{
    const struct inverted_rows *inverted = (struct inverted_rows *)rows;
    const struct made_row *made = &inverted->made.all.at[row];
    if (made->first_child != NO_ID)
        return made->child_count > 0;
    const struct cursor *cursors = &inverted->cursors[made->detail[FIRST]];
    for (uint32_t i = 0; i < made->detail[COUNT]; i++)
        if (tree_parent(&rows->profile->tree, cursors[i].reached) != TREE_ROOT)
            return true;
    return false;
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
    const struct inverted_rows *inverted = (struct inverted_rows *)rows;
    const struct made_row *made = &inverted->made.all.at[row];

    /* The cursors of an opened row have moved on, so only its children can tell. */
    if (made->first_child != NO_ID)
        return true;
    const struct cursor *cursors = &inverted->cursors[made->detail[FIRST]];
    for (uint32_t i = 0; i < made->detail[COUNT]; i++)
        if (inverted->match_above[cursors[i].reached])
            return true;
    return false;
}

static void destroy(struct rows *rows)
{
    struct inverted_rows *inverted = (struct inverted_rows *)rows;
    free(inverted->cursors);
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
                                            .forget = made_rows_forget,
                                            .index_matches = index_matches,
                                            .may_lead_to_match = may_lead_to_match,
                                            .destroy = destroy};

    struct inverted_rows *inverted =
        made_rows_create(sizeof *inverted, &class, profile, VIEW_INVERTED, make_children);
    inverted->row_of = ids_unset(functions_count(profile->functions));
    return &inverted->made.rows;
}

#include "ui/outline/bookmark.h"

/* "Open all" can leave millions of rows open; the cursor's own path is kept in any case. */
enum { MOST_ROWS_NOTED = 2000 };

struct bookmark bookmark_of(struct outline *outline)
{
    struct bookmark bookmark = {.line = outline->line,
                                .top_index =
                                    outline->cursor.count ? outline->cursor.at[0].index : 0};
    for (size_t depth = 0; depth < outline->cursor.count; depth++)
        if (outline->cursor.at[depth].row != ROW_REST)
            vec_push(&bookmark.cursor, rows_function(outline->rows, outline->cursor.at[depth].row));
    position cursor = {0};
    position_copy(&cursor, &outline->cursor);
    bool more = outline_move_to_end(outline, -1);
    for (int seen = 0; more && seen < MOST_ROWS_NOTED; seen++) {
        const struct step *step = vec_last(&outline->cursor);
        if (outline_is_open(outline, step))
            vec_push(&bookmark.open, (struct landmark){rows_function(outline->rows, step->row),
                                                       (uint32_t)outline->cursor.count - 1});
        more = position_step(outline, &outline->cursor, 1);
    }
    position_copy(&outline->cursor, &cursor);
    vec_free(&cursor);
    return bookmark;
}

struct bookmark bookmark_copy(const struct bookmark *bookmark)
{
    struct bookmark copy = *bookmark;
    copy.open.at = memory_copy(bookmark->open.at, bookmark->open.count, sizeof *copy.open.at);
    copy.cursor.at =
        memory_copy(bookmark->cursor.at, bookmark->cursor.count, sizeof *copy.cursor.at);
    copy.open.capacity = copy.open.count;
    copy.cursor.capacity = copy.cursor.count;
    return copy;
}

void bookmark_free(struct bookmark *bookmark)
{
    vec_free(&bookmark->open);
    vec_free(&bookmark->cursor);
}

/* After a reload a function's lines may have moved, and after grouping its module or file stands
 * for it (or the other way round). */
static bool resembles(struct functions *functions, function_id a, function_id b)
{
    const struct function *first = function_at(functions, a), *second = function_at(functions, b);
    for (int turn = 0; turn < 2; turn++) {
        const struct function *group = turn ? first : second, *member = turn ? second : first;
        if (text_equal(group->symbol, member->symbol) ||
            text_equal(group->symbol, member->module) ||
            (group->location.length == group->symbol.length &&
             text_equal(group->symbol, span_of(member->location).file)))
            return true;
    }
    return false;
}

/* The child that is, or else resembles, `function`; failing that, the parent itself. */
static row_id follow(struct outline *outline, row_id parent, function_id function)
{
    const struct branch *branch = outline_branch(outline, parent);
    const struct rows *rows = outline->rows;
    for (size_t i = 0; i < branch->rows.count; i++)
        if (rows_function(rows, branch->rows.at[i]) == function)
            return branch->rows.at[i];
    for (size_t i = 0; i < MIN(branch->rows.count, MOST_ROWS_NOTED); i++)
        if (resembles(rows->profile->functions, rows_function(rows, branch->rows.at[i]), function))
            return branch->rows.at[i];
    return parent;
}

bool bookmark_restore(const struct bookmark *bookmark, struct outline *outline)
{
    id_vec path = {0};
    vec_push(&path, ROW_ROOT);
    for (size_t i = 0; i < bookmark->open.count; i++) {
        const struct landmark *landmark = &bookmark->open.at[i];
        const row_id parent = path.at[landmark->depth],
                     row = follow(outline, parent, landmark->function);
        if (row != parent)
            outline_set_open(outline, row, true);
        path.count = landmark->depth + 1;
        vec_push(&path, row);
    }
    vec_free(&path);
    row_id row = ROW_ROOT;
    for (size_t i = 0; i < bookmark->cursor.count; i++)
        row = follow(outline, row, bookmark->cursor.at[i]);
    const struct branch *top = outline_branch(outline, ROW_ROOT);
    const row_id successor =
        top->listed ? top->rows.at[MIN(bookmark->top_index, top->listed - 1)] : ROW_ROOT;
    outline_go_to(outline, row != ROW_ROOT ? row : successor);
    outline->line = bookmark->line;
    return row != ROW_ROOT;
}

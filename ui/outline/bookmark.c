#include "ui/outline/bookmark.h"

#include "model/origins.h"
#include "ui/outline/steps.h"

/* "Open all" can leave millions of rows open; the cursor's own path is kept in any case. */
enum { MOST_ROWS_NOTED = 2000 };

/* The frames of a chain are found from the last one up, and noted from the first one down. */
static void note_chain(struct bookmark *bookmark, const struct outline *outline, struct chain chain,
                       uint32_t depth)
{
    const size_t start = bookmark->open.count;
    vec_extend(&bookmark->open, start + chain.length);

    row_id row = chain.last;
    for (uint32_t i = chain.length; i-- > 0; row = rows_parent(outline->rows, row))
        bookmark->open.at[start + i] =
            (struct open_row){rows_function(outline->rows, row), depth + i,
                              outline_cut(outline, row), outline_has_break(outline, row)};
}

static void note_open_rows(struct bookmark *bookmark, struct outline *outline)
{
    position at = {0};
    id_vec depths = {0}; /* in frames, of each step of `at` */
    vec_push(&depths, 0);

    bool more = position_descend(outline, &at, 1);
    for (uint32_t seen = 0; more && seen < MOST_ROWS_NOTED;) {
        const struct chain chain = outline_chain(outline, vec_last(&at));
        const uint32_t depth = depths.at[at.count - 1];
        if (outline_is_open(outline, vec_last(&at)))
            note_chain(bookmark, outline, chain, depth);

        depths.count = at.count;
        vec_push(&depths, depth + chain.length);
        seen += chain.length;
        more = position_step(outline, &at, 1);
    }
    vec_free(&depths);
    vec_free(&at);
}

struct bookmark bookmark_of(struct outline *outline)
{
    struct bookmark bookmark = {.top_cut = outline_cut(outline, ROW_ROOT), .line = outline->line};
    if (outline->cursor.count)
        bookmark.top_index = outline->cursor.at[0].index;

    rows_path(outline->rows, outline_real_row(outline), &bookmark.cursor);
    for (size_t depth = 0; depth < bookmark.cursor.count; depth++)
        bookmark.cursor.at[depth] = rows_function(outline->rows, bookmark.cursor.at[depth]);

    note_open_rows(&bookmark, outline);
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

void bookmark_follow(struct bookmark *bookmark, const struct successors *successors)
{
    for (size_t i = 0; i < bookmark->open.count; i++)
        bookmark->open.at[i].function = successor_of(successors, bookmark->open.at[i].function);
    for (size_t i = 0; i < bookmark->cursor.count; i++)
        bookmark->cursor.at[i] = successor_of(successors, bookmark->cursor.at[i]);
}

/* Whether a grouping or a comparison could have put `member` into the row `group`. */
static bool stands_for(const struct function *group, const struct function *member)
{
    if (group->shared_by)
        return text_equal(group->symbol, member->symbol);

    const bool is_file = text_equal(group->symbol, group->location);
    return text_equal(group->symbol, is_file ? function_file(member) : member->module);
}

static bool have_one_origin(struct origins *origins, function_id one, function_id other)
{
    /* Namesakes have the same origin name, and are not one function for that. */
    if (text_equal(function_at(origins->functions, one)->symbol,
                   function_at(origins->functions, other)->symbol))
        return false;

    char *name = text_copy(origins_name(origins, one));
    const bool same = text_is(origins_name(origins, other), name);
    free(name);
    return same;
}

static bool resembles(struct origins *origins, function_id one, function_id other)
{
    const struct function *first = function_at(origins->functions, one);
    const struct function *second = function_at(origins->functions, other);
    return stands_for(first, second) || stands_for(second, first) ||
           have_one_origin(origins, one, other);
}

/* The child that is, or else resembles, `function`; failing that, the parent itself. */
static row_id follow(struct outline *outline, struct origins *origins, row_id parent,
                     function_id function)
{
    const id_vec *children = &outline_branch(outline, parent)->rows;
    for (size_t i = 0; i < children->count; i++)
        if (rows_function(outline->rows, children->at[i]) == function)
            return children->at[i];

    for (size_t i = 0; i < MIN(children->count, MOST_ROWS_NOTED); i++)
        if (resembles(origins, rows_function(outline->rows, children->at[i]), function))
            return children->at[i];
    return parent;
}

static void reopen_rows(const struct bookmark *bookmark, struct outline *outline,
                        struct origins *origins)
{
    id_vec path = {0};
    vec_push(&path, ROW_ROOT);

    for (size_t i = 0; i < bookmark->open.count; i++) {
        const struct open_row *open = &bookmark->open.at[i];
        const row_id parent = path.at[open->depth];
        const row_id row = follow(outline, origins, parent, open->function);
        if (row != parent) {
            outline_set_open(outline, row, true);
            outline_set_cut(outline, row, open->cut);
        }
        if (row != parent && open->has_break)
            outline_set_break(outline, row, true);

        path.count = open->depth + 1;
        vec_push(&path, row);
    }
    vec_free(&path);
}

/* The top row that has taken the place of the one that the cursor was under. */
static row_id next_top_row(const struct bookmark *bookmark, struct outline *outline)
{
    const struct branch *top = outline_branch(outline, ROW_ROOT);
    if (top->listed == 0)
        return ROW_ROOT;
    return top->rows.at[MIN(bookmark->top_index, top->listed - 1)];
}

bool bookmark_restore(const struct bookmark *bookmark, struct outline *outline)
{
    struct origins origins = {.functions = outline->rows->profile->functions};
    outline_set_cut(outline, ROW_ROOT, bookmark->top_cut);
    reopen_rows(bookmark, outline, &origins);

    row_id row = ROW_ROOT;
    for (size_t i = 0; i < bookmark->cursor.count; i++)
        row = follow(outline, &origins, row, bookmark->cursor.at[i]);
    origins_free(&origins);

    const bool found = row != ROW_ROOT;
    outline_go_to(outline, found ? row : next_top_row(bookmark, outline));
    outline->line = bookmark->line;
    return found;
}

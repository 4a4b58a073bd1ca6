#include "query/rows/row_path.h"

#include "model/origins.h"
#include "query/filter/selector.h"

static void write_step(struct buffer *out, struct rows *rows, row_id row)
{
    const function_id function = rows_function(rows, row);
    id_vec siblings = {0};
    rows_children(rows, rows_parent(rows, row), &siblings);

    /* A file that holds a tree can list one function twice under one caller. */
    size_t twins = 0, ordinal = 0;
    for (size_t i = 0; i < siblings.count; i++) {
        const row_id sibling = siblings.at[i];
        siblings.at[i] = rows_function(rows, sibling);
        twins += siblings.at[i] == function;
        if (sibling == row)
            ordinal = twins;
    }

    selector_write(out, rows->profile->functions, function, &siblings);
    if (twins > 1)
        buffer_printf(out, " {%zu}", ordinal);
    vec_free(&siblings);
}

void row_path_write(struct buffer *out, struct rows *rows, row_id row)
{
    id_vec path = {0};
    rows_path(rows, row, &path);

    for (size_t i = 0; i < path.count; i++) {
        if (i > 0)
            buffer_add_string(out, PATH_SEPARATOR);
        write_step(out, rows, path.at[i]);
    }
    vec_free(&path);
}

/* A row that the start of the path leads to, and what is left of the path. */
struct partial_match {
    row_id row;
    struct text rest;
};

struct path_search {
    struct rows *rows;
    bool ignores_ordinals;
    struct origins origins;
    VEC(struct partial_match) partial;
    id_vec children;
    id_vec *found;
};

static uint64_t take_ordinal(struct text *rest)
{
    struct text after = *rest;
    uint64_t ordinal;
    if (!text_take(&after, " {") || !text_take_unsigned(&after, &ordinal) ||
        !text_take(&after, "}"))
        return 0;

    *rest = after;
    return ordinal;
}

/* Goes on from a child whose selector has been taken. `selected` counts such children. */
static void accept_step(struct path_search *search, row_id child, struct text rest,
                        uint64_t *selected)
{
    const uint64_t ordinal = take_ordinal(&rest);
    const bool is_last = rest.length == 0;
    if (!is_last && !text_take(&rest, PATH_SEPARATOR))
        return;

    ++*selected;
    if (ordinal && !search->ignores_ordinals && ordinal != *selected)
        return;

    if (is_last)
        vec_push(search->found, child);
    else
        vec_push(&search->partial, (struct partial_match){child, rest});
}

/* A path that was made in a comparison names origins, and has one step for main > main3 > main1. */
static void step_by_origin(struct path_search *search, struct partial_match from)
{
    struct buffer own_origin = {0};
    if (from.row != ROW_ROOT)
        buffer_add(&own_origin,
                   origins_name(&search->origins, rows_function(search->rows, from.row)));

    uint64_t selected = 0;
    for (size_t i = 0; i < search->children.count; i++) {
        const row_id child = search->children.at[i];
        const function_id id = rows_function(search->rows, child);
        struct function origin;
        if (origins_find(&search->origins, id, &origin) == NOT_GENERATED)
            continue;

        const struct text name = origins_name(&search->origins, id);
        struct text rest = from.rest;
        if (selector_take_as(name, &origin, &rest))
            accept_step(search, child, rest, &selected);
        else if (text_equal(name, buffer_text(&own_origin)))
            vec_push(&search->partial, (struct partial_match){child, from.rest});
    }
    vec_free(&own_origin);
}

static void step(struct path_search *search, struct partial_match from)
{
    struct rows *rows = search->rows;
    search->children.count = 0;
    rows_children(rows, from.row, &search->children);

    uint64_t selected = 0;
    for (size_t i = 0; i < search->children.count; i++) {
        const row_id child = search->children.at[i];
        struct text rest = from.rest;
        if (selector_take(rows->profile->functions, rows_function(rows, child), &rest))
            accept_step(search, child, rest, &selected);
    }

    if (selected == 0)
        step_by_origin(search, from);
}

void row_path_find(struct rows *rows, struct text path, bool is_one_side, id_vec *found)
{
    struct path_search search = {.rows = rows,
                                 .ignores_ordinals = is_one_side,
                                 .origins = {.functions = rows->profile->functions},
                                 .found = found};

    vec_push(&search.partial, (struct partial_match){ROW_ROOT, path});
    for (size_t next = 0; next < search.partial.count; next++)
        step(&search, search.partial.at[next]);

    origins_free(&search.origins);
    vec_free(&search.partial);
    vec_free(&search.children);
}

#include "query/rows/row_path.h"

static struct text name_of(struct rows *rows, row_id row)
{
    return function_name(rows->profile->functions, rows_function(rows, row));
}

/* Its number among the siblings of its name, or 0 if it is the only one. */
static uint64_t ordinal_of(struct rows *rows, row_id row, id_vec *siblings)
{
    uint64_t namesakes = 0, ordinal = 0;
    siblings->count = 0;
    rows_children(rows, rows_parent(rows, row), siblings);
    for (size_t i = 0; i < siblings->count; i++) {
        namesakes += text_equal(name_of(rows, siblings->at[i]), name_of(rows, row));
        ordinal = siblings->at[i] == row ? namesakes : ordinal;
    }
    return namesakes > 1 ? ordinal : 0;
}

void row_path_write(struct buffer *out, struct rows *rows, row_id row)
{
    id_vec path = {0}, siblings = {0};
    rows_path(rows, row, &path);
    for (size_t i = 0; i < path.count; i++) {
        buffer_add_string(out, i ? " > " : "");
        buffer_add(out, name_of(rows, path.at[i]));
        const uint64_t ordinal = ordinal_of(rows, path.at[i], &siblings);
        if (ordinal)
            buffer_printf(out, " {%llu}", (unsigned long long)ordinal);
    }
    vec_free(&path);
    vec_free(&siblings);
}

/* Names can hold " > " themselves, so each child is tried against the start of what is left. */
static bool take_name(struct rows *rows, row_id row, struct text *rest)
{
    struct text name = name_of(rows, row);
    if (!text_has_prefix(*rest, name))
        name = function_at(rows->profile->functions, rows_function(rows, row))->symbol;
    if (!text_has_prefix(*rest, name))
        return false;
    *rest = text_after(*rest, name.length);
    return true;
}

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

struct lead {
    row_id row;
    struct text rest;
};

void row_path_find(struct rows *rows, struct text path, bool by_name, id_vec *found)
{
    VEC(struct lead) leads = {0};
    id_vec children = {0};
    vec_push(&leads, (struct lead){ROW_ROOT, path});
    for (size_t next = 0; next < leads.count; next++) {
        const struct lead lead = leads.at[next];
        uint64_t namesakes = 0;
        children.count = 0;
        rows_children(rows, lead.row, &children);
        for (size_t i = 0; i < children.count; i++) {
            struct text rest = lead.rest;
            if (!take_name(rows, children.at[i], &rest))
                continue;
            const uint64_t ordinal = take_ordinal(&rest);
            const bool is_last = rest.length == 0;
            if (!is_last && !text_take(&rest, " > "))
                continue;
            if (ordinal && !by_name && ++namesakes != ordinal)
                continue;
            if (is_last)
                vec_push(found, children.at[i]);
            else
                vec_push(&leads, (struct lead){children.at[i], rest});
        }
    }
    vec_free(&leads);
    vec_free(&children);
}

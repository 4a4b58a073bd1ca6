#include "query/rows/made_rows.h"

void *made_rows_create(size_t size, const struct rows_class *class, struct profile *profile,
                       enum view view, void (*make_children)(struct made_rows *, row_id))
{
    struct made_rows *made = rows_create(size, class, profile, view);
    made->make_children = make_children;
    made->root.first_child = NO_ID;
    return made;
}

row_id made_rows_add(struct made_rows *rows, row_id parent, function_id function)
{
    vec_extend(&rows->amounts, (rows->all.count + 1) * rows->rows.profile->metrics.count);
    const uint32_t depth = parent == ROW_ROOT ? 1 : rows->all.at[parent].depth + 1;
    return (row_id)vec_push(&rows->all, (struct made_row){.parent = parent,
                                                          .function = function,
                                                          .first_child = NO_ID,
                                                          .depth = depth});
}

static struct made_row *row_at(struct made_rows *made, row_id row)
{
    return row == ROW_ROOT ? &made->root : &made->all.at[row];
}

static const struct made_row *open_row(struct made_rows *made, row_id parent)
{
    if (row_at(made, parent)->first_child == NO_ID) {
        const row_id first = (row_id)made->all.count;
        made->make_children(made, parent);
        row_at(made, parent)->first_child = first;
        row_at(made, parent)->child_count = (uint32_t)made->all.count - first;
    }
    return row_at(made, parent);
}

row_id made_rows_next_child(struct rows *rows, row_id parent, row_id previous)
{
    const struct made_row *opened = open_row((struct made_rows *)rows, parent);
    const row_id next = previous == ROW_ROOT ? opened->first_child : previous + 1;
    return next < opened->first_child + opened->child_count ? next : ROW_ROOT;
}

void made_rows_children(struct rows *rows, row_id parent, id_vec *out)
{
    const struct made_row *opened = open_row((struct made_rows *)rows, parent);
    for (uint32_t i = 0; i < opened->child_count; i++)
        vec_push(out, opened->first_child + i);
}

row_id made_rows_parent(const struct rows *rows, row_id row)
{
    return ((const struct made_rows *)rows)->all.at[row].parent;
}

function_id made_rows_function(const struct rows *rows, row_id row)
{
    return ((const struct made_rows *)rows)->all.at[row].function;
}

struct cost made_rows_inverted_cost(struct rows *rows, row_id row, metric_id metric)
{
    const int64_t amount = made_rows_amounts((struct made_rows *)rows, row)[metric];
    const bool is_own = made_rows_parent(rows, row) == ROW_ROOT ||
                        rows->profile->metrics.at[metric].kind == METRIC_COUNT;
    return (struct cost){is_own ? amount : 0, amount, amount};
}

void made_rows_forget(struct rows *rows, row_id row)
{
    struct made_rows *made = (struct made_rows *)rows;
    struct made_row *opened = &made->all.at[row];
    if (opened->first_child == NO_ID)
        return;

    made->all.count = opened->first_child;
    made->amounts.count = made->all.count * rows->profile->metrics.count;
    opened->first_child = NO_ID;
}

void made_rows_destroy(struct rows *rows)
{
    vec_free(&((struct made_rows *)rows)->all);
    vec_free(&((struct made_rows *)rows)->amounts);
}

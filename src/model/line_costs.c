#include "model/line_costs.h"

size_t line_costs_add(struct line_costs *costs, const struct line_cost *entry)
{
    vec_extend(&costs->values, costs->values.count + costs->metric_count);
    return vec_push(&costs->entries, *entry);
}

void line_costs_free(struct line_costs *costs)
{
    vec_free(&costs->entries);
    vec_free(&costs->values);
}

#include "query/tables/kinds.h"

#include <assert.h>

const struct table_kind *const table_kinds[] = {
    &hot_table,   &heap_table,  &runtime_table, &pauses_table,   &threads_table, &lifetimes_table,
    &lines_table, &spans_table, &labels_table,  &timeline_table, NULL,
};

const struct table_kind *table_kind_in(const struct document *document)
{
    for (const struct table_kind *const *kind = table_kinds; *kind; kind++)
        if ((*kind)->is_in(document))
            return *kind;
    return NULL;
}

void table_make(struct table *table, const struct table_kind *kind,
                const struct table_request *request)
{
    assert(kind->is_in(request->document));

    /* A table that has not asked to follow the analysis is not filled again when that changes. */
    struct table_request allowed = *request;
    if (!kind->follows_analysis)
        allowed.shown = allowed.whole = NULL;

    table_start(table, request->functions);
    kind->fill(table, &allowed);
    assert(table->column_count > 0);
}

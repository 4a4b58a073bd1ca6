/* The costs that go beside source code and instructions, for the profile and metric on show. */
#ifndef SESSION_SOURCE_COSTS_H
#define SESSION_SOURCE_COSTS_H

#include "query/lines/lines.h"
#include "query/rows/rows.h"
#include "session/source_haskell.h"

/* Starts with the first three set and the rest zero. A tally takes a pass over the samples, so each
 * is made once, when it is first needed. */
struct source_costs {
    struct session *session;
    struct profile *profile;
    metric_id metric;
    struct {
        bool is_made;
        struct line_totals totals;
    } tallies[BY_ADDRESS + 1], baseline; /* the baseline's is by file and line */
};

void source_costs_free(struct source_costs *costs);
const struct line_totals *source_costs_tally(struct source_costs *costs, enum line_grain grain);

/* Replaces `rows` with those of one function in a tally by function, the costliest first. */
void source_costs_of_function(struct source_costs *costs, enum line_grain grain,
                              function_id function, line_total_vec *rows);

struct margin_cost {
    struct cost now;
    struct cost before; /* in a comparison */
};

/* The margin of one file. */
struct source_margin {
    VEC(struct margin_cost) lines; /* from 0, one for each line of the file */
    bool is_by_line;               /* otherwise each function's cost is at its first line */
    bool is_estimate;
};

/* False, with no cost in the margin, if the profile has no lines of that file. */
bool source_margin_by_line(struct source_margin *margin, struct source_costs *costs,
                           struct text file, size_t line_count);

/* From the flat rows of the profile. `selected` is at `span`, even if its own location does not say
 * so. `module` places the cost centres that have no span, and may be NULL. */
void source_margin_by_function(struct source_margin *margin, const struct source_costs *costs,
                               struct rows *flat, function_id selected, struct span span,
                               const struct haskell_module *module);

#endif

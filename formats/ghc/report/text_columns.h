/* The columns of a text report's tables, which vary with GHC's version, and the numbers in them. */
#ifndef FORMATS_GHC_REPORT_TEXT_COLUMNS_H
#define FORMATS_GHC_REPORT_TEXT_COLUMNS_H

#include "formats/ghc/reconcile/figures.h"

#define FIRST_HEADING "COST CENTRE"

/* The indentation is the depth, and a blank label hides it. */
#define UNKNOWN_DEPTH SIZE_MAX

struct ghc_row {
    size_t depth;
    function_id function;
    int64_t cost[GHC_METRICS]; /* ticks and bytes only in a table that has them */
    struct printed_row printed;
    bool lacks_heading; /* so it was pasted, and is not from an export */
};

/* Positions count code points, as GHC's padding does. */
struct ghc_columns {
    size_t module, id, entries_end;
    bool is_tree, has_spans, has_counts;
    bool is_squeezed; /* no two spaces stand together, as on a web page */
};

/* False if the line is not a table's heading. */
bool ghc_read_heading(struct text heading, struct ghc_columns *columns);

/* Whether this is the line "individual inherited", above the tree's heading. */
bool ghc_is_overheading(struct text line);

/* The columns of a table that has no heading, from one of its rows. False for any other line, and
 * for a row with no source span, which could be from any table. */
bool ghc_infer_columns(struct text line, struct ghc_columns *columns);

/* Fills in the numbers of a zeroed row. Returns its indentation and names, padded up to the id's
 * column at most; or nothing if the line is not a row. */
struct text ghc_read_numbers(const struct ghc_columns *columns, struct text line,
                             struct ghc_row *row);

/* Whether the last count of a row of the tree is padded to end in its column, and so is whole. */
bool ghc_fills_columns(const struct ghc_columns *columns, struct text line);

size_t ghc_width_of(struct text text);
/* The end of the line if it is too short. */
const char *ghc_find_column(struct text line, size_t column);

#endif

/* The rows of a text report's two tables: the summary and the call tree. */
#ifndef FORMATS_GHC_TEXT_TABLE_H
#define FORMATS_GHC_TEXT_TABLE_H

#include "formats/ghc/figures.h"

#define REPORT_TITLE "Time and Allocation Profiling Report"
/* What proftui writes for a label, module or span that a function lacks. */
#define EMPTY_CELL "<none>"

/* The indentation is the depth, and a blank label hides it. */
#define UNKNOWN_DEPTH SIZE_MAX

struct ghc_row {
    size_t depth;
    function_id function;
    int64_t cost[GHC_METRICS]; /* ticks and bytes only in a table that has them */
    struct printed_row printed;
};

/* Columns count code points, as GHC's padding does. A zeroed table is ready for its heading. */
struct ghc_table {
    struct functions *functions;
    bool is_tree, has_spans, has_counts;
    size_t module_column, span_column, id_heading_end, entries_heading_end;
    size_t rows;
    bool is_aligned;       /* the first row kept to the heading's columns */
    bool lists_collector;  /* a row is GC's own */
    struct buffer pending; /* lines that may be the start of a label with a line break */
    struct buffer key;
    struct interner spellings; /* of the names in a row, without the label's padding */
    id_vec function_of;        /* by spelling */
};

/* False if the line is not a table's heading. */
bool ghc_table_start(struct ghc_table *table, struct text heading, struct functions *functions);
void ghc_table_free(struct ghc_table *table);

enum line_kind {
    LINE_ROW,
    LINE_JOINED_ROW, /* the end of a row that the lines before it began */
    LINE_OTHER
};

/* The line must lie in the input's window. */
enum line_kind ghc_table_read(struct ghc_table *table, struct text line, struct ghc_row *row);

size_t ghc_width_of(struct text text);

#endif

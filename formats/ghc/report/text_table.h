/* The rows of a text report's two tables: the summary and the call tree. */
#ifndef FORMATS_GHC_REPORT_TEXT_TABLE_H
#define FORMATS_GHC_REPORT_TEXT_TABLE_H

#include "formats/ghc/report/text_layout.h"

#define REPORT_TITLE "Time and Allocation Profiling Report"
/* What proftui writes for a label, module or span that a function lacks. */
#define EMPTY_CELL "<none>"

/* A zeroed table is ready for its heading. */
struct ghc_table {
    struct functions *functions;
    struct ghc_layout layout;
    struct ghc_restored restored;
    struct text line;      /* the last one, as ghc_restore_line() gave it */
    struct buffer pending; /* lines that may be the start of a label with a line break */

    bool is_bare; /* it has no heading */
    bool has_rows;
    bool is_aligned;      /* the first row kept to the heading's columns */
    bool lists_collector; /* a row is GC's own */
};

/* False if the line is not a table's heading. */
bool ghc_table_start(struct ghc_table *table, struct text heading, struct functions *functions);

/* For `rows` that have no heading. ghc_infer_columns() must accept the first. */
void ghc_table_start_bare(struct ghc_table *table, struct text rows, struct functions *functions);

void ghc_table_free(struct ghc_table *table);

enum line_kind {
    LINE_ROW,
    LINE_JOINED_ROW, /* the end of a row that the lines before it began */
    LINE_OTHER
};

/* The line must lie in the input's window. */
enum line_kind ghc_table_read(struct ghc_table *table, struct text line, struct ghc_row *row);

#endif

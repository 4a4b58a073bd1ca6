/* Reports for people: right-aligned figures, with names last so that their width does not matter.
 */
#ifndef REPORT_TEXT_TABLE_H
#define REPORT_TEXT_TABLE_H

#include "report/report.h"

enum { AMOUNT_WIDTH = 11, SHARE_WIDTH = 8 };

/* The file's name and kind, and a comparison's runs, after a gate's verdict. The caller ends the
 * line. */
void report_title(const struct report *report);

/* Markdown is the same table with a bar round each cell, and a rule under the headings. For plain
 * text these three write nothing. */
void report_start_row(const struct report *report);
void report_end_cell(const struct report *report);
/* One letter for each column: 'r' for figures and 'l' for texts. */
void report_rule(const struct report *report, const char *alignments);

/* What a name in a table goes through. */
escaper *report_cell_escaper(const struct report *report);

void figures_add_heading(struct buffer *out, const char *heading, size_t width);
void figures_add_amount(struct buffer *out, const struct metric *metric, int64_t value,
                        bool estimated);
void figures_add_share(struct buffer *out, int64_t part, int64_t whole);

#endif

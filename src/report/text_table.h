/* Reports for people: right-aligned figures, with names last so that their width does not matter.
 */
#ifndef REPORT_TEXT_TABLE_H
#define REPORT_TEXT_TABLE_H

#include "report/report.h"

enum { AMOUNT_WIDTH = 11, SHARE_WIDTH = 8 };

/* The file's name and kind, and a comparison's runs, after a gate's verdict. The caller ends the
 * line. */
void text_title(const struct report *report);

/* Markdown is the same table with a bar round each cell, and a rule under the headings. For plain
 * text these three write nothing. */
void text_start_row(const struct report *report);
void text_end_cell(const struct report *report);
/* One letter for each column: 'r' for figures and 'l' for texts. */
void text_rule(const struct report *report, const char *alignments);

/* What a name in a table goes through. */
escaper *text_cell_escaper(const struct report *report);

void text_heading(struct buffer *out, const char *heading, size_t width);
void text_amount(struct buffer *out, const struct metric *metric, int64_t value, bool estimated);
void text_share(struct buffer *out, int64_t part, int64_t whole);

#endif

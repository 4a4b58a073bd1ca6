/* Text reports: right-aligned figures, with names last so that their width does not matter. */
#ifndef REPORT_TEXT_TABLE_H
#define REPORT_TEXT_TABLE_H

#include "report/report.h"

enum { AMOUNT_WIDTH = 11, SHARE_WIDTH = 8 };

/* The file's name and kind. The caller ends the line. */
void text_title(const struct report *report);

void text_heading(struct buffer *out, const char *heading, size_t width);
void text_amount(struct buffer *out, const struct metric *metric, int64_t value, bool estimated);
void text_share(struct buffer *out, int64_t part, int64_t whole);

/* Before, after, change and ratio. */
void text_change_headings(struct buffer *out);
void text_change(struct buffer *out, const struct metric *metric, struct change change,
                 bool estimated);

#endif

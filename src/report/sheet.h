/* The two formats for programs: a TSV table, or a JSON object with keys of its own and "rows". */
#ifndef REPORT_SHEET_H
#define REPORT_SHEET_H

#include "report/report.h"

struct sheet {
    struct buffer *out;
    bool is_json;
    bool is_incomplete;
    VEC(struct text) prefixes; /* what goes before each column's cell */
    size_t column, rows;
    VEC(struct text) functions; /* the cells of each function, escaped once */
    struct arena arena;
    struct buffer scratch;
};

void sheet_start(struct sheet *sheet, const struct report *report);

/* Keys of the JSON object, which come before any column. TSV has no place for them. */
void sheet_state_text(struct sheet *sheet, const char *key, struct text value);
void sheet_state_raw(struct sheet *sheet, const char *key, struct text json);
void sheet_state_unsigned(struct sheet *sheet, const char *key, uint64_t value);
void sheet_state_cost(struct sheet *sheet, const char *key, const struct metric *metric,
                      int64_t value);
/* "metric", "unit", "total" and "exact", which is false for a file that has lost anything. */
void sheet_state_metric(struct sheet *sheet, const struct metric *metric, int64_t total,
                        bool exact);
/* "base_total", and how the change in the total stands to noise. */
void sheet_state_base_total(struct sheet *sheet, const struct profile *comparison, metric_id id);
void sheet_add_margin(struct buffer *out, const struct metric *metric, struct change change);

void sheet_column(struct sheet *sheet, const char *key);
/* "name", "module" and "location", which sheet_function() fills. They come first. */
void sheet_function_columns(struct sheet *sheet);

/* Begins the next cell, and the next row after the last column; the caller appends a number. */
struct buffer *sheet_cell(struct sheet *sheet);
void sheet_text(struct sheet *sheet, struct text text);
void sheet_function(struct sheet *sheet, struct functions *functions, function_id function);

void sheet_finish(struct sheet *sheet);

#endif

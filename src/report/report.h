/* Reports: the views of a profile as text, TSV, JSON or Markdown. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/escape.h"
#include "base/output.h"
#include "document/document.h"
#include "query/compare/gate.h"
#include "query/rows/order.h"
#include "query/tables/table.h"

enum report_format { REPORT_TEXT, REPORT_TSV, REPORT_JSON, REPORT_MARKDOWN };

struct report {
    struct output *output;
    enum report_format format;
    const char *title; /* the name of the file */
    const struct document *document;
    const struct document *baseline; /* NULL unless another file is compared with it */
    const struct profile *whole;     /* what shares in text are of; NULL for the profile itself */
    escaper *escape;                 /* for names in text */
    size_t limit;                    /* the most rows; 0 for all */
    double min;                      /* the least share of a row, in percent */
    bool folds_chains;               /* in the text of a tree; see query/rows/chains.h */
    bool only_growth;                /* of a comparison's rows */
    struct warnings *remarks; /* optional: gets the notes that TSV and JSON have no place for */
    const struct verdict *verdict; /* NULL unless there is a gate */
};

static inline bool report_is_for_people(const struct report *report)
{
    return report->format == REPORT_TEXT || report->format == REPORT_MARKDOWN;
}

static inline bool report_is_of_comparison(const struct report *report)
{
    return report->whole && report->whole->compared;
}

static inline bool report_is_incomplete(const struct report *report)
{
    return document_is_incomplete(report->document) || document_is_incomplete(report->baseline);
}

static inline bool report_has_room(const struct report *report, size_t rows_written)
{
    return (!report->limit || rows_written < report->limit) && output_drain(report->output);
}

/* Any view of a profile. The rows are used up. */
void report_rows(const struct report *report, struct rows *rows, metric_id metric,
                 const struct order *order);

/* `shown` is NULL for a file that has no costs by function. */
void report_info(const struct report *report, const struct profile *shown, metric_id metric);

/* The rows in the table's `order`. */
void report_table(const struct report *report, const struct table *table);

/* A header fact for people: its label, and its value with a unit. Neither is escaped. */
void fact_add_label(struct buffer *out, const struct fact *fact);
void fact_add_value(struct buffer *out, const struct fact *fact);

#endif

/* The kinds of table. Each is a --report, and may be a tab. */
#ifndef QUERY_TABLES_KINDS_H
#define QUERY_TABLES_KINDS_H

#include "document/document.h"
#include "model/lineage.h"
#include "query/tables/table.h"

/* What a table is made from. */
struct table_request {
    const struct document *document;
    struct functions *functions;
    size_t census, base_census; /* either may be out of range, for none */
    double cutoff;              /* of the hot list, in percent */

    /* For a kind that follows the analysis. Both are NULL without costs by function. */
    const struct profile *shown;
    const struct profile *whole; /* before any filter */
    metric_id metric;
    const struct selection *selection; /* its ranges are the time that is chosen, if any is */

    /* Where `shown` is a comparison. Its baseline may be a part of the same document. */
    bool compares_runs;
    const struct document *base_document;
    const struct selection *base_selection;
};

/* The number of the tab of a file's own table, such as its heap. */
enum { DOCUMENT_TAB = 5 };
enum { RUNTIME_TAB = 7, THREADS_TAB = 8 };

struct table_kind {
    const char *name;  /* for --report */
    const char *help;  /* what the report lists, for the manual */
    const char *title; /* of its tab */
    unsigned tab;      /* the key that shows it, or 0; tabs that share a key take turns */
    const char *needs; /* ends the message "FILE holds no ..." */

    bool
        follows_analysis; /* filters and comparisons reach it; without this a report refuses them */
    bool follows_time;    /* --time and --during reach it, though no other filter does */
    bool needs_clock;     /* it is about one run's time, which a sum of runs does not have */
    bool shows_census;    /* with it on show, the profile is the heap's */

    bool (*is_in)(const struct document *document);
    /* Adds the columns and the rows to an empty table, and sets `sorted_by`. */
    void (*fill)(struct table *table, const struct table_request *request);
};

/* Ends with NULL. */
extern const struct table_kind *const table_kinds[];

extern const struct table_kind hot_table, heap_table, lifetimes_table, lines_table;
extern const struct table_kind runtime_table, pauses_table, threads_table;
extern const struct table_kind spans_table, labels_table, timeline_table;

/* The first kind that the document has, or NULL. */
const struct table_kind *table_kind_in(const struct document *document);

/* Fills a table, which is then to be sorted, and freed. */
void table_make(struct table *table, const struct table_kind *kind,
                const struct table_request *request);

#endif

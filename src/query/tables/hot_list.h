/* LLVM's hot function list, as llvm-profdata show --sample --hot-func-list gives it. */
#ifndef QUERY_TABLES_HOT_LIST_H
#define QUERY_TABLES_HOT_LIST_H

#include "document/llvm/records.h"

struct hot_row {
    function_id function; /* the innermost, for a context */
    uint32_t record;
    uint64_t total, max, entry;
};

/* No total is above INT64_MAX, for such a profile does not load; `max` and `entry` may be. */
struct hot_list {
    VEC(struct hot_row) rows; /* the records whose `max` reaches the threshold */
    size_t functions;         /* all the records, hot or not */
    uint64_t threshold, hot_total, total;
};

enum hot_key { HOT_TOTAL, HOT_MAX, HOT_ENTRY, HOT_NAME, HOT_KEY_COUNT };

/* The threshold is the least count among the hottest lines that make up `cutoff_percent` of all
 * counts. The rows are in no particular order. */
struct hot_list hot_list_create(const struct records *records, double cutoff_percent);

/* The largest first, or by name. Ties go by total and then by symbol, whatever the order was. */
void hot_list_sort(struct hot_list *list, const struct records *records,
                   struct functions *functions, enum hot_key key, bool reversed);
void hot_list_free(struct hot_list *list);

/* Demangled and unescaped; a whole context in a context profile. */
void hot_row_add_name(struct buffer *out, const struct records *records,
                      struct functions *functions, const struct hot_row *row);

/* A percentage with two decimals, as LLVM prints it: "71.43%". */
void hot_list_add_share(struct buffer *out, uint64_t part, uint64_t whole);

/* LLVM's two summary lines, each with its line break. */
void hot_list_add_summary(struct buffer *out, const struct hot_list *list);

#endif

/* The current search: its pattern, and the functions that match it. */
#ifndef UI_SEARCH_H
#define UI_SEARCH_H

#include "query/filter/pattern.h"
#include "query/rows/coverage.h"
#include "query/rows/rows.h"

struct browser;

/* A zeroed search is none. */
struct search {
    char *source;
    struct pattern *pattern;
    bool *matches; /* by function; NULL without a pattern */
    bool *used;    /* the profile's functions, kept between keystrokes */
    uint32_t function_count;
    struct coverage coverage;
    uint32_t covered_generation;
    struct { /* where the cursor stood when the typing began */
        row_id row;
        int line;
        size_t journal;
        function_id function;
    } origin;
};

/* An empty source clears the search, as does a failure. */
bool search_set(struct browser *browser, const char *source, struct error *error, size_t *error_at);
void search_clear(struct browser *browser);
/* Searches again in a new profile. */
void search_follow_profile(struct browser *browser);
void search_free(struct search *search);

static inline bool search_has(const struct search *search, function_id function)
{
    return search->matches && function < search->function_count && search->matches[function];
}

/* For names that are not functions'. `found` may be NULL. */
bool search_finds(const struct search *search, struct text text, struct text *found);

/* Such as "3 functions in 12 rows, 45.2% of time". */
void search_describe(struct browser *browser, struct buffer *out);

#endif

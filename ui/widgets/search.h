/* The current search: its pattern, and the functions that match it. */
#ifndef UI_WIDGETS_SEARCH_H
#define UI_WIDGETS_SEARCH_H

#include "query/filter/pattern.h"
#include "query/rows/coverage.h"

/* A zeroed search is none. */
struct search {
    char *typed;
    struct pattern *pattern;
    bool *matches; /* by function; NULL without a pattern or a profile */
    bool *used;    /* the profile's functions, kept between keystrokes */
    uint32_t function_count;
    struct coverage coverage;
    metric_id covered_metric; /* what `coverage` is of, or NO_ID */
};

/* An empty pattern clears the search, as does a failure. `shown` may be NULL. */
bool search_set(struct search *search, const struct profile *shown, const char *typed,
                struct error *error, size_t *error_at);
/* Searches again in a new profile, which may be NULL. A failure clears the search. */
bool search_follow_profile(struct search *search, const struct profile *shown, struct error *error);
void search_clear(struct search *search);
void search_free(struct search *search);

static inline bool search_has(const struct search *search, function_id function)
{
    return search->matches && function < search->function_count && search->matches[function];
}

/* For names that are not functions'. `found` may be NULL. */
bool search_finds(const struct search *search, struct text text, struct text *found);

/* How much of the profile the matches cover. It is worked out once for each pattern and metric. */
struct coverage search_coverage(struct search *search, const struct profile *shown,
                                metric_id metric);

#endif

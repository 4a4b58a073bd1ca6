/* Filters are values: each maps a profile to a new one, and leaves the old one as it was. */
#ifndef QUERY_FILTER_FILTER_H
#define QUERY_FILTER_FILTER_H

#include "query/filter/renaming.h"

enum filter_kind {
    FILTER_SUBTREE,
    FILTER_FOCUS,
    FILTER_KEEP,
    FILTER_DROP,
    FILTER_HIDE,
    FILTER_HIDE_MODULE,
    FILTER_FOLD_RECURSION,
    FILTER_GROUP,
    /* These two go by a flag of the functions; see flag_filters in filter.c. */
    FILTER_NO_RUNTIME,
    FILTER_FOLD_INLINED,

    /* These choose samples. They come before all others, and query/samples/ applies them. */
    FILTER_THREAD,
    FILTER_LABEL, /* KEY=PATTERN */
    FILTER_TIME,
    FILTER_DURING,
    FILTER_BASE_TIME,
    FILTER_BASE_DURING,
    FILTER_SPLIT
};

struct filter {
    enum filter_kind kind;
    const char *argument; /* a pattern, a path, a module or a grouping; not owned */
    bool exact;           /* the argument is a selector (selector.h), and not a pattern */
};

typedef VEC(struct filter) filter_vec;

static inline bool filter_chooses_samples(enum filter_kind kind)
{
    return kind >= FILTER_THREAD;
}

static inline bool filter_chooses_baseline(enum filter_kind kind)
{
    return kind == FILTER_BASE_TIME || kind == FILTER_BASE_DURING;
}

/* For the kinds that name a time, of either side. */
static inline bool filter_chooses_time(enum filter_kind kind)
{
    return kind == FILTER_TIME || kind == FILTER_DURING || filter_chooses_baseline(kind);
}

/* Whether all of them, if there are any, are --time or --during. */
bool filters_choose_only_time(const filter_vec *filters);

bool filters_have(const filter_vec *filters, enum filter_kind kind);

/* What is done with the functions that it selects: FILTER_HIDE for FILTER_HIDE_MODULE, and so on.
 */
enum filter_kind filter_effect(enum filter_kind kind);

bool filter_takes_argument(enum filter_kind kind);
bool filter_equal(const struct filter *a, const struct filter *b);
bool filters_equal(const filter_vec *a, const filter_vec *b);

/* Those that choose a time, or with `wanted` false the others. To be freed. */
filter_vec filters_by_time(const filter_vec *filters, bool wanted);

/* The name of its option, without the dashes. */
const char *filter_name(enum filter_kind kind);

/* What stands before its argument on the screen. */
const char *filter_label(enum filter_kind kind);

/* Its argument for the screen: a list of names as names, and a time with no more digits than it
 * takes. */
void filter_add_readable(struct buffer *out, const struct filter *filter);

/* Finds what is wrong with the argument, whatever the profile. */
bool filter_check(const struct filter *filter, struct error *error);

/* If there is a `cause`, fails with it as a fault of this filter, and clears it. */
bool filter_blame(const struct filter *filter, struct error *cause, struct error *error);

/* For a filter that has matched nothing: fails if that is because its regex is not valid. */
bool filter_check_unmatched(const struct filter *filter, struct error *error);

struct filtering {
    bool is_one_side; /* in: of a comparison */
    /* in: how the new side's generated names went to their origins, if they did */
    const struct renaming *origins;
    bool matched;     /* out: whether the argument selected anything */
    const char *note; /* out: what could not be done, or NULL */
};

/* For a filter that selects functions: a flag for each of those `used` that it selects, to be
 * freed. NULL on failure. */
bool *filter_select(struct functions *functions, const bool *used, const struct filter *filter,
                    const struct renaming *origins, struct error *error);

/* Not for a filter that chooses samples. */
struct profile *filter_apply(struct profile *profile, const struct filter *filter,
                             struct filtering *filtering, struct error *error);

#endif

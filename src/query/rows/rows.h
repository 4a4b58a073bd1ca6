/* The rows of a view. The screen, the reports and the exports all read them from here. */
#ifndef QUERY_ROWS_ROWS_H
#define QUERY_ROWS_ROWS_H

#include "base/progress.h"
#include "model/profile.h"

/* Each source numbers its rows in its own way. */
typedef uint32_t row_id;

/* The parent of the top rows. */
#define ROW_ROOT NO_ID

struct cost {
    int64_t self, total;
    int64_t weight; /* what lies at and below the row: counts too, and costs whatever their sign */
};

struct rows;
struct twins;

struct rows_class {
    /* Appends the children to `out`. */
    void (*children)(struct rows *rows, row_id parent, id_vec *out);
    /* The child after `previous`, or after ROW_ROOT the first. ROW_ROOT if there
     * is none. It spares the listing of a million children where a few will do. */
    row_id (*next_child)(struct rows *rows, row_id parent, row_id previous);
    bool (*has_children)(struct rows *rows, row_id row);
    row_id (*parent)(const struct rows *rows, row_id row);
    function_id (*function)(const struct rows *rows, row_id row);
    struct cost (*cost)(struct rows *rows, row_id row, metric_id metric);
    /* Optional: whether the row has callers that are left out; see inverted_rows.h. */
    bool (*is_cut)(struct rows *rows, row_id row);
    /* Optional: frees the rows below the one opened last, which a walk will not come back to. */
    void (*forget)(struct rows *rows, row_id row);
    /* Optional, for sources with depth: prepares may_lead_to_match() for `rows->matches`. */
    void (*index_matches)(struct rows *rows);
    bool (*may_lead_to_match)(struct rows *rows, row_id row);
    void (*destroy)(struct rows *rows);
};

enum view { VIEW_TREE, VIEW_INVERTED, VIEW_FLAT, VIEW_CALLERS, VIEW_CALLEES };

struct rows {
    const struct rows_class *class;
    struct profile *profile;
    enum view view;
    const bool *matches; /* by function; see rows_set_matches() */
    bool matches_indexed;
    bool may_be_spoiled; /* set by an owner that looks at `is_spoiled` */
    bool is_spoiled;     /* a cancel has left some rows unmade or unsorted */
    struct twins *twins; /* in a comparison of several runs, once they are asked for */
};

/* VIEW_TREE, VIEW_INVERTED or VIEW_FLAT. The rows keep the profile alive. */
struct rows *rows_open(struct profile *profile, enum view view);
/* VIEW_CALLERS or VIEW_CALLEES, of the chosen functions together. */
struct rows *rows_open_neighbours(struct profile *profile, enum view view,
                                  const function_id *chosen, size_t count);
/* The same view of another profile, and of the same chosen functions if it has any. */
struct rows *rows_open_alike(const struct rows *rows, struct profile *profile);
/* Appends the functions that can be so chosen and that a selector (filter/selector.h) selects. */
void rows_select_functions(const struct profile *profile, struct text selector, id_vec *out);
/* For such rows: the total of the functions whose neighbours they are. */
int64_t rows_neighbourhood_total(const struct rows *rows, metric_id metric);
void rows_close(struct rows *rows);

/* For a source: `size` zeroed bytes that begin with a `struct rows`. */
void *rows_create(size_t size, const struct rows_class *class, struct profile *profile,
                  enum view view);

static inline void rows_children(struct rows *rows, row_id parent, id_vec *out)
{
    rows->class->children(rows, parent, out);
}

static inline row_id rows_next_child(struct rows *rows, row_id parent, row_id previous)
{
    return rows->class->next_child(rows, parent, previous);
}

static inline bool rows_has_children(struct rows *rows, row_id row)
{
    return rows->class->has_children(rows, row);
}

static inline bool rows_is_cut(struct rows *rows, row_id row)
{
    return rows->class->is_cut && rows->class->is_cut(rows, row);
}

static inline row_id rows_parent(const struct rows *rows, row_id row)
{
    return rows->class->parent(rows, row);
}

static inline function_id rows_function(const struct rows *rows, row_id row)
{
    return rows->class->function(rows, row);
}

static inline struct cost rows_cost(struct rows *rows, row_id row, metric_id metric)
{
    struct cost cost = rows->class->cost(rows, row, metric);
    const struct metric *unit = &rows->profile->metrics.at[metric];
    if (unit->guard_digits) {
        cost.self = metric_round(unit, cost.self);
        cost.total = metric_round(unit, cost.total);
        cost.weight = metric_round(unit, cost.weight);
    }
    return cost;
}

/* For a loop that takes a row at each step. Opening a row that has yet to be made can take
 * milliseconds, and other steps take less time than a poll. */
static inline bool rows_walk_goes_on(const struct rows *rows, uint64_t steps)
{
    enum { STEPS_A_POLL = 16 };
    if (rows->class->forget && steps % STEPS_A_POLL == 1)
        return progress_poll(steps, 0);
    return progress_step(steps, 0);
}

/* progress_poll() for a source. False if it is to give up, which spoils the rows. */
bool rows_poll(struct rows *rows, uint64_t done, uint64_t total);

/* Frees the rows below the one opened last, if the source can. */
void rows_forget(struct rows *rows, row_id row);

/* The size of a row for thresholds and drawing: in a comparison, that of its larger side. */
uint64_t rows_weight(struct rows *rows, row_id row, metric_id metric);

/* Replaces `path` with the rows from a top row down to `row`. */
void rows_path(const struct rows *rows, row_id row, id_vec *path);

/* `matches` has a flag for each function of the profile, and is borrowed until the next call. */
void rows_set_matches(struct rows *rows, const bool *matches);
/* False only if no row below this one matches. */
bool rows_may_lead_to_match(struct rows *rows, row_id row);

enum accuracy rows_accuracy(const struct rows *rows, metric_id metric);
/* Why the rows are estimates, or NULL if every metric is exact. */
const char *rows_estimate_reason(const struct rows *rows);

#endif

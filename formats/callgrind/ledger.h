/* Books what a callgrind file says, block by block, to functions, calls and source lines. */
#ifndef FORMATS_CALLGRIND_LEDGER_H
#define FORMATS_CALLGRIND_LEDGER_H

#include "document/file_lines.h"
#include "formats/callgrind/invocations.h"

/* A function at one level of recursion. Valgrind names the deeper ones "fib'2". */
struct level {
    vertex_id vertex;
    bool is_deep;
};

/* The values of one cost line, by event. Those past `count` are 0. */
struct costs {
    int64_t at[METRIC_LIMIT];
    metric_id count;
};

enum { PAGE_LINES = 16 };

struct line_page {
    uint32_t entries[PAGE_LINES]; /* places in the line costs, counted from 1 */
};

struct ledger {
    struct graph_builder builder; /* its metrics are the events, and then the calls */
    metric_id events;
    bool has_calls;
    int64_t sum[METRIC_LIMIT]; /* the self costs of the blocks that have ended */

    struct level block; /* its vertex is NO_ID between blocks */
    int64_t block_self[METRIC_LIMIT], block_calls[METRIC_LIMIT];
    listed_calls block_callees;

    cost_vec outermost; /* by vertex and event: the total of its first level */
    VEC(bool) recurses; /* by vertex: it has deeper levels */
    VEC(uint8_t) seen;  /* by vertex: see ledger_count_missing_callees() */

    struct file_lines *lines;
    VEC(struct line_page) pages;
    struct map page_of; /* by file and first line, with calls apart */
    uint64_t last_page_key;
    uint32_t last_page;

    bool may_be_tree;
    struct invocations invocations;
};

/* A source line; `file` numbers the distinct paths. A line numbered 0 is not booked. */
struct position {
    const char *path;
    uint32_t file, line;
};

/* There must be fewer than METRIC_LIMIT events. */
void ledger_start(struct ledger *ledger, struct functions *functions, const struct metrics *events,
                  struct file_lines *lines);
struct level ledger_level(struct ledger *ledger, struct function function);

void ledger_begin_block(struct ledger *ledger, struct level level);
void ledger_end_block(struct ledger *ledger);
void ledger_add_self(struct ledger *ledger, const struct position *position,
                     const struct costs *costs);
void ledger_add_call(struct ledger *ledger, const struct position *position, struct level callee,
                     int64_t count, const struct costs *costs);

/* How many functions were called at a cost, and have no block of their own. */
size_t ledger_count_missing_callees(const struct ledger *ledger);

/* A tree if `may_be_tree` was set and the blocks bear it out, and otherwise a graph. */
struct profile *ledger_finish(struct ledger *ledger, struct error *error);
/* Harmless on a zeroed ledger. */
void ledger_free(struct ledger *ledger);

#endif

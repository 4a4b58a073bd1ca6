/* The way back from a filtered profile to the samples and line costs of the loaded one.
 *
 * A filter never copies samples. It notes what became of each node of the loaded tree:
 *
 *     loaded        after --hide parse      loaded node   main   parse   lex   draw
 *     main          main                    is now        main   main    lex   draw
 *       parse         lex                   keeps frame   yes    no      yes   yes
 *         lex         draw                  keeps cost    yes    yes     yes   yes
 *       draw
 *
 * A call graph has no nodes to follow, so it keeps the graph before it and the kind of step.
 * A profile that was loaded without samples or lines has no lineage, and pays nothing. */
#ifndef MODEL_LINEAGE_H
#define MODEL_LINEAGE_H

#include "model/profile.h"

typedef VEC(struct time_range) time_range_vec;

/* The ranges are in order, and apart. The second says how much of `range` lies in them. */
bool ranges_contain(const struct time_range *ranges, size_t count, int64_t time);
int64_t ranges_overlap(const struct time_range *ranges, size_t count, struct time_range range);

/* Which samples count. Zeroed, all do. */
struct selection {
    bool by_time;
    time_range_vec ranges; /* in order, and apart */
    VEC(bool) label_sets;  /* a flag for each set; empty if any will do */
    bool divides_threads;  /* a label other than the thread has had a say in those flags */
};

struct selection selection_copy(const struct selection *selection);
void selection_free(struct selection *selection);

/* From the start of its first range to the end of its last; empty if it has none. */
struct time_range selection_bounds(const struct selection *selection);

/* Whether one of its ranges, if it has any, overlaps this one. */
bool selection_meets(const struct selection *selection, struct time_range range);
/* How much of a range is in the chosen time: all of it, if no time is chosen. */
int64_t selection_overlap(const struct selection *selection, struct time_range range);

/* A node plus one, and the two flags. */
typedef uint32_t node_fate;

#define FATE_GONE UINT32_C(0)
#define FATE_KEEPS_FRAME UINT32_C(0x40000000) /* the node stands for this frame, not its caller */
#define FATE_KEEPS_COST UINT32_C(0x80000000)  /* the node has this frame's self cost */
#define FATE_KEEPS_BOTH (FATE_KEEPS_FRAME | FATE_KEEPS_COST)

static inline node_fate fate_of(node_id node, uint32_t flags)
{
    return (node_id)(node + 1) | flags;
}

static inline node_id fate_node(node_fate fate)
{
    return (fate & ~FATE_KEEPS_BOTH) - 1;
}

enum graph_step {
    GRAPH_STEP_RENAME, /* functions take other names, or none do; costs stay */
    GRAPH_STEP_SHARE,  /* each function and call keeps a share of its cost */
    GRAPH_STEP_HIDE    /* functions are gone, and their callers have their cost */
};

/* How one profile's values enter another. Both arrays are indexed by the first one's metrics. */
struct metric_conversion {
    metric_id column[COLUMN_LIMIT]; /* NO_ID for a metric that is left out */
    int64_t factor[COLUMN_LIMIT];
};

struct lineage {
    struct profile *ancestor; /* of a tree, the loaded profile; of a graph, the one before */
    metric_id ancestor_metric[COLUMN_LIMIT]; /* by column; NO_ID for the other side's */
    int64_t factor[COLUMN_LIMIT];            /* by column: its units in one of the ancestor's */

    struct selection selection;
    node_fate *fates;        /* at the ancestor's node + 1; NULL if every node is itself */
    const struct tree *zoom; /* only from lineage_of(): the part of the nodes that is on show */

    enum graph_step step;
    function_id *renamed; /* by the ancestor's function; NULL if none is */
};

/* The lineage of one column, which borrows all that it points to. A loaded tree is its own
 * ancestor. False if the column has neither samples nor lines behind it, or is of a loaded graph.
 */
bool lineage_of(const struct profile *profile, metric_id column, struct lineage *lineage);

static inline node_fate lineage_fate(const struct lineage *lineage, node_id loaded_node)
{
    const node_fate fate = lineage->fates ? lineage->fates[(node_id)(loaded_node + 1)]
                                          : fate_of(loaded_node, FATE_KEEPS_BOTH);
    const struct tree *zoom = lineage->zoom;
    if (zoom && (fate_node(fate) < zoom->first || fate_node(fate) >= zoom->limit))
        return FATE_GONE;
    return fate;
}

/* Whether a profile that is made from this one needs a lineage. */
static inline bool profile_has_lineage(const struct profile *profile)
{
    return profile->recorded || profile->lineage[0] || profile->lineage[1];
}

/* How a tree was made from another. */
struct tree_step {
    const struct profile *from;
    const node_fate *fates; /* the root's, and then those of the nodes from `tree.first` on */
    const node_id *place;   /* from builder_finish_placed(); NULL if no node moved */
    const struct metric_conversion *conversion; /* NULL if the metrics are the same */
    const struct selection *selection;          /* NULL unless the step is a selection */
};

/* Each gives a new profile the lineage of the one that it was made from, if that has any. A
 * comparison gets one for each side. */
void lineage_follow_tree(struct profile *made, const struct tree_step *step);
void lineage_follow_graph(struct profile *made, const struct profile *from, enum graph_step step,
                          const function_id *renamed, const struct metric_conversion *conversion);

void lineage_free(struct lineage *lineage);

#endif

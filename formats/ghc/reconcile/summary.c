/* This is a flow problem. Cost flows from the root down the tree, and out of each row into its
 * function; every edge is bounded by a figure. To change what one function gets, a search finds a
 * path of edges with room that leads to another function that can make up for it. */
#include "formats/ghc/reconcile/summary.h"

/* A node, or a function numbered after the nodes. */
typedef uint32_t point;

struct visit {
    point at;
    uint32_t from; /* an index into the visits */
};

struct network {
    struct cost_column *column;
    node_id nodes;
    int64_t *inherited;    /* by node */
    int64_t *flat;         /* by function */
    struct range *allowed; /* by function */
    node_id *first_row;    /* by function */
    node_id *next_row;     /* of the same function */
    node_id *last_child;   /* by node; 0 at first */
    bool *seen;            /* by point */
    VEC(struct visit) visits;
    int direction; /* 1 while a function needs more, -1 while it needs less */
    int64_t steps; /* what is left of a linear allowance, which only contrived files use up */
};

struct edge {
    int64_t *flow;
    struct range range;
    int direction;
};

static int64_t room_of(struct edge edge)
{
    return edge.direction > 0 ? edge.range.high - *edge.flow : *edge.flow - edge.range.low;
}

/* The edge that has to change when a change at one point is passed on to its neighbour. */
static inline struct edge edge_between(const struct network *network, point from, point to)
{
    const struct cost_column *column = network->column;
    const point later = MAX(from, to), earlier = MIN(from, to);
    const int direction = from == later ? network->direction : -network->direction;
    if (later >= network->nodes)
        return (struct edge){&column->self[earlier],
                             column->range_of[column_self_figure(column, earlier)], direction};
    return (struct edge){&network->inherited[later],
                         column->range_of[column_inherited_figure(column, later)], direction};
}

/* The edge by which a function makes up for the change. */
static struct edge outlet_of(const struct network *network, point function)
{
    const function_id id = function - network->nodes;
    return (struct edge){&network->flat[id], network->allowed[id], -network->direction};
}

/* True if the step reaches a function that can make up for the change. */
static inline bool step_to(struct network *network, uint32_t from, point to)
{
    network->steps--;
    if (network->seen[to] || room_of(edge_between(network, network->visits.at[from].at, to)) <= 0)
        return false;
    network->seen[to] = true;
    vec_push(&network->visits, (struct visit){to, from});
    return to >= network->nodes && room_of(outlet_of(network, to)) > 0;
}

static bool step_to_row(struct network *network, uint32_t from, node_id node)
{
    const size_t visit = network->visits.count;
    step_to(network, from, node);
    return network->visits.count > visit &&
           step_to(network, (uint32_t)visit,
                   network->nodes + builder_function(network->column->builder, node));
}

/* Goes round from the child that last led somewhere, since those before it are used up. */
static bool step_to_children(struct network *network, uint32_t from, node_id parent)
{
    const node_id *end = network->column->end;
    const node_id first = parent + 1, start = MAX(network->last_child[parent], first);
    if (first == end[parent])
        return false;
    node_id child = start;
    do {
        if (step_to_row(network, from, child)) {
            network->last_child[parent] = child;
            return true;
        }
        child = end[child] < end[parent] ? end[child] : first;
    } while (child != start);
    return false;
}

static bool step_onward(struct network *network, uint32_t from)
{
    const point at = network->visits.at[from].at;
    if (at < network->nodes)
        return step_to_children(network, from, at) ||
               (at > 0 && step_to_row(network, from, builder_parent(network->column->builder, at)));
    for (node_id row = network->first_row[at - network->nodes]; row != NO_ID;
         row = network->next_row[row])
        step_to(network, from, row);
    return false;
}

/* Searches breadth first from one row of the function that is visit 0. The last visit is then the
 * end of the path. */
static bool find_path(struct network *network, node_id row)
{
    size_t next = network->visits.count;
    step_to(network, 0, row);
    for (; next < network->visits.count; next++) {
        if (!progress_step(network->column->rows_seen++, 0)) {
            network->steps = 0;
            return false;
        }
        if (step_onward(network, (uint32_t)next))
            return true;
    }
    return false;
}

/* Returns how much of `amount` the path had room for. */
static int64_t send_along_path(struct network *network, int64_t amount)
{
    const struct visit *visits = network->visits.at, *last = vec_last(&network->visits);
    const struct edge outlet = outlet_of(network, last->at);
    amount = MIN(amount, room_of(outlet));
    for (const struct visit *visit = last; visit != visits; visit = &visits[visit->from])
        amount = MIN(amount, room_of(edge_between(network, visits[visit->from].at, visit->at)));
    for (const struct visit *visit = last; visit != visits; visit = &visits[visit->from]) {
        const struct edge edge = edge_between(network, visits[visit->from].at, visit->at);
        *edge.flow += edge.direction * amount;
    }
    *outlet.flow += outlet.direction * amount;
    return amount;
}

static void forget_visits(struct network *network, size_t kept)
{
    while (network->visits.count > kept)
        network->seen[network->visits.at[--network->visits.count].at] = false;
}

static int64_t shortfall_of(const struct network *network, function_id id)
{
    return range_clamp(network->allowed[id], network->flat[id]) - network->flat[id];
}

/* What a failed search has seen leads nowhere, and later searches keep out of it. */
static void correct_function(struct network *network, function_id id)
{
    network->direction = shortfall_of(network, id) > 0 ? 1 : -1;
    network->seen[network->nodes + id] = true;
    vec_push(&network->visits, (struct visit){network->nodes + id, 0});
    node_id row = network->first_row[id];
    while (row != NO_ID && shortfall_of(network, id) && network->steps > 0) {
        const size_t dead_ends = network->visits.count;
        if (find_path(network, row)) {
            const int64_t wanted = network->direction * shortfall_of(network, id);
            network->flat[id] += network->direction * send_along_path(network, wanted);
            forget_visits(network, dead_ends);
        } else {
            row = network->next_row[row];
        }
    }
    forget_visits(network, 0);
}

static void link_rows(struct network *network)
{
    const struct builder *builder = network->column->builder;
    const uint32_t functions = network->column->function_count;
    network->inherited = memory_copy(network->column->self, network->nodes, sizeof(int64_t));
    network->first_row = ids_unset(functions);
    network->next_row = memory_alloc(network->nodes, sizeof *network->next_row);
    network->last_child = memory_zeroed(network->nodes, sizeof *network->last_child);
    network->seen = memory_zeroed((size_t)network->nodes + functions, sizeof *network->seen);
    for (node_id node = network->nodes; node-- > 0;) {
        network->next_row[node] = network->first_row[builder_function(builder, node)];
        network->first_row[builder_function(builder, node)] = node;
        if (node > 0)
            network->inherited[builder_parent(builder, node)] += network->inherited[node];
    }
}

/* GHC works the summary out in single precision, so it may be off by a little. */
static bool rows_can_hold(const struct network *network, function_id id)
{
    const struct cost_column *column = network->column;
    int64_t most = column->range_of[0].high;
    for (node_id row = network->first_row[id]; row != NO_ID; row = network->next_row[row])
        most = saturating_add(most, column->range_of[column_self_figure(column, row)].high);
    return network->allowed[id].low <= saturating_add(most, column->total >= FULL_FIGURE);
}

static void free_network(struct network *network)
{
    free(network->inherited);
    free(network->flat);
    free(network->allowed);
    free(network->first_row);
    free(network->next_row);
    free(network->last_child);
    free(network->seen);
    vec_free(&network->visits);
}

bool reconcile_summary(struct cost_column *column)
{
    enum { FREE_STEPS = 1 << 22, STEPS_PER_NODE = 16 };
    const struct builder *builder = column->builder;
    const uint32_t functions = column->function_count;
    struct network network = {.column = column,
                              .nodes = builder_node_count(builder),
                              .flat = memory_zeroed(functions, sizeof *network.flat),
                              .allowed = column_function_ranges(column),
                              .steps = FREE_STEPS +
                                       (int64_t)builder_node_count(builder) * STEPS_PER_NODE};
    for (node_id node = 0; node < builder_node_count(builder); node++)
        network.flat[builder_function(builder, node)] += column->self[node];
    bool complete = true;
    for (function_id id = 0; id < functions && complete; id++) {
        if (!shortfall_of(&network, id))
            continue;
        if (!network.inherited)
            link_rows(&network);
        complete = rows_can_hold(&network, id);
        correct_function(&network, id);
    }
    free_network(&network);
    return complete;
}

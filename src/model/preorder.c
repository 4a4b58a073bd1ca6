#include "model/preorder.h"

#include "base/progress.h"

/* These passes jump about in large arrays, at places that are known well in advance. Fetching
 * ahead saves 5% of the load of shuffled.folded, and 8% for big.allocs.pb.gz. */
enum { LOOK_AHEAD = 48 };

static inline node_id ahead_of(node_id node, node_id count)
{
    return MIN(node + LOOK_AHEAD, count - 1);
}

static node_id *measure_subtrees(const struct builder *builder)
{
    const node_id *parent = builder->parent;
    node_id *size = memory_zeroed(builder->count, sizeof *size);
    for (node_id node = builder->count; node-- > 0;) {
        const node_id coming = parent[node - MIN(node, LOOK_AHEAD)];
        __builtin_prefetch(&size[coming == TREE_ROOT ? 0 : coming], 1);
        size[node]++;
        if (parent[node] != TREE_ROOT)
            size[parent[node]] += size[node];
    }
    return size;
}

/* The order is preorder exactly if every subtree fits inside its parent's range. */
static bool is_preorder(const struct builder *builder, const node_id *size)
{
    for (node_id node = 0; node < builder->count; node++) {
        const node_id parent = builder->parent[node];
        if (parent != TREE_ROOT && node + size[node] > parent + size[parent])
            return false;
    }
    return true;
}

static node_id *sizes_to_ends(node_id *size, node_id count)
{
    for (node_id node = 0; node < count; node++)
        size[node] += node;
    return size;
}

/* Returns each node's place, and turns its parent into the parent's place. */
static node_id *place_nodes(struct builder *builder, const node_id *size)
{
    node_id *const parent = builder->parent;
    node_id *place = memory_alloc(builder->count, sizeof *place);
    node_id *next_place = memory_alloc((size_t)builder->count + 1, sizeof *next_place);
    next_place[0] = 0;
    for (node_id node = 0; node < builder->count; node++) {
        const node_id coming = parent[ahead_of(node, builder->count)];
        __builtin_prefetch(&next_place[(node_id)(coming + 1)], 1);
        __builtin_prefetch(&place[coming == TREE_ROOT ? 0 : coming]);
        node_id *next = &next_place[(node_id)(parent[node] + 1)];
        place[node] = *next;
        *next += size[node];
        next_place[node + 1] = place[node] + 1;
        parent[node] = parent[node] == TREE_ROOT ? TREE_ROOT : place[parent[node]];
    }
    free(next_place);
    return place;
}

/* Moves a column into `*spare`, and leaves the old array there for the next one. */
static void permute_ids(uint32_t **column, uint32_t **spare, const node_id *place, node_id count)
{
    uint32_t *from = *column, *to = *spare;
    progress_poll(count, 0);
    for (node_id node = 0; node < count; node++) {
        __builtin_prefetch(&to[place[ahead_of(node, count)]], 1);
        to[place[node]] = from[node];
    }
    *column = to;
    *spare = from;
}

/* Most nodes of a sampled profile have no cost of their own, so only the other costs are lifted out
 * and put back. The memory that is not needed for them is never touched. */
static void permute_costs(struct builder *builder, const node_id *place)
{
    const node_id count = builder->count;
    int64_t *values = memory_alloc(count, sizeof *values);
    node_id *goes_to = memory_alloc(count, sizeof *goes_to);
    for (metric_id metric = 0; metric < builder->metrics.count; metric++) {
        int64_t *cost = builder->cost[metric] + 1; /* past the root's */
        progress_poll(count, 0);

        node_id lifted = 0;
        for (node_id node = 0; node < count; node++) {
            values[lifted] = cost[node];
            goes_to[lifted] = place[node];
            lifted += cost[node] != 0;
            cost[node] = 0;
        }

        for (node_id i = 0; i < lifted; i++)
            cost[goes_to[i]] = values[i];
    }
    free(goes_to);
    free(values);
}

node_id *builder_put_in_preorder(struct builder *builder, node_id **new_place)
{
    node_id *size = measure_subtrees(builder);
    progress_poll(builder->count, 0);
    if (is_preorder(builder, size))
        return sizes_to_ends(size, builder->count);

    node_id *place = place_nodes(builder, size);
    progress_poll(builder->count, 0);
    recorded_move_nodes(&builder->recorded, place);

    uint32_t *spare = memory_alloc(builder->count, sizeof *spare);
    permute_ids(&builder->function, &spare, place, builder->count);
    permute_ids(&builder->parent, &spare, place, builder->count);
    permute_ids(&size, &spare, place, builder->count);
    free(spare);
    permute_costs(builder, place);
    *new_place = place;
    return sizes_to_ends(size, builder->count);
}

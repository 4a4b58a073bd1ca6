#include "formats/v8/tree.h"

#include "base/progress.h"
#include "base/sort.h"

#include <assert.h>

/* The state of a recorded node that has no place in the tree yet. */
#define UNPLACED (NO_ID - 1)
#define BEING_PLACED (NO_ID - 2)

static uint32_t find_node(const struct v8_tree *tree, int64_t id)
{
    return id_table_get(&tree->index_by_id, (uint64_t)id);
}

static void index_nodes(struct v8_tree *tree)
{
    for (uint32_t index = 0; index < tree->recording->nodes.count; index++) {
        const int64_t id = tree->recording->nodes.at[index].id;
        if (find_node(tree, id) != NO_ID)
            tally_add(&tree->misplaced, WHOLE_FILE);
        else if (id != UNSTATED)
            id_table_set(&tree->index_by_id, (uint64_t)id, index);
    }
}

static void link_nodes(struct v8_tree *tree)
{
    const struct v8_recording *recording = tree->recording;
    for (size_t i = 0; i < recording->links.count; i++) {
        const struct link *link = &recording->links.at[i];
        const uint32_t named = find_node(tree, link->id);
        if (named == NO_ID) {
            tally_add(&tree->missing, WHOLE_FILE);
            continue;
        }
        const uint32_t parent = link->names_parent ? named : link->node;
        struct recorded_node *child = &recording->nodes.at[link->names_parent ? link->node : named];
        if (child->parent == NO_ID || child->parent == parent)
            child->parent = parent;
        else
            tally_add(&tree->misplaced, WHOLE_FILE);
    }
}

/* "(root)" is not a function, and a node that was never described has none. */
static node_id place_under(struct v8_tree *tree, node_id parent, function_id function)
{
    if (function == NO_ID)
        return parent;
    if (parent == TREE_ROOT &&
        text_is(function_at(builder_functions(tree->builder), function)->symbol, "(root)"))
        return TREE_ROOT;
    return builder_child(tree->builder, parent, function);
}

/* Places a node after any of its ancestors that the file lists later. A cycle is cut open. */
static void place_node(struct v8_tree *tree, uint32_t index, id_vec *waiting)
{
    const struct recorded_node *nodes = tree->recording->nodes.at;
    node_id *place = tree->place;
    for (; index != NO_ID && place[index] == UNPLACED; index = nodes[index].parent) {
        place[index] = BEING_PLACED;
        vec_push(waiting, index);
    }
    node_id parent = index == NO_ID ? TREE_ROOT : place[index];
    if (parent == BEING_PLACED) {
        tally_add(&tree->misplaced, WHOLE_FILE);
        parent = TREE_ROOT;
    }
    while (waiting->count) {
        index = waiting->at[--waiting->count];
        parent = place[index] = place_under(tree, parent, nodes[index].function);
    }
}

void v8_tree_build(struct v8_tree *tree, struct v8_recording *recording, struct builder *builder)
{
    const size_t count = recording->nodes.count;
    *tree = (struct v8_tree){
        .recording = recording, .builder = builder, .place = memory_alloc(count, sizeof(node_id))};
    index_nodes(tree);
    link_nodes(tree);

    if (builder_node_count(builder) == 0)
        builder_expect(builder, count);
    for (size_t index = 0; index < count; index++)
        tree->place[index] = UNPLACED;

    id_vec waiting = {0};
    for (uint32_t index = 0; index < count; index++)
        place_node(tree, index, &waiting);
    vec_free(&waiting);
}

/* A sample lasts until the next in time, which is not always the next in the file. */
static void sort_samples(struct v8_samples *samples)
{
    const size_t count = samples->nodes.count;
    int64_t *times = samples->times.at;
    size_t in_order = 1;
    while (in_order < count && times[in_order - 1] <= times[in_order])
        in_order++;
    if (in_order == count)
        return;

    struct keyed *order = memory_alloc(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (struct keyed){key_ascending(times[i]), (uint32_t)i};
    sort_keyed(order, count);

    int64_t *const columns[] = {times, samples->nodes.at};
    for (size_t column = 0; column < LENGTH(columns); column++) {
        for (size_t i = 0; i < count; i++)
            order[i].key = (uint64_t)columns[column][order[i].id];
        for (size_t i = 0; i < count; i++)
            columns[column][i] = (int64_t)order[i].key;
    }
    free(order);
}

node_id v8_tree_find(struct v8_tree *tree, int64_t id)
{
    const uint32_t index = find_node(tree, id);
    if (index != NO_ID)
        return tree->place[index];

    tally_add(&tree->strays, WHOLE_FILE);
    return TREE_ROOT;
}

int64_t v8_tree_add_samples(struct v8_tree *tree, struct v8_samples *samples, label_set labels)
{
    const size_t count = samples->nodes.count;
    assert(count > 0 && samples->times.count == count);
    sort_samples(samples);
    const int64_t *times = samples->times.at;
    const int64_t end = MAX(samples->end, times[count - 1]);

    for (size_t i = 0; i < count && progress_step(i, count); i++) {
        const int64_t until = i + 1 < count ? times[i + 1] : end;
        const int64_t values[] = {saturating_add(until, -times[i]), 1};
        const stack_id stack = stack_of_node(v8_tree_find(tree, samples->nodes.at[i]));
        builder_add_sample(tree->builder, (struct sample){times[i], stack, labels}, values);
    }
    return saturating_add(end, -times[0]);
}

void v8_tree_add_self_costs(const struct v8_tree *tree)
{
    for (size_t i = 0; i < tree->recording->nodes.count; i++)
        builder_add(tree->builder, tree->place[i], 0, tree->recording->nodes.at[i].self);
}

void v8_tree_finish(struct v8_tree *tree, struct load *load)
{
    tally_warn(&tree->misplaced, load, "could not place", "node",
               "with a repeated id, a second caller or a cycle of callers");
    tally_warn(&tree->missing, load, "left out", "call", "whose other node is missing");
    tally_warn(&tree->strays, load, "gave no stack to", "sample", "whose node is missing");

    id_table_free(&tree->index_by_id);
    free(tree->place);
}

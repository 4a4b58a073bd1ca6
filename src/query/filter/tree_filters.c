#include "query/filter/tree_filters.h"

#include "base/progress.h"
#include "model/builder.h"
#include "model/lineage.h"

/* Neighbouring nodes whose costs carry over. */
struct range {
    node_id first, limit;
    bool with_counts;
};

/* One pass over the old tree in preorder notes where each node goes; the costs follow in ranges. */
struct rewrite {
    const struct profile *profile;
    const struct tree *tree;
    struct builder builder;
    node_id *moved_to; /* indexed from tree->first */
    node_fate *fates;  /* as a tree_step has them; NULL if there is no lineage to keep */
    struct range current;
};

static void start(struct rewrite *rewrite, const struct profile *profile)
{
    rewrite->profile = profile;
    rewrite->tree = &profile->tree;
    rewrite->current = (struct range){0};
    rewrite->moved_to = memory_alloc(profile->tree.limit - profile->tree.first, sizeof(node_id));
    builder_start(&rewrite->builder, profile->functions, &profile->metrics);
    builder_expect(&rewrite->builder, profile->tree.limit - profile->tree.first);

    rewrite->fates = NULL;
    if (profile_has_lineage(profile))
        rewrite->fates =
            memory_zeroed((size_t)profile->tree.limit - profile->tree.first + 1, sizeof(node_fate));
}

static inline node_id *destination(const struct rewrite *rewrite, node_id node)
{
    return &rewrite->moved_to[node - rewrite->tree->first];
}

static inline void send_node(struct rewrite *rewrite, node_id node, node_id to, uint32_t keeps)
{
    *destination(rewrite, node) = to;
    if (rewrite->fates)
        rewrite->fates[node - rewrite->tree->first + 1] = fate_of(to, keeps);
}

static void carry_costs(struct rewrite *rewrite)
{
    const struct range range = rewrite->current;
    struct builder *builder = &rewrite->builder;
    for (metric_id metric = 0; range.limit > range.first && metric < builder->metrics.count;
         metric++)
        if (range.with_counts || builder->metrics.at[metric].kind == METRIC_COST)
            builder_add_moved(builder, metric, rewrite->tree->running_cost[metric] + range.first,
                              destination(rewrite, range.first), range.limit - range.first, 1);
}

static struct profile *finish(struct rewrite *rewrite, struct error *error)
{
    carry_costs(rewrite);
    free(rewrite->moved_to);

    node_id *place;
    struct profile *result = builder_finish_placed(&rewrite->builder, &place, error);
    lineage_follow_tree(
        result,
        &(struct tree_step){.from = rewrite->profile, .fates = rewrite->fates, .place = place});
    free(place);
    free(rewrite->fates);
    return result;
}

static void keep_root_cost(struct rewrite *rewrite)
{
    if (rewrite->fates)
        rewrite->fates[0] = fate_of(TREE_ROOT, FATE_KEEPS_BOTH);

    for (metric_id metric = 0; metric < rewrite->builder.metrics.count; metric++)
        builder_add(&rewrite->builder, TREE_ROOT, metric, rewrite->tree->root_cost[metric]);
}

static inline bool goes_on(const struct rewrite *rewrite, node_id node, node_id limit)
{
    return node < limit && progress_step(node, rewrite->tree->limit);
}

static inline node_id new_parent(const struct rewrite *rewrite, node_id node)
{
    const node_id parent = tree_parent(rewrite->tree, node);
    return parent == TREE_ROOT ? TREE_ROOT : *destination(rewrite, parent);
}

/* Counts belong to their function, so a frame that is removed takes them with it. */
static inline void move(struct rewrite *rewrite, node_id node, node_id to, bool with_counts)
{
    enum { LONGEST_RANGE = 4096 }; /* short enough for its new nodes to be in the cache still */
    struct range *range = &rewrite->current;
    if (node != range->limit || with_counts != range->with_counts ||
        node - range->first == LONGEST_RANGE) {
        carry_costs(rewrite);
        *range = (struct range){node, node, with_counts};
    }
    range->limit++;
    send_node(rewrite, node, to, with_counts ? FATE_KEEPS_BOTH : FATE_KEEPS_COST);
}

static inline void copy(struct rewrite *rewrite, node_id node, node_id parent)
{
    move(rewrite, node, builder_child(&rewrite->builder, parent, rewrite->tree->function[node]),
         true);
}

static void copy_subtree(struct rewrite *rewrite, node_id top, node_id parent)
{
    copy(rewrite, top, parent);
    for (node_id node = top + 1; goes_on(rewrite, node, rewrite->tree->end[top]); node++)
        copy(rewrite, node, new_parent(rewrite, node));
}

static void focus(struct rewrite *rewrite, const bool *matches)
{
    const struct tree *tree = rewrite->tree;
    for (node_id node = tree->first; goes_on(rewrite, node, tree->limit); node++) {
        if (matches[tree->function[node]]) {
            copy_subtree(rewrite, node, TREE_ROOT);
            node = tree->end[node] - 1;
        }
    }
}

/* Makes, with no cost, each ancestor of `node` that lies after `done_until`. */
static void copy_ancestors(struct rewrite *rewrite, node_id node, node_id done_until,
                           id_vec *missing)
{
    const struct tree *tree = rewrite->tree;
    for (node_id above = tree_parent(tree, node); above != TREE_ROOT && above >= done_until;
         above = tree_parent(tree, above))
        vec_push(missing, above);
    while (missing->count) {
        const node_id above = missing->at[--missing->count];
        const node_id to =
            builder_child(&rewrite->builder, new_parent(rewrite, above), tree->function[above]);
        send_node(rewrite, above, to, FATE_KEEPS_FRAME);
    }
}

/* Copies a kept node; an ancestor before the last kept node is an ancestor of that one too. */
static void keep(struct rewrite *rewrite, const bool *matches)
{
    const struct tree *tree = rewrite->tree;
    id_vec missing = {0};
    node_id done_until = 0;
    for (node_id node = tree->first; goes_on(rewrite, node, tree->limit); node++) {
        if (matches[tree->function[node]]) {
            copy_ancestors(rewrite, node, done_until, &missing);
            copy_subtree(rewrite, node, new_parent(rewrite, node));
            done_until = tree->end[node];
            node = done_until - 1;
        }
    }
    vec_free(&missing);
}

struct profile *tree_remove(const struct profile *profile, const bool *hidden, const bool *dropped,
                            struct error *error)
{
    const struct tree *tree = &profile->tree;
    struct rewrite rewrite;
    start(&rewrite, profile);
    keep_root_cost(&rewrite);

    for (node_id node = tree->first; goes_on(&rewrite, node, tree->limit); node++) {
        if (dropped && dropped[tree->function[node]])
            node = tree->end[node] - 1;
        else if (hidden && hidden[tree->function[node]])
            move(&rewrite, node, new_parent(&rewrite, node), false);
        else
            copy(&rewrite, node, new_parent(&rewrite, node));
    }
    return finish(&rewrite, error);
}

struct profile *tree_filter_matches(const struct profile *profile, enum filter_kind kind,
                                    const bool *matches, struct error *error)
{
    if (kind == FILTER_HIDE)
        return tree_remove(profile, matches, NULL, error);
    if (kind == FILTER_DROP)
        return tree_remove(profile, NULL, matches, error);

    struct rewrite rewrite;
    start(&rewrite, profile);
    if (kind == FILTER_FOCUS)
        focus(&rewrite, matches);
    else
        keep(&rewrite, matches);
    return finish(&rewrite, error);
}

struct profile *tree_subtrees(struct profile *profile, const id_vec *nodes, struct error *error)
{
    if (nodes->count == 1)
        return profile_zoom(profile, nodes->at[0]);
    struct rewrite rewrite;
    start(&rewrite, profile);
    for (size_t i = 0; i < nodes->count; i++)
        copy_subtree(&rewrite, nodes->at[i], TREE_ROOT);
    return finish(&rewrite, error);
}

struct fold_undo {
    node_id until;
    uint32_t count, frame, position;
    function_id function;
};

/* The folded stack of the current node. Entering a node overwrites at most one frame and one
 * position, so leaving it restores the stack in constant time however far it was cut back. */
struct folded_stack {
    id_vec frames; /* nodes of the new tree; those past `frames.count` are kept for later */
    uint32_t *position_of;
    VEC(struct fold_undo) undo;
};

static void leave_folded(struct folded_stack *stack, node_id node)
{
    while (stack->undo.count && vec_last(&stack->undo)->until <= node) {
        const struct fold_undo undo = stack->undo.at[--stack->undo.count];
        stack->frames.count = undo.count;
        stack->frames.at[undo.count] = undo.frame;
        stack->position_of[undo.function] = undo.position;
    }
}

static node_id enter_folded(struct rewrite *rewrite, struct folded_stack *stack, node_id node)
{
    const function_id function = rewrite->tree->function[node];
    const uint32_t count = (uint32_t)stack->frames.count, position = stack->position_of[function];
    node_id *frames = stack->frames.at;
    vec_push(&stack->undo, (struct fold_undo){rewrite->tree->end[node], count, frames[count],
                                              position, function});
    if (position < count && builder_function(&rewrite->builder, frames[position]) == function) {
        stack->frames.count = position + 1;
        return frames[position];
    }
    stack->position_of[function] = count;
    stack->frames.count++;
    return frames[count] =
               builder_child(&rewrite->builder, count ? frames[count - 1] : TREE_ROOT, function);
}

struct profile *tree_fold_recursion(const struct profile *profile, struct error *error)
{
    const struct tree *tree = &profile->tree;
    const uint32_t functions = functions_count(profile->functions);
    struct folded_stack stack = {.frames.at = ids_unset((size_t)functions + 1),
                                 .position_of = ids_unset(functions)};
    struct rewrite rewrite;
    start(&rewrite, profile);
    keep_root_cost(&rewrite);
    for (node_id node = tree->first; goes_on(&rewrite, node, tree->limit); node++) {
        leave_folded(&stack, node);
        move(&rewrite, node, enter_folded(&rewrite, &stack, node), true);
    }
    vec_free(&stack.frames);
    vec_free(&stack.undo);
    free(stack.position_of);
    return finish(&rewrite, error);
}

struct profile *tree_group(const struct profile *profile, const function_id *group_of,
                           enum grouping grouping, struct error *error)
{
    const struct tree *tree = &profile->tree;
    struct rewrite rewrite;
    start(&rewrite, profile);
    keep_root_cost(&rewrite);
    for (node_id node = tree->first; goes_on(&rewrite, node, tree->limit); node++) {
        const node_id parent = tree_parent(tree, node), to = new_parent(&rewrite, node);
        const function_id own = tree->function[node], group = group_of[own];
        const function_id caller = parent == TREE_ROOT ? NO_ID : tree->function[parent];
        /* Grouping by callee leaves a function that calls itself as it is. */
        const bool joins = caller != NO_ID && group_of[caller] == group &&
                           !(grouping == GROUPING_CALLEE && caller == group && own == group);
        move(&rewrite, node, joins ? to : builder_child(&rewrite.builder, to, group), true);
    }
    return finish(&rewrite, error);
}

struct profile *tree_rename(const struct profile *profile, const struct renaming *renaming,
                            struct error *error)
{
    const struct tree *tree = &profile->tree;
    struct rewrite rewrite;
    start(&rewrite, profile);
    keep_root_cost(&rewrite);

    for (node_id node = tree->first; goes_on(&rewrite, node, tree->limit); node++) {
        const node_id to =
            renaming_place(renaming, tree, node, &rewrite.builder, new_parent(&rewrite, node));
        move(&rewrite, node, to, true);
    }
    return finish(&rewrite, error);
}

#include "query/filter/removal.h"

#include "query/filter/tree_filters.h"

bool removal_takes(const struct profile *profile, const struct filter *filter)
{
    const enum filter_kind effect = filter_effect(filter->kind);
    return !profile->graph && (effect == FILTER_HIDE || effect == FILTER_DROP);
}

struct removal removal_start(const struct profile *profile)
{
    const uint32_t count = functions_count(profile->functions);
    return (struct removal){.profile = profile,
                            .hidden = memory_zeroed(count, sizeof(bool)),
                            .dropped = memory_zeroed(count, sizeof(bool)),
                            .is_empty = true};
}

void removal_free(struct removal *removal)
{
    free(removal->hidden);
    free(removal->dropped);
    free(removal->left);
}

static bool *functions_left(const struct removal *removal)
{
    const struct tree *tree = &removal->profile->tree;
    bool *left = memory_zeroed(functions_count(removal->profile->functions), sizeof *left);
    for (node_id node = tree->first; node < tree->limit; node++) {
        const function_id function = tree->function[node];
        if (removal->dropped[function])
            node = tree->end[node] - 1;
        else
            left[function] = !removal->hidden[function];
    }
    return left;
}

bool removal_match(struct removal *removal, const struct filter *filter,
                   const struct renaming *origins, id_vec *matches, struct error *error)
{
    if (!removal->left)
        removal->left = functions_left(removal);

    struct functions *functions = removal->profile->functions;
    bool *flags = filter_select(functions, removal->left, filter, origins, error);
    if (!flags)
        return false;

    for (function_id id = 0; id < functions_count(functions); id++)
        if (flags[id])
            vec_push(matches, id);
    free(flags);
    return true;
}

void removal_add(struct removal *removal, const struct filter *filter, const id_vec *matches)
{
    if (matches->count == 0)
        return;
    removal->is_empty = false;

    /* What only a dropped function calls goes with it. */
    const bool drops = filter_effect(filter->kind) == FILTER_DROP;
    if (drops) {
        free(removal->left);
        removal->left = NULL;
    }

    bool *removed = drops ? removal->dropped : removal->hidden;
    for (size_t i = 0; i < matches->count; i++) {
        removed[matches->at[i]] = true;
        if (removal->left)
            removal->left[matches->at[i]] = false;
    }
}

struct profile *removal_apply(const struct removal *removal, struct profile *profile,
                              struct error *error)
{
    if (removal->is_empty)
        return profile_retain(profile);
    return tree_remove(profile, removal->hidden, removal->dropped, error);
}

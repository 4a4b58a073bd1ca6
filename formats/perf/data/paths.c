#include "formats/perf/data/paths.h"

#include "base/progress.h"

#include <assert.h>

/* The path in hand. */
struct path {
    uint32_t index;
    uint64_t samples;
    id_vec sites, frames;
};

static const struct site *site_in(const struct paths *paths, const struct path *path, size_t level)
{
    return &paths->sites.all[path->sites.at[level]];
}

static void drop_repeated_leaf(const struct paths *paths, struct path *path)
{
    const size_t leaf = path->sites.count - 1;
    const function_id *function_of = paths->sites.recorder->function_of_frame.at;
    if (leaf == 0 || function_of[path->sites.at[leaf]] != function_of[path->sites.at[leaf - 1]])
        return;

    path->sites.at[leaf - 1] = path->sites.at[leaf];
    path->sites.count--;
}

static bool is_in_kernel(const struct paths *paths, const struct site *site)
{
    const enum object_kind kind = paths->sites.objects->all.at[site->object].kind;
    return kind == OBJECT_KERNEL || kind == OBJECT_KERNEL_FUNCTION;
}

/* Without frame pointers the kernel follows whatever the register holds, and so the chain stops at
 * once or leads to addresses where there is no code. */
static bool lacks_frame_pointers(const struct paths *paths, const struct path *path)
{
    enum { FEW_FRAMES = 2 };
    size_t frames = 0;
    size_t mapped = 0;
    bool starts_in_c_library = false;

    for (; frames < path->sites.count; frames++) {
        const struct site *site = site_in(paths, path, frames);
        if (is_in_kernel(paths, site))
            break;
        if (site->is_entry || starts_in_c_library)
            return false;
        if (site->object != UNMAPPED_OBJECT && mapped++ == 0)
            starts_in_c_library = site->in_c_library;
    }
    return mapped < frames || frames <= FEW_FRAMES;
}

static void count_unnamed(struct objects *objects, uint32_t id, const struct path *path,
                          bool is_leaf)
{
    struct object *object = &objects->all.at[id];
    if (object->kind == OBJECT_KERNEL)
        object = &objects->all.at[KERNEL_OBJECT];

    if (is_leaf)
        object->unnamed_leaves += path->samples;
    if (object->last_counted != path->index + 1)
        object->unnamed_samples += path->samples;
    object->last_counted = path->index + 1;
}

static void list_frames(struct paths *paths, struct path *path)
{
    path->frames.count = 0;
    for (size_t level = 0; level < path->sites.count; level++) {
        vec_push(&path->frames, path->sites.at[level]);
        if (paths->sites.is_plain[path->sites.at[level]])
            continue;

        const struct site *site = site_in(paths, path, level);
        for (uint32_t i = 0; i < site->inlined_count; i++)
            vec_push(&path->frames, site->first_inlined + i);
        if (site->is_unnamed)
            count_unnamed(paths->sites.objects, site->object, path, level + 1 == path->sites.count);
    }
}

/* Then its sites are its frames, which saves 8 ms for 6 million. */
static bool is_plain(const struct paths *paths, const struct path *path)
{
    bool are_all_plain = true;
    for (size_t level = 0; level < path->sites.count; level++)
        are_all_plain &= paths->sites.is_plain[path->sites.at[level]];
    return are_all_plain;
}

static stack_id make_stack(struct paths *paths, struct path *path)
{
    const stack_id id = path->index | STACK_HAS_FRAMES;
    const unsigned traits = stack_node(&paths->all, id);
    stack_list_frames(&paths->all, id, &path->sites);

    if (traits & PATH_HAS_ADDED_LEAF)
        drop_repeated_leaf(paths, path);
    if (traits & PATH_BY_FRAME_POINTERS && lacks_frame_pointers(paths, path))
        paths->faults.no_frame_pointers += path->samples;

    const id_vec *frames = &path->sites;
    if (!is_plain(paths, path)) {
        list_frames(paths, path);
        frames = &path->frames;
    }

    /* Paths differ, so their stacks nearly always do. */
    struct stacks *stacks = builder_stacks(&paths->sites.recorder->builder);
    return stacks_append(stacks, TREE_ROOT, frames->at, frames->count);
}

bool paths_make_stacks(struct paths *paths)
{
    stacks_free_indexes(&paths->all);
    if (!sites_look_up(&paths->sites))
        return false;

    const uint32_t count = stacks_count(&paths->all);
    struct samples *samples = builder_samples(&paths->sites.recorder->builder);
    assert(paths->of_sample.count == samples->count);
    const stack_id *of_sample = paths->of_sample.at;
    uint64_t *uses = memory_zeroed(count, sizeof *uses);
    for (size_t sample = 0; sample < samples->count; sample++)
        if (of_sample[sample] & STACK_HAS_FRAMES)
            uses[of_sample[sample] & ~STACK_HAS_FRAMES]++;

    /* Each site has a frame at least. To grow these bit by bit would copy them. */
    struct stacks *made = builder_stacks(&paths->sites.recorder->builder);
    vec_reserve(&made->node, count);
    vec_reserve(&made->end, count);
    vec_reserve(&made->low, paths->all.low.count);
    vec_reserve(&made->high, paths->all.high.count);

    stack_id *stacks = memory_zeroed(count, sizeof *stacks);
    struct path path = {0};
    for (; path.index < count && progress_step(path.index, count); path.index++) {
        path.samples = uses[path.index];
        stacks[path.index] = make_stack(paths, &path);
    }

    for (size_t sample = 0; sample < samples->count; sample++)
        if (of_sample[sample] & STACK_HAS_FRAMES)
            samples->stack[sample] = stacks[of_sample[sample] & ~STACK_HAS_FRAMES];

    free(uses);
    free(stacks);
    vec_free(&path.sites);
    vec_free(&path.frames);
    return !progress_cancelled();
}

void paths_free(struct paths *paths)
{
    sites_free(&paths->sites);
    stacks_free(&paths->all);
    vec_free(&paths->of_sample);
}

#include "query/filter/renaming.h"

#include "base/progress.h"
#include "model/lineage.h"
#include "model/origins.h"
#include "query/filter/tree_filters.h"
#include "query/graph/filters.h"

#define SEVERAL (NO_ID - 1)

/* The origins that generated names lead to, by name and module. */
struct origin_index {
    struct functions *functions;
    struct interner keys;
    struct buffer key;
};

static struct text key_of(struct origin_index *index, function_id id)
{
    index->key.count = 0;
    buffer_add(&index->key, function_name(index->functions, id));
    buffer_add_byte(&index->key, '\0');
    buffer_add_byte(&index->key,
                    (char)(function_at(index->functions, id)->flags & FUNCTION_INLINED));
    buffer_add(&index->key, function_at(index->functions, id)->module);
    return buffer_text(&index->key);
}

/* For each key of the index, the function that the profile has under that very name, or NO_ID or
 * SEVERAL. To be freed. */
static function_id *find_written(struct origin_index *index, const struct renaming *renaming)
{
    function_id *written = ids_unset(index->keys.texts.count);
    for (function_id id = 0; id < renaming->count; id++) {
        if (renaming->to[id] != id)
            continue;
        const uint32_t key = interner_find(&index->keys, key_of(index, id));
        if (key != NO_ID)
            written[key] = written[key] == NO_ID ? id : SEVERAL;
    }
    return written;
}

/* main3 has no location, and main has one. They are one function if there is only one main. */
static void join_written(struct renaming *renaming, struct functions *functions)
{
    struct origin_index index = {.functions = functions};
    for (function_id id = 0; id < renaming->count; id++)
        if (renaming->is_part[id])
            interner_add(&index.keys, key_of(&index, renaming->to[id]));
    if (index.keys.texts.count == 0)
        return;

    function_id *written = find_written(&index, renaming);
    for (function_id id = 0; id < renaming->count; id++) {
        if (!renaming->is_part[id])
            continue;
        const function_id whole =
            written[interner_find(&index.keys, key_of(&index, renaming->to[id]))];
        if (whole == NO_ID || whole == SEVERAL)
            continue;

        const struct text file = function_file(function_at(functions, id));
        if (file.length == 0 || text_equal(file, function_file(function_at(functions, whole))))
            renaming->to[id] = whole;
    }

    free(written);
    interner_free(&index.keys);
    vec_free(&index.key);
}

struct renaming renaming_to_origins(const struct profile *profile)
{
    const uint32_t count = functions_count(profile->functions);
    struct renaming renaming = {count, ids_unset(count), memory_zeroed(count, sizeof(bool))};
    bool *used = profile_functions_used(profile);

    struct origins origins = {.functions = profile->functions};
    for (function_id id = 0; id < count; id++) {
        progress_step(id, count);
        if (!used[id])
            continue;
        struct function origin;
        const enum generation generation = origins_find(&origins, id, &origin);
        renaming.is_part[id] = generation == SPLIT_OFF;
        renaming.to[id] =
            generation == NOT_GENERATED ? id : functions_add(profile->functions, &origin);
    }
    origins_free(&origins);
    free(used);

    join_written(&renaming, profile->functions);
    return renaming;
}

bool renaming_changes_anything(const struct renaming *renaming)
{
    for (function_id id = 0; id < renaming->count; id++)
        if (renaming->to[id] != NO_ID && renaming->to[id] != id)
            return true;
    return false;
}

struct profile *renaming_apply(const struct renaming *renaming, struct profile *profile,
                               struct error *error)
{
    if (!renaming_changes_anything(renaming))
        return profile_retain(profile);
    if (!profile->graph)
        return tree_rename(profile, renaming, error);

    struct profile *renamed = graph_rename(profile, renaming->to, error);
    lineage_follow_graph(renamed, profile, GRAPH_STEP_RENAME, renaming->to, NULL);
    return renamed;
}

void renaming_free(struct renaming *renaming)
{
    free(renaming->to);
    free(renaming->is_part);
    *renaming = (struct renaming){0};
}

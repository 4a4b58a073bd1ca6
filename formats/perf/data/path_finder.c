#include "formats/perf/data/path_finder.h"

#include "model/stack_hash.h"

/* Enough work that waking the thread costs little, in few enough bytes to stay in the cache. */
enum { BATCH_ENTRIES = 16384 };

enum { LOOK_AHEAD = 24 };

/* gcc drops a call that only prefetches, unless it is inlined early. */
#define KEEPS_PREFETCHES __attribute__((flatten))

/* Returns them in the opposite order, which puts each sample's outermost first. To be freed. */
static KEEPS_PREFETCHES site_id *find_sites(struct sites *sites,
                                            const struct place_in_object *places, size_t count)
{
    site_id *found = memory_alloc(count, sizeof *found);
    for (size_t i = 0; i < count; i++) {
        const struct place_in_object coming = places[MIN(i + LOOK_AHEAD, count - 1)];
        map_prefetch(&sites->by_offset.at[coming.object], coming.offset);
        found[count - 1 - i] = sites_find(sites, places[i]);
    }
    return found;
}

/* To be freed. */
static struct hashed_stack *hash_paths(const struct path_batch *batch, const site_id *sites)
{
    struct hashed_stack *hashed = memory_alloc(batch->samples.count, sizeof *hashed);
    const site_id *outermost = sites + batch->places.count;
    for (size_t i = 0; i < batch->samples.count; i++) {
        const struct batched_sample sample = batch->samples.at[i];
        outermost -= sample.depth;
        hashed[i] = stack_hash(sample.depth ? sample.traits : TREE_ROOT, outermost, sample.depth);
    }
    return hashed;
}

static KEEPS_PREFETCHES void find_paths(void *context, size_t number)
{
    struct path_finder *finder = context;
    struct paths *paths = finder->paths;
    const struct path_batch batch = finder->batches[number % PATH_BATCHES];
    site_id *sites = find_sites(&paths->sites, batch.places.at, batch.places.count);
    struct hashed_stack *hashed = hash_paths(&batch, sites);

    const size_t count = batch.samples.count;
    for (size_t i = 0; i < count; i++) {
        map_prefetch(&paths->all.by_hash, hashed[MIN(i + LOOK_AHEAD, count - 1)].hash);
        vec_push(&paths->of_sample, stacks_add_hashed(&paths->all, &hashed[i]));
    }

    free(hashed);
    free(sites);
}

void path_finder_start(struct path_finder *finder, struct paths *paths)
{
    *finder = (struct path_finder){.paths = paths};
    sites_start(&paths->sites);
    relay_start(&finder->relay, find_paths, finder);
}

static void start_next_batch(struct path_finder *finder)
{
    relay_hand_over(&finder->relay);
    finder->filling++;
    if (finder->filling >= PATH_BATCHES)
        relay_wait_for(&finder->relay, finder->filling - PATH_BATCHES);

    struct path_batch *batch = &finder->batches[finder->filling % PATH_BATCHES];
    batch->samples.count = 0;
    batch->places.count = 0;
}

void path_finder_add(struct path_finder *finder, const object_places *places, unsigned traits)
{
    struct path_batch *batch = &finder->batches[finder->filling % PATH_BATCHES];
    vec_push(&batch->samples, (struct batched_sample){(uint32_t)places->count, traits});
    if (places->count > 0) {
        vec_reserve(&batch->places, batch->places.count + places->count);
        memcpy(batch->places.at + batch->places.count, places->at,
               places->count * sizeof *places->at);
        batch->places.count += places->count;
    }

    if (batch->samples.count + batch->places.count >= BATCH_ENTRIES)
        start_next_batch(finder);
}

void path_finder_end(struct path_finder *finder)
{
    relay_hand_over(&finder->relay);
    relay_end(&finder->relay);

    for (size_t i = 0; i < PATH_BATCHES; i++) {
        vec_free(&finder->batches[i].samples);
        vec_free(&finder->batches[i].places);
    }
}

#include "formats/perf/data/path_finder.h"

/* Enough work that waking the thread costs little, in few enough bytes to stay in the cache. */
enum { BATCH_ENTRIES = 16384 };

/* Returns them in the opposite order, which puts each sample's outermost first. To be freed. */
static site_id *find_sites(struct sites *sites, const struct place_in_object *places, size_t count)
{
    site_id *found = memory_alloc(count, sizeof *found);
    for (size_t i = 0; i < count; i++)
        found[count - 1 - i] = sites_find(sites, places[i]);
    return found;
}

static void find_paths(void *context, size_t number)
{
    struct path_finder *finder = context;
    struct paths *paths = finder->paths;
    const struct path_batch batch = finder->batches[number % PATH_BATCHES];
    site_id *sites = find_sites(&paths->sites, batch.places.at, batch.places.count);

    const site_id *outermost = sites + batch.places.count;
    for (size_t i = 0; i < batch.samples.count; i++) {
        const struct batched_sample sample = batch.samples.at[i];
        const node_id traits = sample.depth ? sample.traits : TREE_ROOT;
        outermost -= sample.depth;
        vec_push(&paths->of_sample, stacks_add(&paths->all, traits, outermost, sample.depth));
    }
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

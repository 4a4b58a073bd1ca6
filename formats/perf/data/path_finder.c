#include "formats/perf/data/path_finder.h"

/* Enough work that waking the thread costs little, in few enough bytes to stay in the cache. */
enum { BATCH_ENTRIES = 16384 };

/* To fetch the slots of a few paths together saves 20 ms for 360,000 samples. */
enum { SAMPLES_AT_ONCE = 32 };

/* `end` follows the sites of the first sample. Returns where those of the last begin. */
static const site_id *add_paths(struct paths *paths, const struct batched_sample *samples,
                                size_t count, const site_id *end)
{
    uint64_t hashes[SAMPLES_AT_ONCE];
    const site_id *outermost = end;
    for (size_t i = 0; i < count; i++) {
        outermost -= samples[i].depth;
        hashes[i] = stacks_expect(&paths->all, samples[i].traits, outermost, samples[i].depth);
    }

    outermost = end;
    for (size_t i = 0; i < count; i++) {
        outermost -= samples[i].depth;
        vec_push(&paths->of_sample, stacks_add_expected(&paths->all, hashes[i], samples[i].traits,
                                                        outermost, samples[i].depth));
    }
    return outermost;
}

static void find_sites(void *context, size_t number)
{
    struct path_finder *finder = context;
    struct path_batch *batch = &finder->batches[number % PATH_BATCHES];
    const size_t count = batch->places.count;

    /* The opposite order puts each sample's outermost site first. */
    vec_reserve(&batch->sites, MAX(count, 1));
    struct sites *const known = &finder->paths->sites;
    site_id *const sites = batch->sites.at;
    const struct place_in_object *const places = batch->places.at;
    for (size_t i = 0; i < count; i++)
        sites[count - 1 - i] = sites_find(known, places[i]);

    relay_hand_over(&finder->path_finder);
}

static void find_paths(void *context, size_t number)
{
    struct path_finder *finder = context;
    struct paths *paths = finder->paths;
    const struct path_batch batch = finder->batches[number % PATH_BATCHES];

    const site_id *end = batch.sites.at + batch.places.count;
    for (size_t i = 0; i < batch.samples.count; i += SAMPLES_AT_ONCE) {
        const size_t count = MIN(batch.samples.count - i, SAMPLES_AT_ONCE);
        end = add_paths(paths, &batch.samples.at[i], count, end);
    }
}

void path_finder_start(struct path_finder *finder, struct paths *paths)
{
    *finder = (struct path_finder){.paths = paths};
    sites_start(&paths->sites);
    relay_start(&finder->path_finder, find_paths, finder);
    relay_start(&finder->site_finder, find_sites, finder);
}

static void start_next_batch(struct path_finder *finder)
{
    relay_hand_over(&finder->site_finder);
    finder->filling++;
    if (finder->filling >= PATH_BATCHES) {
        relay_wait_for(&finder->site_finder, finder->filling - PATH_BATCHES);
        relay_wait_for(&finder->path_finder, finder->filling - PATH_BATCHES);
    }

    struct path_batch *batch = &finder->batches[finder->filling % PATH_BATCHES];
    batch->samples.count = 0;
    batch->places.count = 0;
}

void path_finder_add(struct path_finder *finder, const object_places *places, unsigned traits)
{
    struct path_batch *batch = &finder->batches[finder->filling % PATH_BATCHES];
    vec_push(&batch->samples,
             (struct batched_sample){(uint32_t)places->count, places->count ? traits : TREE_ROOT});
    vec_reserve(&batch->places, batch->places.count + places->count);
    if (places->count > 0)
        memcpy(batch->places.at + batch->places.count, places->at,
               places->count * sizeof *places->at);
    batch->places.count += places->count;

    if (batch->samples.count + batch->places.count >= BATCH_ENTRIES)
        start_next_batch(finder);
}

void path_finder_end(struct path_finder *finder)
{
    relay_hand_over(&finder->site_finder);
    relay_end(&finder->site_finder);
    relay_end(&finder->path_finder);

    for (size_t i = 0; i < PATH_BATCHES; i++) {
        vec_free(&finder->batches[i].samples);
        vec_free(&finder->batches[i].places);
        vec_free(&finder->batches[i].sites);
    }
}

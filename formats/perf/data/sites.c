#include "formats/perf/data/sites.h"

#include "base/progress.h"
#include "base/sort.h"
#include "formats/native/code_namer.h"
#include "formats/perf/names.h"

#include <assert.h>

struct lookup {
    struct perf_recorder *recorder;
    struct code_namer namer;

    /* The object in hand. */
    struct object *object;
    struct code_owner owner;
    function_id unnamed; /* stands for all its code that has no symbol; NO_ID until it is needed */
    bool is_c_library;

    /* The site in hand, which is mostly in the same function as the last. */
    const struct symbol *symbol;
    bool is_entry;
    named_level_vec levels;
};

void sites_start(struct sites *sites)
{
    vec_extend(&sites->by_offset, sites->objects->all.count);
}

bool sites_address_of(const struct object *object, const struct binary *binary, uint64_t offset,
                      uint64_t *address)
{
    *address = offset;
    return binary && (object->kind != OBJECT_FILE || binary_address_of(binary, offset, address));
}

static function_id function_without_symbol(struct lookup *lookup)
{
    if (lookup->unnamed != NO_ID)
        return lookup->unnamed;

    const struct text module = lookup->owner.module;
    struct buffer name = {0};
    struct function function = {.symbol = module, .module = module};
    if (lookup->object->kind != OBJECT_KERNEL_FUNCTION)
        function.symbol = perf_name_unknown_code(&name, module);

    lookup->unnamed = functions_add(lookup->namer.functions, &function);
    vec_free(&name);
    return lookup->unnamed;
}

static bool is_entry(const struct symbol *symbol)
{
    static const char *const names[] = {"main",         "_start",         "start_thread",
                                        "runtime.main", "runtime.goexit", "runtime.goexit.abi0"};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (strcmp(symbol->name, names[i]) == 0)
            return true;
    return false;
}

static void enter_object(struct lookup *lookup, struct objects *objects, uint32_t id)
{
    struct object *object = lookup->object = &objects->all.at[id];
    struct code_owner *owner = &lookup->owner;
    *owner = (struct code_owner){.binary = objects_binary(objects, id),
                                 .module = perf_name_module(object->path),
                                 .is_jit = object->kind == OBJECT_JIT};
    lookup->unnamed = NO_ID;
    lookup->is_c_library = perf_name_is_c_library(owner->module);

    /* The code is disassembled from the file that had the right build id. */
    if (object->kind == OBJECT_FILE) {
        const char *found = binary_path(owner->binary);
        owner->path =
            functions_keep(lookup->namer.functions, found ? text_of(found) : object->path);
    }
}

/* Leaves them in the lookup. NULL if the outermost has no symbol. */
static const struct symbol *find_levels(struct lookup *lookup, uint64_t offset)
{
    named_level_vec *levels = &lookup->levels;
    levels->count = 0;

    const struct symbol *symbol = NULL;
    uint64_t address;
    if (sites_address_of(lookup->object, lookup->owner.binary, offset, &address))
        symbol = code_namer_add(&lookup->namer, &lookup->owner, address, levels);
    else
        vec_push(levels, (struct named_level){0});

    assert(levels->count > 0 && levels->at);
    if (!symbol)
        levels->at[0].function = function_without_symbol(lookup);
    return symbol;
}

static struct site look_up(struct lookup *lookup, site_id site, struct place_in_object place)
{
    const struct symbol *symbol = find_levels(lookup, place.offset);
    if (symbol != lookup->symbol)
        lookup->is_entry = symbol && is_entry(symbol);
    lookup->symbol = symbol;
    lookup->object->has_names |= symbol != NULL;

    struct perf_recorder *recorder = lookup->recorder;
    const struct named_level *levels = lookup->levels.at;
    const frame_id first_inlined = (frame_id)recorder->function_of_frame.count;
    perf_recorder_set_frame(recorder, site, levels[0].function, &levels[0].frame);
    for (size_t i = 1; i < lookup->levels.count; i++)
        perf_recorder_frame(recorder, levels[i].function, &levels[i].frame);

    return (struct site){.first_inlined = first_inlined,
                         .object = place.object,
                         .inlined_count = (uint32_t)lookup->levels.count - 1,
                         .is_unnamed = !symbol,
                         .is_entry = lookup->is_entry,
                         .in_c_library = lookup->is_c_library};
}

/* By object and then by offset. One look-up then finds the tables in the cache from the last. */
static struct keyed *sort_places(const struct sites *sites)
{
    const size_t count = sites->places.count;
    struct keyed *order = memory_alloc(count, sizeof *order);
    for (site_id site = 0; site < count; site++)
        order[site] = (struct keyed){sites->places.at[site].offset, site};
    sort_keyed(order, count);

    for (size_t i = 0; i < count; i++)
        order[i].key = sites->places.at[order[i].id].object;
    sort_keyed(order, count);
    return order;
}

/* Sites are looked up in another order than that of their numbers. This saves 8 ms for 180,000. */
static inline __attribute__((always_inline)) void expect_site(const struct sites *sites,
                                                              site_id site)
{
    __builtin_prefetch(&sites->places.at[site]);
    __builtin_prefetch(&sites->all[site], 1);
    __builtin_prefetch(&builder_stacks(&sites->recorder->builder)->frames.at[site], 1);
}

static void free_maps(struct sites *sites)
{
    for (size_t i = 0; i < sites->by_offset.count; i++)
        map_free(&sites->by_offset.at[i]);
    vec_free(&sites->by_offset);
}

bool sites_look_up(struct sites *sites)
{
    enum { SITES_BETWEEN_POLLS = 64, SITES_AHEAD = 8 };
    const size_t count = sites->places.count;
    free_maps(sites);

    struct keyed *order = sort_places(sites);
    struct lookup lookup = {.recorder = sites->recorder,
                            .namer.functions = sites->recorder->load->functions};
    sites->all = memory_alloc(count, sizeof *sites->all);
    sites->is_plain = memory_alloc(count, sizeof *sites->is_plain);
    perf_recorder_reserve_frames(sites->recorder, count);

    for (size_t i = 0; i < count && (i % SITES_BETWEEN_POLLS || progress_poll(i, count)); i++) {
        expect_site(sites, order[MIN(i + SITES_AHEAD, count - 1)].id);
        const struct place_in_object place = sites->places.at[order[i].id];
        if (i == 0 || order[i - 1].key != place.object)
            enter_object(&lookup, sites->objects, place.object);

        const struct site site = look_up(&lookup, order[i].id, place);
        sites->all[order[i].id] = site;
        sites->is_plain[order[i].id] = !site.is_unnamed && site.inlined_count == 0;
    }

    free(order);
    vec_free(&sites->places);
    code_namer_free(&lookup.namer);
    vec_free(&lookup.levels);
    return !progress_cancelled();
}

void sites_free(struct sites *sites)
{
    free_maps(sites);
    vec_free(&sites->places);
    free(sites->all);
    free(sites->is_plain);
}

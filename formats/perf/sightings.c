#include "formats/perf/sightings.h"

#include "base/sort.h"

static uint32_t add_sighting(struct sightings *sightings, uint32_t symbol, uint32_t module)
{
    const struct sighting sighting = {.symbol = symbol, .module = module, .previous = NO_ID};
    return (uint32_t)vec_push(&sightings->all, sighting);
}

uint32_t sightings_add_symbol(struct sightings *sightings, uint32_t name)
{
    return add_sighting(sightings, (uint32_t)vec_push(&sightings->symbols, name), NO_ID);
}

/* A sighting whose module is unknown takes the first that it is seen in. */
static bool join_module(struct sighting *sighting, uint32_t module)
{
    if (sighting->module == NO_ID)
        sighting->module = module;
    return module == sighting->module || module == NO_ID;
}

static uint32_t first_in_module(struct sightings *sightings, uint32_t first, uint32_t module)
{
    const uint32_t symbol = sightings->all.at[first].symbol;
    if (join_module(&sightings->all.at[first], module))
        return first;

    const uint32_t next = (uint32_t)sightings->all.count;
    const uint32_t other = map_intern(&sightings->by_module, map_pair(symbol, module), next);
    return other == next ? add_sighting(sightings, symbol, module) : other;
}

/* For starts with the same page offset. */
static bool may_be_one_start(struct start a, struct start b)
{
    return a.address == b.address || a.kind != b.kind || a.kind == START_RANDOMISED;
}

static uint64_t key_of(uint32_t symbol, struct start start)
{
    return map_pair(symbol, (uint32_t)(start.address & PAGE_OFFSET_MASK));
}

static uint32_t latest_at(const struct sightings *sightings, uint32_t first, uint64_t key)
{
    const uint32_t latest = map_get(&sightings->by_page_offset, key);
    const struct sighting *usual = &sightings->all.at[first];
    if (latest == NO_ID && usual->start.kind != START_UNKNOWN &&
        key_of(usual->symbol, usual->start) == key)
        return first;
    return latest;
}

uint32_t sightings_add_unusual(struct sightings *sightings, uint32_t first, uint32_t module,
                               struct start start)
{
    /* Real code has a few namesakes at one page offset; this bounds the search in any other. */
    enum { MOST_SEARCHED = 256 };

    if (start.kind == START_UNKNOWN)
        return first_in_module(sightings, first, module);

    const uint32_t symbol = sightings->all.at[first].symbol;
    const uint64_t key = key_of(symbol, start);
    const uint32_t latest = latest_at(sightings, first, key);
    uint32_t id = latest;
    for (int searched = 0; id != NO_ID && searched < MOST_SEARCHED; searched++) {
        struct sighting *known = &sightings->all.at[id];
        if (may_be_one_start(known->start, start) && join_module(known, module))
            return id;
        id = known->previous;
    }

    id = first_in_module(sightings, first, module);
    if (sightings->all.at[id].start.kind != START_UNKNOWN)
        id = add_sighting(sightings, symbol, module);
    sightings->all.at[id].start = start;
    sightings->all.at[id].previous = latest;
    if (id != first || latest != NO_ID)
        map_set(&sightings->by_page_offset, key, id);
    return id;
}

/* The names that glibc's debugging information has for the functions that it exports. */
static bool is_glibc_name(struct text symbol)
{
    static const char *const prefixes[] = {"__GI_", "__libc_", "_IO_", "__mem", "__str"};
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (text_starts(symbol, prefixes[i]))
            return true;
    return false;
}

static uint32_t find_libc(const struct interner *modules)
{
    for (uint32_t module = 0; module < modules->texts.count; module++) {
        const struct text name = modules->texts.at[module];
        if (text_starts(name, "libc.so") || text_starts(name, "libc-2."))
            return module;
    }
    return NO_ID;
}

/* `known` is sorted and not empty. */
static const struct keyed *nearest(const struct keyed *known, size_t count, uint64_t address)
{
    size_t below = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        if (known[below + left / 2].key <= address)
            below += left / 2;

    const bool next_is_nearer = below + 1 < count && known[below].key < address &&
                                known[below + 1].key - address < address - known[below].key;
    return &known[below + next_is_nearer];
}

static bool lacks_modules(const struct sightings *sightings)
{
    for (size_t i = 0; i < sightings->all.count; i++)
        if (sightings->all.at[i].module == NO_ID)
            return true;
    return false;
}

/* perf prints "(inlined)" in place of the library for a whole function too, if its symbol and its
 * debugging information differ on its name. Its host is then in the library of a symbol with the
 * same start, or in libc if the name says so, or else in the library whose code is nearest. */
void sightings_infer_modules(struct sightings *sightings)
{
    if (!lacks_modules(sightings))
        return;

    VEC(struct keyed) known = {0};
    for (size_t i = 0; i < sightings->all.count; i++) {
        const struct sighting *sighting = &sightings->all.at[i];
        if (sighting->module != NO_ID && sighting->start.kind != START_UNKNOWN)
            vec_push(&known, (struct keyed){sighting->start.address, sighting->module});
    }
    sort_keyed(known.at, known.count);

    struct map hosts_in_libc = {0};
    const uint32_t libc = find_libc(&sightings->modules);
    for (size_t i = 0; i < sightings->all.count && libc != NO_ID; i++) {
        const struct sighting *sighting = &sightings->all.at[i];
        if (sighting->module == NO_ID && is_glibc_name(sightings_name(sightings, sighting->symbol)))
            map_set(&hosts_in_libc, sighting->host, libc);
    }

    for (size_t i = 0; i < sightings->all.count && known.count > 0; i++) {
        struct sighting *sighting = &sightings->all.at[i];
        if (sighting->module != NO_ID || sighting->host == 0)
            continue;

        const struct keyed *neighbour = nearest(known.at, known.count, sighting->host);
        const bool in_libc = map_get(&hosts_in_libc, sighting->host) != NO_ID;
        sighting->module = in_libc && neighbour->key != sighting->host ? libc : neighbour->id;
    }
    map_free(&hosts_in_libc);
    vec_free(&known);
}

void sightings_free(struct sightings *sightings)
{
    vec_free(&sightings->all);
    vec_free(&sightings->symbols);
    interner_free(&sightings->modules);
    map_free(&sightings->by_module);
    map_free(&sightings->by_page_offset);
}

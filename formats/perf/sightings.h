/* The functions of perf's text, as far as it has been read.
 *
 * perf prints names without parameters or source files, so only the start of a symbol (a frame's
 * address less its offset) tells overloads and static namesakes apart. For inlined code it prints
 * no library either, and then only another sample can tell. So the call tree is built of the
 * provisional ids of this table, and each becomes a function of its own at the end. */
#ifndef FORMATS_PERF_SIGHTINGS_H
#define FORMATS_PERF_SIGHTINGS_H

#include "model/functions.h"

/* ASLR moves code by whole pages, so these bits of an address are the same in every run. */
enum { PAGE_OFFSET_MASK = 0xfff };

enum start_kind {
    START_UNKNOWN,
    START_IN_FILE, /* as a call chain has it */
    START_FIXED,   /* in the kernel, or in a program that is always loaded at one place */
    START_RANDOMISED,
};

struct start {
    uint64_t address;
    enum start_kind kind;
};

static inline struct start start_at(uint64_t address, bool is_absolute)
{
    /* Linux loads position-independent code above the first gigabyte. */
    const uint64_t lowest_randomised = UINT64_C(1) << 30, kernel = UINT64_C(1) << 63;
    if (address >= kernel)
        return (struct start){address, START_FIXED};
    if (address >= lowest_randomised)
        return (struct start){address, START_RANDOMISED};
    return (struct start){address, is_absolute ? START_FIXED : START_IN_FILE};
}

struct sighting {
    uint32_t symbol;
    uint32_t module; /* NO_ID while it is unknown */
    struct start start;
    uint64_t host; /* while the module is unknown: the start of the symbol that holds the code */
    uint32_t previous; /* with the same symbol and page offset, or NO_ID */
};

/* A zeroed table is empty. */
struct sightings {
    VEC(struct sighting) all;     /* by provisional id */
    id_vec symbols;               /* each one's id in `names` */
    const struct interner *names; /* borrowed; not needed until all are added */
    struct interner modules;
    struct map by_module;      /* by symbol and module, the first */
    struct map by_page_offset; /* by symbol and page offset, the latest, unless that is the symbol's
                                  first */
};

static inline struct text sightings_name(const struct sightings *sightings, uint32_t symbol)
{
    return sightings->names->texts.at[sightings->symbols.at[symbol]];
}

/* For a name that is new. Returns its first sighting, of which nothing else is known yet. */
uint32_t sightings_add_symbol(struct sightings *sightings, uint32_t name);

uint32_t sightings_add_unusual(struct sightings *sightings, uint32_t first, uint32_t module,
                               struct start start);

/* Finds or makes one with the symbol of `first`. Inlined code has no start of its own, and so joins
 * its symbol's first in the module. */
static inline uint32_t sightings_add(struct sightings *sightings, uint32_t first, uint32_t module,
                                     struct start start)
{
    const struct sighting *usual = &sightings->all.at[first];
    if (usual->start.address == start.address && usual->module == module)
        return first;
    return sightings_add_unusual(sightings, first, module, start);
}

/* Gives a library to the code that perf never printed one for. */
void sightings_infer_modules(struct sightings *sightings);

void sightings_free(struct sightings *sightings);

#endif

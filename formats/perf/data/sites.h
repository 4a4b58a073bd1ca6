/* What runs at an address. A site is a place in an object, and has one frame for each function that
 * is active there:
 *
 *     site 7, app+0x11a8   frame 7    main       main.c:7
 *                          frame 80   parse      parse.h:40       inlined
 *                          frame 81   std::max   algorithm.h:12   inlined
 *
 * The real function's frame has the site's own number.
 * Sites are only numbered while the samples are read, and are all looked up afterwards. */
#ifndef FORMATS_PERF_DATA_SITES_H
#define FORMATS_PERF_DATA_SITES_H

#include "formats/perf/data/objects.h"
#include "formats/perf/recorder.h"
#include "model/stacks.h"

typedef uint32_t site_id;

struct place_in_object {
    uint64_t offset;
    uint32_t object;
};

typedef VEC(struct place_in_object) object_places;

struct site {
    uint32_t object;
    frame_id first_inlined;
    uint32_t inlined_count;
    bool is_unnamed;   /* there is no symbol */
    bool is_entry;     /* a program or thread begins in this function */
    bool in_c_library; /* which starts threads in functions that it does not export */
};

/* It starts zeroed, apart from what it borrows. */
struct sites {
    struct objects *objects;        /* borrowed */
    struct perf_recorder *recorder; /* borrowed */
    VEC(struct map) by_offset;      /* for each object */
    object_places places;
    struct site *all; /* once they are looked up */

    /* Beside those: it has a name and no inlined frames. This table fits in the cache where `all`
     * does not, which halves the time to list 6 million frames. */
    bool *is_plain;
};

/* Once all the objects are known, and before any site is sought. */
void sites_start(struct sites *sites);

/* Finds or makes one. */
static inline site_id sites_find(struct sites *sites, struct place_in_object place)
{
    struct map *known = &sites->by_offset.at[place.object];
    site_id site = map_get(known, place.offset);
    if (site == NO_ID) {
        site = (site_id)vec_push(&sites->places, place);
        map_set(known, place.offset, site);
    }
    return site;
}

/* Gives every site its frames, after which no more can be found. False after a cancel. */
bool sites_look_up(struct sites *sites);

/* From an offset in an object to its binary's own address. False if it has none. */
bool sites_address_of(const struct object *object, const struct binary *binary, uint64_t offset,
                      uint64_t *address);

void sites_free(struct sites *sites);

#endif

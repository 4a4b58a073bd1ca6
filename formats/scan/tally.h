/* A fault that may repeat on many lines, and is worth one warning. A zeroed tally is empty. */
#ifndef FORMATS_SCAN_TALLY_H
#define FORMATS_SCAN_TALLY_H

#include "formats/format.h"

#include <inttypes.h>

struct tally {
    uint64_t count;
    struct place first;
};

static inline void tally_add(struct tally *tally, struct place place)
{
    if (tally->count++ == 0)
        tally->first = place;
}

/* Warns "VERB 3 NOUNs DETAIL" at the first place, unless the tally is empty. */
static inline void tally_warn(const struct tally *tally, struct load *load, const char *verb,
                              const char *noun, const char *detail)
{
    if (tally->count)
        load_warn_at(load, tally->first, "%s %" PRIu64 " %s%s%s%s%s", verb, tally->count, noun,
                     tally->count > 1 ? "s" : "", *detail ? " " : "", detail,
                     tally->count > 1 && tally->first.kind != PLACE_FILE ? ", the first here" : "");
}

#endif

/* The cost centres that a JSON report or an eventlog defines, by the numbers that it gives them. */
#ifndef FORMATS_GHC_COST_CENTRES_H
#define FORMATS_GHC_COST_CENTRES_H

#include "formats/scan/id_table.h"
#include "formats/scan/tally.h"

struct cost_centres {
    struct functions *functions;
    function_id main; /* only in an eventlog */
    struct id_table by_id;
    struct tally undefined;
};

function_id cost_centres_define_stand_in(struct cost_centres *centres, uint32_t id);

/* One that has no definition is named after its number. */
static inline function_id cost_centres_find(struct cost_centres *centres, uint32_t id)
{
    const function_id function = id_table_get(&centres->by_id, id);
    return function != NO_ID ? function : cost_centres_define_stand_in(centres, id);
}

void cost_centres_warn(const struct cost_centres *centres, struct load *load);

/* MAIN.MAIN, which every stack begins with and which eventlogs and heap profiles do not write. */
function_id main_cost_centre(struct functions *functions);

/* What a profile's totals cover. */
#define WITH_BUILTINS "includes GC and the other built-in cost centres (-pa, -pj)"
#define WITHOUT_BUILTINS "leaves out GC and the other built-in cost centres (-p, -P)"

#endif

#include "formats/ghc/cost_centres.h"

function_id cost_centres_define_stand_in(struct cost_centres *centres, uint32_t id)
{
    char *name = string_printf("(cost centre %" PRIu32 ")", id);
    const function_id function = functions_add_named(centres->functions, text_of(name));
    free(name);
    id_table_set(&centres->by_id, id, function);
    tally_add(&centres->undefined, WHOLE_FILE);
    return function;
}

void cost_centres_warn(const struct cost_centres *centres, struct load *load)
{
    tally_warn(&centres->undefined, load, "gave only a number to", "cost centre",
               "whose definition is missing");
}

function_id main_cost_centre(struct functions *functions)
{
    return functions_add_cost_centre(functions, TEXT("MAIN"), TEXT("MAIN"), TEXT("<built-in>"));
}

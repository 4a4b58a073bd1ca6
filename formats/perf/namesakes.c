#include "formats/perf/namesakes.h"

#include "base/sort.h"
#include "formats/perf/names.h"

/* What the functions that the session already has say about one library. */
struct evidence {
    size_t stayed, moved;
    bool last_stayed; /* the one at the highest address, which an edit before it would have moved */
    uint64_t last_address;
};

/* The sightings of one symbol in one module, by address. */
struct group {
    const struct keyed *members;
    size_t count;
};

struct resolver {
    const struct sightings *sightings;
    struct functions *functions;
    function_id *firsts;       /* by provisional id */
    function_id *result;       /* by provisional id */
    VEC(bool) taken;           /* by function: whether it is in `result` */
    struct evidence *evidence; /* by module + 1, which makes NO_ID wrap round to 0 */
    id_vec known;              /* the session's functions for the group in hand */
    struct buffer name, location;
};

static const struct sighting *member(const struct resolver *resolver, struct group group, size_t i)
{
    return &resolver->sightings->all.at[group.members[i].id];
}

static struct evidence *evidence_for(const struct resolver *resolver, struct group group)
{
    return &resolver->evidence[(uint32_t)(member(resolver, group, 0)->module + 1)];
}

/* Numbers count from 1. The result is valid until the next call. */
static struct function namesake(struct resolver *resolver, struct group group, size_t number)
{
    const struct sightings *sightings = resolver->sightings;
    const struct sighting *first = member(resolver, group, 0);
    struct function function = {.symbol = sightings_name(sightings, first->symbol)};
    if (first->module != NO_ID)
        function.module = sightings->modules.texts.at[first->module];
    if (text_is(function.symbol, PERF_UNKNOWN))
        function.symbol = perf_name_unknown_code(&resolver->name, function.module);

    function.location = perf_name_namesake(&resolver->location, number);
    return function;
}

static void list_known(struct resolver *resolver, struct group group)
{
    resolver->known.count = 0;
    for (;;) {
        const struct function function = namesake(resolver, group, resolver->known.count + 1);
        const function_id id = functions_find(resolver->functions, &function);
        if (id == NO_ID)
            return;
        vec_push(&resolver->known, id);
    }
}

static bool is_taken(const struct resolver *resolver, function_id function)
{
    return function < resolver->taken.count && resolver->taken.at[function];
}

/* Gives a function to a member, unless either is spoken for. */
static bool assign(struct resolver *resolver, struct group group, size_t i, function_id function)
{
    function_id *result = &resolver->result[group.members[i].id];
    if (*result != NO_ID || function == NO_ID || is_taken(resolver, function))
        return false;

    *result = function;
    if (function >= resolver->taken.count)
        vec_extend(&resolver->taken, functions_count(resolver->functions));
    resolver->taken.at[function] = true;
    return true;
}

static uint64_t lasting_part(uint64_t address)
{
    const bool is_randomised = start_at(address, false).kind == START_RANDOMISED;
    return is_randomised ? address & PAGE_OFFSET_MASK : address;
}

static void note_evidence(struct evidence *evidence, uint64_t address, bool stayed)
{
    evidence->stayed += stayed;
    evidence->moved += !stayed;
    if (address >= evidence->last_address) {
        evidence->last_address = address;
        evidence->last_stayed = stayed;
    }
}

static function_id find_first(struct resolver *resolver, struct group group)
{
    function_id *id = &resolver->firsts[group.members[0].id];
    if (*id == NO_ID) {
        const struct function first = namesake(resolver, group, 1);
        *id = functions_find(resolver->functions, &first);
    }
    return *id;
}

/* The usual case, which needs one look-up: a symbol without namesakes, where it was before. */
static bool pair_with_first(struct resolver *resolver, struct group group)
{
    const uint64_t start = member(resolver, group, 0)->start.address;
    if (group.count > 1 || start == 0)
        return false;

    const function_id id = find_first(resolver, group);
    const uint64_t known = id == NO_ID ? 0 : function_at(resolver->functions, id)->start;
    if (known == 0 || lasting_part(known) != lasting_part(start))
        return false;

    note_evidence(evidence_for(resolver, group), start, assign(resolver, group, 0, id));
    return true;
}

static void pair_by_start(struct resolver *resolver, struct group group)
{
    if (pair_with_first(resolver, group))
        return;

    struct map by_start = {0}, by_page_offset = {0};
    list_known(resolver, group);
    for (size_t i = 0; i < resolver->known.count; i++) {
        const function_id id = resolver->known.at[i];
        const uint64_t start = function_at(resolver->functions, id)->start;
        if (start) {
            map_set(&by_start, lasting_part(start), id);
            map_set(&by_page_offset, start & PAGE_OFFSET_MASK, id);
        }
    }

    for (size_t i = 0; i < group.count && by_start.count > 0; i++) {
        const uint64_t start = member(resolver, group, i)->start.address;
        if (start == 0)
            continue;

        function_id found = map_get(&by_start, lasting_part(start));
        if (found == NO_ID)
            found = map_get(&by_page_offset, start & PAGE_OFFSET_MASK);
        note_evidence(evidence_for(resolver, group), start, assign(resolver, group, i, found));
    }
    map_free(&by_start);
    map_free(&by_page_offset);
}

/* In the same build, a function with another start is another function. */
static bool may_have_moved(const struct resolver *resolver, struct group group, function_id known)
{
    const struct evidence *evidence = evidence_for(resolver, group);
    const bool is_same_build = evidence->last_stayed && evidence->stayed >= evidence->moved;
    const bool has_starts =
        function_at(resolver->functions, known)->start && member(resolver, group, 0)->start.address;
    return !is_same_build || !has_starts;
}

static void pair_by_order(struct resolver *resolver, struct group group)
{
    size_t unpaired = 0;
    for (size_t i = 0; i < group.count; i++)
        unpaired += resolver->result[group.members[i].id] == NO_ID;

    VEC(struct keyed) vacant = {0};
    for (size_t i = 0; i < resolver->known.count; i++) {
        const function_id id = resolver->known.at[i];
        if (!is_taken(resolver, id) && may_have_moved(resolver, group, id))
            vec_push(&vacant, (struct keyed){function_at(resolver->functions, id)->start, id});
    }
    sort_keyed(vacant.at, vacant.count);

    for (size_t i = 0, next = 0; vacant.count == unpaired && next < unpaired; i++)
        next += assign(resolver, group, i, vacant.at[next].id);
    vec_free(&vacant);
}

static void note_start(struct functions *functions, function_id id, uint64_t start)
{
    if (start == 0)
        return;

    const uint64_t known = function_at(functions, id)->start;
    functions->has_moved_one |= known && lasting_part(known) != lasting_part(start);
    functions_set_start(functions, id, start);
}

static void resolve_the_rest(struct resolver *resolver, struct group group)
{
    if (group.count > 1 || resolver->result[group.members[0].id] == NO_ID) {
        list_known(resolver, group);
        pair_by_order(resolver, group);
    }

    size_t number = resolver->known.count;
    for (size_t i = 0; i < group.count; i++) {
        const function_id *result = &resolver->result[group.members[i].id];
        while (*result == NO_ID) {
            const struct function function = namesake(resolver, group, ++number);
            assign(resolver, group, i, functions_add(resolver->functions, &function));
        }

        note_start(resolver->functions, *result, member(resolver, group, i)->start.address);
    }
}

/* Those of one symbol. */
static void sort_namesakes(const struct sightings *sightings, struct keyed *order, size_t count)
{
    for (size_t i = 0; i < count; i++)
        order[i].key = sightings->all.at[order[i].id].start.address;
    sort_keyed(order, count);

    for (size_t i = 0; i < count; i++) {
        const struct sighting *sighting = &sightings->all.at[order[i].id];
        order[i].key = map_pair(sighting->symbol, sighting->module);
    }
    sort_keyed(order, count);
}

/* By symbol and module, and then by address. */
static struct keyed *sort_sightings(const struct sightings *sightings)
{
    const size_t count = sightings->all.count;
    struct keyed *order = memory_alloc(count, sizeof *order);
    for (uint32_t id = 0; id < count; id++)
        order[id] = (struct keyed){sightings->all.at[id].symbol, id};
    sort_keyed(order, count);

    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && order[next].key == order[first].key)
            next++;
        sort_namesakes(sightings, order + first, next - first);
    }
    return order;
}

static void for_each_group(struct resolver *resolver, const struct keyed *order,
                           void (*visit)(struct resolver *, struct group))
{
    const size_t count = resolver->sightings->all.count;
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && order[next].key == order[first].key)
            next++;
        visit(resolver, (struct group){order + first, next - first});
    }
}

function_id *namesakes_resolve(const struct sightings *sightings, function_id *firsts,
                               struct functions *functions)
{
    struct resolver resolver = {
        .sightings = sightings,
        .functions = functions,
        .result = ids_unset(sightings->all.count),
        .evidence = memory_zeroed(sightings->modules.texts.count + 1, sizeof(struct evidence)),
    };
    resolver.firsts = firsts;

    struct keyed *order = sort_sightings(sightings);
    if (functions_count(functions) > 0)
        for_each_group(&resolver, order, pair_by_start);
    for_each_group(&resolver, order, resolve_the_rest);

    free(order);
    free(resolver.evidence);
    vec_free(&resolver.taken);
    vec_free(&resolver.known);
    vec_free(&resolver.name);
    vec_free(&resolver.location);
    return resolver.result;
}

/* A function that has a place in the source is told from its namesakes by that. */
static bool is_told_by_start(const struct function *function)
{
    return function_file(function).length == 0 && !(function->flags & FUNCTION_INLINED);
}

function_id *namesakes_join(struct functions *shared, const struct functions *own)
{
    struct interner symbols = {0};
    struct sightings sightings = {.names = &symbols};
    for (function_id id = 0; id < functions_count(own); id++) {
        const struct function *function = function_at(own, id);
        if (!is_told_by_start(function))
            continue;

        const struct sighting sighting = {.symbol = interner_add(&symbols, function->symbol),
                                          .module =
                                              interner_add(&sightings.modules, function->module),
                                          .start = {.address = function->start}};
        vec_push(&sightings.all, sighting);
        if (sighting.symbol == sightings.symbols.count)
            vec_push(&sightings.symbols, sighting.symbol);
    }

    function_id *firsts = ids_unset(sightings.all.count);
    function_id *resolved = namesakes_resolve(&sightings, firsts, shared);
    free(firsts);

    function_id *in_shared = memory_alloc(functions_count(own), sizeof *in_shared);
    for (function_id id = 0, next = 0; id < functions_count(own); id++) {
        const struct function *function = function_at(own, id);
        in_shared[id] =
            is_told_by_start(function) ? resolved[next++] : functions_add(shared, function);
    }

    free(resolved);
    sightings_free(&sightings);
    interner_free(&symbols);
    return in_shared;
}

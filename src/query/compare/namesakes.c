/* Pairing within a group, whose members have one name, module and file. Each step takes those that
 * the steps before it have left, so the surest evidence goes first. */
#include "base/progress.h"
#include "base/sort.h"
#include "query/compare/members.h"

struct call {
    member_id callee;
    member_id caller; /* NO_ID for a top frame */
};

struct namesakes {
    struct members *members;
    struct member *all;
    id_vec waiting;         /* those without a row, by group and then by position */
    VEC(struct call) calls; /* to those that were waiting when they were listed, each once */
    uint64_t *part;         /* by member: a step's key, by which it divides each group */
};

/* Members of one group with one key, by side and in order of position. */
struct part {
    id_vec sides[PAIRED_SIDES];
};

typedef void part_pairer(struct member *all, const struct part *part);

static void pair(struct member *all, member_id after, member_id before)
{
    all[after].row = after;
    all[before].row = after;
}

static void pair_if_alone(struct member *all, const struct part *part)
{
    if (part->sides[PAIRED_AFTER].count == 1 && part->sides[PAIRED_BEFORE].count == 1)
        pair(all, part->sides[PAIRED_AFTER].at[0], part->sides[PAIRED_BEFORE].at[0]);
}

static void share_row(struct member *all, const struct part *part)
{
    const id_vec *after = &part->sides[PAIRED_AFTER];
    member_id first = NO_ID;
    for (size_t i = 0; i < after->count; i++)
        first = MIN(first, after->at[i]);

    for (unsigned side = 0; side < PAIRED_SIDES; side++)
        for (size_t i = 0; i < part->sides[side].count; i++)
            all[part->sides[side].at[i]].row = first;
}

/* A name with no position may stand for all the namesakes that the other side tells apart. */
static void share_with_bare_name(struct member *all, const struct part *part)
{
    for (unsigned side = 0; side < PAIRED_SIDES; side++)
        if (part->sides[side].count == 1 && all[part->sides[side].at[0]].position == 0)
            share_row(all, part);
}

static bool has_order(const struct member *all, const id_vec *side, bool by_line)
{
    uint64_t previous = 0;
    for (size_t i = 0; i < side->count; i++) {
        const struct member *member = &all[side->at[i]];
        if (member->has_line != by_line || member->position == previous)
            return false;
        previous = member->position;
    }
    return true;
}

/* With one more on either side, there is no telling where in the order it came in. */
static void pair_in_order(struct member *all, const struct part *part)
{
    const id_vec *after = &part->sides[PAIRED_AFTER], *before = &part->sides[PAIRED_BEFORE];
    const bool by_line = all[after->at[0]].has_line;
    if (after->count != before->count || !has_order(all, after, by_line) ||
        !has_order(all, before, by_line))
        return;

    for (size_t i = 0; i < after->count; i++)
        pair(all, after->at[i], before->at[i]);
}

static void pair_in_order_or_share(struct member *all, const struct part *part)
{
    pair_in_order(all, part);
    if (all[part->sides[PAIRED_AFTER].at[0]].row == NO_ID)
        share_row(all, part);
}

static void drop_paired(struct namesakes *namesakes)
{
    id_vec *waiting = &namesakes->waiting;
    size_t left = 0;
    for (size_t i = 0; i < waiting->count; i++)
        if (namesakes->all[waiting->at[i]].row == NO_ID)
            waiting->at[left++] = waiting->at[i];
    waiting->count = left;
}

/* Calls `pairer` for each part that has both sides. It then clears the keys for the next step. */
static void pair_parts(struct namesakes *namesakes, part_pairer *pairer)
{
    const size_t count = namesakes->waiting.count;
    struct member *all = namesakes->all;
    struct keyed *items = memory_alloc(count, sizeof *items);

    /* The sort is stable, so the members of a part stay in order of position. */
    for (size_t i = 0; i < count; i++) {
        const member_id id = namesakes->waiting.at[i];
        items[i] = (struct keyed){namesakes->part[id], id};
        namesakes->part[id] = 0;
    }
    sort_keyed(items, count);

    struct part part = {0};
    for (size_t i = 0; i < count; i++) {
        const struct member *member = &all[items[i].id];
        vec_push(&part.sides[member->side], items[i].id);

        const struct keyed *next = &items[i + 1];
        if (i + 1 < count && next->key == items[i].key && all[next->id].group == member->group)
            continue;
        if (part.sides[PAIRED_AFTER].count && part.sides[PAIRED_BEFORE].count)
            pairer(all, &part);
        part.sides[PAIRED_AFTER].count = 0;
        part.sides[PAIRED_BEFORE].count = 0;
    }

    vec_free(&part.sides[PAIRED_AFTER]);
    vec_free(&part.sides[PAIRED_BEFORE]);
    free(items);
    drop_paired(namesakes);
}

/* Most groups are one function of each side, or one of a side alone. The rest wait. */
static void pair_plain_groups(struct namesakes *namesakes)
{
    struct member *all = namesakes->all;
    const size_t count = namesakes->members->all.count;
    struct match *groups = memory_alloc(count, sizeof *groups);
    for (member_id id = 0; id < count; id++) {
        groups[id] = (struct match){{NO_ID, NO_ID}};
        note_id(&groups[all[id].group].of[all[id].side], id);
    }

    VEC(struct keyed) waiting = {0};
    for (member_id id = 0; id < count; id++) {
        const struct match group = groups[all[id].group];
        if (match_is_unique(group))
            all[id].row = group.of[PAIRED_AFTER];
        else if (group.of[PAIRED_AFTER] != NO_ID && group.of[PAIRED_BEFORE] != NO_ID)
            vec_push(&waiting, (struct keyed){all[id].position, id});
    }
    free(groups);

    sort_keyed(waiting.at, waiting.count);
    for (size_t i = 0; i < waiting.count; i++)
        waiting.at[i].key = all[waiting.at[i].id].group;
    sort_keyed(waiting.at, waiting.count);

    for (size_t i = 0; i < waiting.count; i++)
        vec_push(&namesakes->waiting, waiting.at[i].id);
    vec_free(&waiting);
}

/* "<thunk in audit>" means the same in both runs, and "<namesake 2>" need not. */
static bool is_description(struct text location)
{
    return text_drop(&location, ">") && location.length &&
           !is_digit(location.at[location.length - 1]);
}

/* Symbols can differ where the names do not, as for two instances of a Rust generic. */
static void pair_by_symbol(struct namesakes *namesakes)
{
    struct members *members = namesakes->members;
    for (size_t i = 0; i < namesakes->waiting.count; i++) {
        const member_id id = namesakes->waiting.at[i];
        const struct function *function =
            function_at(members->functions, namesakes->all[id].function);

        text_id place = NO_TEXT;
        if (is_description(function->location))
            place = interner_add(&members->texts, function->location);
        namesakes->part[id] = map_pair(place, interner_add(&members->texts, function->symbol));
    }
    pair_parts(namesakes, pair_if_alone);
}

static void note_call(struct namesakes *namesakes, struct map *seen, struct call call)
{
    const uint32_t next = (uint32_t)namesakes->calls.count;
    if (call.caller != call.callee &&
        map_intern(seen, map_pair(call.callee, call.caller), next) == next)
        vec_push(&namesakes->calls, call);
}

static void list_calls(struct namesakes *namesakes, unsigned side, const bool *is_waiting)
{
    const struct profile *profile = namesakes->members->profiles[side];
    const member_id *member_of = namesakes->members->of_function[side];
    struct map seen = {0};

    const struct tree *tree = &profile->tree;
    for (node_id node = tree->first; node < tree->limit && progress_step(node, tree->limit);
         node++) {
        const member_id callee = member_of[tree->function[node]];
        if (!is_waiting[callee])
            continue;
        const node_id parent = tree_parent(tree, node);
        const member_id caller = parent == TREE_ROOT ? NO_ID : member_of[tree->function[parent]];
        note_call(namesakes, &seen, (struct call){callee, caller});
    }

    const struct graph *graph = profile->graph;
    for (arc_id arc = 0; graph && arc < graph->arc_count; arc++) {
        const struct call call = {member_of[graph->vertices[graph->arcs[arc].callee].function],
                                  member_of[graph->vertices[graph->arcs[arc].caller].function]};
        if (is_waiting[call.callee])
            note_call(namesakes, &seen, call);
    }
    map_free(&seen);
}

static void list_calls_to_waiting(struct namesakes *namesakes)
{
    bool *is_waiting = memory_zeroed(namesakes->members->all.count, sizeof *is_waiting);
    for (size_t i = 0; i < namesakes->waiting.count; i++)
        is_waiting[namesakes->waiting.at[i]] = true;

    for (unsigned side = 0; side < PAIRED_SIDES; side++)
        list_calls(namesakes, side, is_waiting);
    free(is_waiting);
}

/* The same on both sides for calls from one function to one group. A caller goes by its row, or
 * until it has one, by its group. */
static uint64_t call_key(const struct namesakes *namesakes, struct call call)
{
    const member_id group = namesakes->all[call.callee].group;
    if (call.caller == NO_ID)
        return map_pair(group, NO_ID);

    const struct member *caller = &namesakes->all[call.caller];
    if (caller->row != NO_ID)
        return map_pair(group, caller->row);
    return map_pair(group, (uint32_t)namesakes->members->all.count + caller->group);
}

/* A caller that calls just one of the namesakes on each side speaks for that pair. The pair stands
 * if no caller speaks for another. Returns whether any did. */
static bool pair_by_sole_callers(struct namesakes *namesakes)
{
    struct member *all = namesakes->all;
    struct matching callers = {0};
    for (size_t i = 0; i < namesakes->calls.count; i++) {
        const struct call call = namesakes->calls.at[i];
        if (all[call.callee].row == NO_ID)
            matching_note(&callers, call_key(namesakes, call), all[call.callee].side, call.callee);
    }

    member_id *partner = ids_unset(namesakes->members->all.count);
    for (size_t i = 0; i < callers.all.count; i++) {
        const struct match match = callers.all.at[i];
        if (!match_is_unique(match))
            continue;
        note_id(&partner[match.of[PAIRED_AFTER]], match.of[PAIRED_BEFORE]);
        note_id(&partner[match.of[PAIRED_BEFORE]], match.of[PAIRED_AFTER]);
    }

    const size_t waiting = namesakes->waiting.count;
    for (size_t i = 0; i < waiting; i++) {
        const member_id id = namesakes->waiting.at[i];
        if (all[id].side == PAIRED_AFTER && partner[id] < SEVERAL_IDS && partner[partner[id]] == id)
            pair(all, id, partner[id]);
    }

    free(partner);
    matching_free(&callers);
    drop_paired(namesakes);
    return namesakes->waiting.count < waiting;
}

/* By file, the position of the last paired function before the first that has moved; to be freed.
 */
static uint64_t *find_unedited_parts(const struct members *members)
{
    const size_t files = members->texts.texts.count;
    uint64_t *first_moved = memory_alloc(files, sizeof *first_moved);
    uint64_t *unedited_until = memory_zeroed(files, sizeof *unedited_until);
    memset(first_moved, 0xff, files * sizeof *first_moved);

    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < members->all.count; i++) {
            const struct member *member = &members->all.at[i];
            if (member->side != PAIRED_BEFORE || member->row == NO_ID || !member->has_line)
                continue;
            const text_id file = member->key[KEY_FILE];
            if (member->position != members->all.at[member->row].position)
                first_moved[file] = MIN(first_moved[file], member->position);
            else if (pass == 1 && member->position < first_moved[file])
                unedited_until[file] = MAX(unedited_until[file], member->position);
        }
    }

    free(first_moved);
    return unedited_until;
}

/* Two sampled runs catch different small functions, which would shift a pairing by order. Above a
 * function that has not moved, the position itself says which namesake is which. */
static void pair_by_position(struct namesakes *namesakes)
{
    uint64_t *unedited_until = find_unedited_parts(namesakes->members);
    for (size_t i = 0; i < namesakes->waiting.count; i++) {
        const member_id id = namesakes->waiting.at[i];
        const struct member *member = &namesakes->all[id];

        /* No position is as small as a side's number, so those keys never meet. */
        const bool stayed =
            member->has_line && member->position < unedited_until[member->key[KEY_FILE]];
        namesakes->part[id] = stayed ? member->position : member->side;
    }

    free(unedited_until);
    pair_parts(namesakes, pair_if_alone);
}

static void pair_by_equal_callers(struct namesakes *namesakes)
{
    /* A sum of hashes stands for the set, in which two namesakes that call count twice. */
    for (size_t i = 0; i < namesakes->calls.count; i++) {
        const struct call call = namesakes->calls.at[i];
        uint64_t hash = call_key(namesakes, call) * 0x9e3779b97f4a7c15U;
        hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
        namesakes->part[call.callee] += hash ^ hash >> 32;
    }
    pair_parts(namesakes, pair_in_order);
}

static member_id find_set(member_id *parent, member_id id)
{
    while (parent[id] != NO_ID) {
        if (parent[parent[id]] != NO_ID)
            parent[id] = parent[parent[id]];
        id = parent[id];
    }
    return id;
}

/* Namesakes with a caller in common go into one part, by union-find. */
static void pair_by_common_callers(struct namesakes *namesakes)
{
    member_id *parent = ids_unset(namesakes->members->all.count);
    struct map first_callee = {0};
    for (size_t i = 0; i < namesakes->calls.count; i++) {
        const struct call call = namesakes->calls.at[i];
        if (namesakes->all[call.callee].row != NO_ID)
            continue;
        const member_id first = map_intern(&first_callee, call_key(namesakes, call), call.callee);
        const member_id one = find_set(parent, first), other = find_set(parent, call.callee);
        if (one != other)
            parent[other] = one;
    }

    for (size_t i = 0; i < namesakes->waiting.count; i++)
        namesakes->part[namesakes->waiting.at[i]] = find_set(parent, namesakes->waiting.at[i]);
    map_free(&first_callee);
    free(parent);
    pair_parts(namesakes, pair_in_order_or_share);
}

static void pair_waiting(struct namesakes *namesakes)
{
    /* A new pair tells more about the functions that it calls, one level in each round. */
    enum { MOST_ROUNDS = 8 };

    pair_by_symbol(namesakes);
    pair_parts(namesakes, share_with_bare_name);

    list_calls_to_waiting(namesakes);
    for (int round = 0; round < MOST_ROUNDS; round++)
        if (!pair_by_sole_callers(namesakes))
            break;

    pair_by_position(namesakes);
    pair_by_equal_callers(namesakes);
    pair_by_common_callers(namesakes);
    pair_parts(namesakes, pair_in_order_or_share);
}

void members_pair_groups(struct members *members)
{
    struct namesakes namesakes = {.members = members, .all = members->all.at};
    pair_plain_groups(&namesakes);
    if (namesakes.waiting.count == 0)
        return;

    namesakes.part = memory_zeroed(members->all.count, sizeof *namesakes.part);
    pair_waiting(&namesakes);

    free(namesakes.part);
    vec_free(&namesakes.waiting);
    vec_free(&namesakes.calls);
}

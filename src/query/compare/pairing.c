#include "query/compare/pairing.h"

#include "base/progress.h"
#include "names/origin.h"
#include "query/compare/members.h"

/* The line and the column, which are the first two numbers after the file. */
static uint64_t position_in_file(struct text location, struct span span)
{
    struct text rest = text_after(location, span.file.length);
    uint64_t numbers[2] = {0, 0};
    for (size_t i = 0; i < LENGTH(numbers); i++) {
        while (rest.length && !is_digit(*rest.at))
            rest = text_after(rest, 1);
        text_take_unsigned(&rest, &numbers[i]);
    }
    return map_pair(span.first_line, (uint32_t)numbers[1]);
}

static text_id name_key(struct members *members, function_id id)
{
    const struct text name = function_name(members->functions, id);
    struct buffer bare = {0};
    if (!name_without_closure_numbers(&bare, name)) {
        bare.count = 0;
        buffer_add(&bare, name);
    }

    /* Folding the inlined functions of a comparison must leave each side its called ones. */
    if (function_at(members->functions, id)->flags & FUNCTION_INLINED)
        buffer_add_string(&bare, " (inlined)");

    const text_id key = interner_add(&members->texts, buffer_text(&bare));
    vec_free(&bare);
    return key;
}

static member_id add_member(struct members *members, unsigned side, function_id id)
{
    const struct function *function = function_at(members->functions, id);
    const struct span span = span_of(function->location);

    struct member member = {.function = id, .side = side, .row = NO_ID};
    member.key[KEY_NAME] = name_key(members, id);
    member.key[KEY_MODULE] = interner_add(&members->texts, function->module);
    member.key[KEY_FILE] = interner_add(&members->texts, span.file);
    member.has_line = span.first_line > 0;
    member.position =
        member.has_line ? position_in_file(function->location, span) : function->start;
    return (member_id)vec_push(&members->all, member);
}

static void add_side(struct members *members, unsigned side, const struct renaming *origins)
{
    member_id *of_origin = ids_unset(functions_count(members->functions));
    members->of_function[side] = ids_unset(origins->count);

    for (function_id id = 0; id < origins->count; id++) {
        progress_step(id, origins->count);
        const function_id origin = origins->to[id];
        if (origin == NO_ID)
            continue;
        if (of_origin[origin] == NO_ID)
            of_origin[origin] = add_member(members, side, origin);
        members->of_function[side][id] = of_origin[origin];
    }
    free(of_origin);
}

/* Members that agree in all the keys but those ignored. */
struct group {
    member_id first;
    bool has_side[PAIRED_SIDES];
    unsigned known_keys[PAIRED_SIDES]; /* one bit for each key that a member of that side has */
};

static uint64_t group_key(const struct member *member, unsigned ignored_keys, struct map *places)
{
    const text_id module = ignored_keys >> KEY_MODULE & 1 ? NO_TEXT : member->key[KEY_MODULE];
    const text_id file = ignored_keys >> KEY_FILE & 1 ? NO_TEXT : member->key[KEY_FILE];
    const uint32_t place = map_intern(places, map_pair(module, file), (uint32_t)places->count);
    return map_pair(member->key[KEY_NAME], place);
}

/* A key may be ignored only where one side does not have it. Two that differ never pair. */
static bool can_pair(const struct group *group, unsigned ignored_keys)
{
    const unsigned known_to_both =
        group->known_keys[PAIRED_AFTER] & group->known_keys[PAIRED_BEFORE];
    return group->has_side[PAIRED_AFTER] && group->has_side[PAIRED_BEFORE] &&
           !(known_to_both & ignored_keys);
}

/* Groups those of `ungrouped` that can pair, and leaves the others in it. */
static void form_groups(struct members *members, id_vec *ungrouped, unsigned ignored_keys)
{
    VEC(struct group) groups = {0};
    struct map index = {0}, places = {0};
    uint32_t *group_of = memory_alloc(ungrouped->count, sizeof *group_of);

    for (size_t i = 0; i < ungrouped->count; i++) {
        progress_step(i, ungrouped->count);
        const struct member *member = &members->all.at[ungrouped->at[i]];
        group_of[i] =
            map_intern(&index, group_key(member, ignored_keys, &places), (uint32_t)groups.count);
        if (group_of[i] >= groups.count)
            vec_push(&groups, (struct group){.first = ungrouped->at[i]});

        struct group *group = &groups.at[group_of[i]];
        group->has_side[member->side] = true;
        for (unsigned key = 0; key < KEY_COUNT; key++)
            group->known_keys[member->side] |= (unsigned)(member->key[key] != NO_TEXT) << key;
    }

    size_t left = 0;
    for (size_t i = 0; i < ungrouped->count; i++) {
        const struct group *group = &groups.at[group_of[i]];
        if (can_pair(group, ignored_keys))
            members->all.at[ungrouped->at[i]].group = group->first;
        else
            ungrouped->at[left++] = ungrouped->at[i];
    }
    ungrouped->count = left;

    free(group_of);
    map_free(&index);
    map_free(&places);
    vec_free(&groups);
}

/* A build without debug information has no files, and folded stacks have no modules either. */
static void group_members(struct members *members)
{
    static const unsigned ignored_keys[] = {0, 1 << KEY_FILE, 1 << KEY_MODULE,
                                            1 << KEY_FILE | 1 << KEY_MODULE};

    id_vec ungrouped = {0};
    for (member_id id = 0; id < members->all.count; id++) {
        members->all.at[id].group = id;
        vec_push(&ungrouped, id);
    }

    for (size_t i = 0; i < LENGTH(ignored_keys); i++)
        form_groups(members, &ungrouped, ignored_keys[i]);
    vec_free(&ungrouped);
}

/* A function that only the baseline has goes along with its file and its module if they moved, and
 * stays apart from a namesake that has taken its place. */
static function_id add_gone(const struct members *members, const struct member *member,
                            const struct map *rows_of_after)
{
    struct function gone = *function_at(members->functions, member->function);
    struct buffer location = {0};
    buffer_add(&location, members->texts.texts.at[member->key[KEY_FILE]]);
    buffer_add(&location, text_after(gone.location, function_file(&gone).length));
    gone.location = buffer_text(&location);
    gone.module = members->texts.texts.at[member->key[KEY_MODULE]];

    function_id id = functions_add(members->functions, &gone);
    if (map_get(rows_of_after, id) != NO_ID) {
        gone.is_gone = true;
        id = functions_add(members->functions, &gone);
    }
    vec_free(&location);
    return id;
}

/* By member, the function that its row shows; to be freed. That is the new side's if there is one,
 * as its location is where the code is now. */
static function_id *name_rows(const struct members *members)
{
    const size_t count = members->all.count;
    uint32_t(*sizes)[PAIRED_SIDES] = memory_zeroed(count, sizeof *sizes);
    for (member_id id = 0; id < count; id++)
        if (members->all.at[id].row != NO_ID)
            sizes[members->all.at[id].row][members->all.at[id].side]++;

    function_id *shown = memory_alloc(count, sizeof *shown);
    struct map rows_of_after = {0};
    for (member_id id = 0; id < count; id++) {
        const struct member *member = &members->all.at[id];
        const uint32_t size = MAX(sizes[id][PAIRED_AFTER], sizes[id][PAIRED_BEFORE]);

        if (member->row < id) {
            shown[id] = shown[member->row];
        } else if (member->side == PAIRED_BEFORE) {
            shown[id] = add_gone(members, member, &rows_of_after);
        } else if (size > 1) {
            struct function shared = *function_at(members->functions, member->function);
            shared.shared_by = size & MOST_SHARED_BY;
            shown[id] = functions_add(members->functions, &shared);
        } else {
            shown[id] = member->function;
        }

        if (member->side == PAIRED_AFTER)
            map_set(&rows_of_after, member->function, id);
    }

    map_free(&rows_of_after);
    free(sizes);
    return shown;
}

void pairing_find(const struct profile *const profiles[PAIRED_SIDES],
                  struct renaming rows[PAIRED_SIDES])
{
    struct members members = {.functions = profiles[0]->functions, .profiles = profiles};
    for (unsigned side = 0; side < PAIRED_SIDES; side++)
        rows[side] = renaming_to_origins(profiles[side]);

    /* Bare names are paired already, by being interned. */
    if (!functions_may_share_names(members.functions))
        return;

    interner_add(&members.texts, TEXT(""));
    for (unsigned side = 0; side < PAIRED_SIDES; side++)
        add_side(&members, side, &rows[side]);
    members_follow_moves(&members);
    group_members(&members);
    members_pair_groups(&members);

    function_id *shown = name_rows(&members);
    for (unsigned side = 0; side < PAIRED_SIDES; side++) {
        for (function_id id = 0; id < rows[side].count; id++)
            if (rows[side].to[id] != NO_ID)
                rows[side].to[id] = shown[members.of_function[side][id]];
        free(members.of_function[side]);
    }

    free(shown);
    vec_free(&members.all);
    interner_free(&members.texts);
}

bool pairing_apply(const struct renaming *rows, struct profile **sum, struct run_set **runs,
                   struct error *error)
{
    if (!renaming_changes_anything(rows))
        return true;

    struct profile *renamed = renaming_apply(rows, *sum, error);
    profile_release(*sum);
    *sum = renamed;
    if (!*runs)
        return !error->message;

    struct run_set *renamed_runs = run_set_create((*runs)->count);
    for (size_t i = 0; i < renamed_runs->count && !error->message; i++)
        renamed_runs->at[i] = renaming_apply(rows, (*runs)->at[i], error);
    run_set_release(*runs);
    *runs = renamed_runs;
    return !error->message;
}

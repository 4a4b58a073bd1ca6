/* A program that is rebuilt in another folder, or under another name, is still the same program.
 * A place here is a file or a module, and only one that the other side lacks can have moved. */
#include "base/sort.h"
#include "query/compare/members.h"

enum { ON_BOTH_SIDES = (1 << PAIRED_SIDES) - 1 };

struct places {
    struct members *members;
    enum member_key key;
    size_t count;      /* of the texts, by which the arrays go */
    uint8_t *sides;    /* one bit for each side that has it */
    uint32_t *size;    /* how many members are in it */
    text_id *moved_to; /* for the baseline's */
};

static struct places places_of(struct members *members, enum member_key key)
{
    const size_t count = members->texts.texts.count;
    struct places places = {.members = members,
                            .key = key,
                            .count = count,
                            .sides = memory_zeroed(count, sizeof(uint8_t)),
                            .size = memory_zeroed(count, sizeof(uint32_t)),
                            .moved_to = ids_unset(count)};

    for (size_t i = 0; i < members->all.count; i++) {
        const struct member *member = &members->all.at[i];
        places.sides[member->key[key]] |= (uint8_t)(1 << member->side);
        places.size[member->key[key]]++;
    }
    places.sides[NO_TEXT] = 0;
    return places;
}

static struct text name_of(const struct places *places, text_id place)
{
    return places->members->texts.texts.at[place];
}

static bool is_on_one_side(const struct places *places, text_id place)
{
    return places->sides[place] != 0 && places->sides[place] != ON_BOTH_SIDES;
}

static unsigned side_of(const struct places *places, text_id place)
{
    return places->sides[place] == 1 << PAIRED_AFTER ? PAIRED_AFTER : PAIRED_BEFORE;
}

static void note_move(struct places *places, struct match match)
{
    places->moved_to[match.of[PAIRED_BEFORE]] = match.of[PAIRED_AFTER];
    for (unsigned side = 0; side < PAIRED_SIDES; side++)
        places->sides[match.of[side]] = ON_BOTH_SIDES;
}

static void finish(struct places *places)
{
    for (size_t i = 0; i < places->members->all.count; i++) {
        text_id *place = &places->members->all.at[i].key[places->key];
        if (places->moved_to[*place] != NO_ID)
            *place = places->moved_to[*place];
    }

    free(places->sides);
    free(places->size);
    free(places->moved_to);
}

/* The last `count` parts of a path. */
static struct text path_ending(struct text path, unsigned count)
{
    size_t start = path.length;
    for (; start > 0; start--) {
        const bool starts_part = path.at[start - 1] == '/' || path.at[start - 1] == '\\';
        count -= starts_part;
        if (count == 0)
            break;
    }
    return text_after(path, start);
}

static struct text folder_of(struct text path)
{
    return text_between(path.at, path_ending(path, 1).at);
}

/* The files of one side whose folder the other side lacks too. If it has the folder, then
 * old/util.c has gone and new/util.c is another file. */
static id_vec files_in_moved_folders(const struct places *files)
{
    struct interner folders[PAIRED_SIDES] = {0};
    for (text_id file = 0; file < files->count; file++)
        for (unsigned side = 0; side < PAIRED_SIDES; side++)
            if (files->sides[file] >> side & 1)
                interner_add(&folders[side], folder_of(name_of(files, file)));

    id_vec found = {0};
    for (text_id file = 0; file < files->count; file++) {
        if (!is_on_one_side(files, file))
            continue;
        const struct text folder = folder_of(name_of(files, file));
        if (folder.length == 0 || interner_find(&folders[!side_of(files, file)], folder) == NO_ID)
            vec_push(&found, file);
    }

    for (unsigned side = 0; side < PAIRED_SIDES; side++)
        interner_free(&folders[side]);
    return found;
}

/* Pairs files by their names, and where those repeat, by as many folders as it takes. */
static void pair_by_endings(struct places *files)
{
    enum { MOST_PARTS = 12 };
    id_vec candidates = files_in_moved_folders(files);

    for (unsigned parts = 1; parts <= MOST_PARTS; parts++) {
        struct interner endings = {0};
        struct matching matching = {0};
        for (size_t i = 0; i < candidates.count; i++) {
            const text_id file = candidates.at[i];
            if (!is_on_one_side(files, file))
                continue;
            const struct text ending = path_ending(name_of(files, file), parts);
            matching_note(&matching, interner_add(&endings, ending), side_of(files, file), file);
        }

        for (size_t i = 0; i < matching.all.count; i++)
            if (match_is_unique(matching.all.at[i]))
                note_move(files, matching.all.at[i]);
        matching_free(&matching);
        interner_free(&endings);
    }
    vec_free(&candidates);
}

/* Two places, one of each side, and how many names occur in just these two. */
struct overlap {
    struct match places;
    uint32_t names;
};

typedef VEC(struct overlap) overlap_vec;

static overlap_vec find_overlaps(const struct places *places)
{
    struct matching names = {0};
    for (size_t i = 0; i < places->members->all.count; i++) {
        const struct member *member = &places->members->all.at[i];
        const text_id place = member->key[places->key];
        const text_id file = places->key == KEY_MODULE ? member->key[KEY_FILE] : NO_TEXT;
        if (is_on_one_side(places, place))
            matching_note(&names, map_pair(member->key[KEY_NAME], file), member->side, place);
    }

    overlap_vec overlaps = {0};
    struct map index = {0};
    for (size_t i = 0; i < names.all.count; i++) {
        const struct match match = names.all.at[i];
        if (!match_is_unique(match))
            continue;
        const uint32_t at =
            map_intern(&index, map_pair(match.of[0], match.of[1]), (uint32_t)overlaps.count);
        if (at >= overlaps.count)
            vec_push(&overlaps, (struct overlap){match, 0});
        overlaps.at[at].names++;
    }

    map_free(&index);
    matching_free(&names);
    return overlaps;
}

/* Two files or libraries may well each have an init. An executable can be all one function, and a
 * sampled profile has only some of those that ran, so less is asked of it. */
static bool shows_move(const struct places *places, const struct overlap *overlap)
{
    const text_id after = overlap->places.of[PAIRED_AFTER];
    const text_id before = overlap->places.of[PAIRED_BEFORE];
    const uint32_t smaller = MIN(places->size[after], places->size[before]);

    if (places->key == KEY_FILE || text_find(name_of(places, after), ".so"))
        return overlap->names >= 2 && overlap->names > smaller / 2;
    return overlap->names >= smaller / 4;
}

/* Pairs the places that have more names in common with each other than with any third. */
static void pair_by_contents(struct places *places)
{
    overlap_vec overlaps = find_overlaps(places);
    struct keyed *order = memory_alloc(overlaps.count, sizeof *order);
    for (uint32_t i = 0; i < overlaps.count; i++)
        order[i] = (struct keyed){key_descending(overlaps.at[i].names), i};
    sort_keyed(order, overlaps.count);

    for (size_t i = 0; i < overlaps.count; i++) {
        const struct overlap *overlap = &overlaps.at[order[i].id];
        if (is_on_one_side(places, overlap->places.of[PAIRED_AFTER]) &&
            is_on_one_side(places, overlap->places.of[PAIRED_BEFORE]) &&
            shows_move(places, overlap))
            note_move(places, overlap->places);
    }

    free(order);
    vec_free(&overlaps);
}

void members_follow_moves(struct members *members)
{
    struct places files = places_of(members, KEY_FILE);
    pair_by_endings(&files);
    pair_by_contents(&files);
    finish(&files);

    struct places modules = places_of(members, KEY_MODULE);
    pair_by_contents(&modules);
    finish(&modules);
}

/* What the steps of a pairing share. */
#ifndef QUERY_COMPARE_MEMBERS_H
#define QUERY_COMPARE_MEMBERS_H

#include "query/compare/pairing.h"

typedef uint32_t member_id;

/* A string in members.texts. The empty one stands for what the profile does not say. */
typedef uint32_t text_id;
enum { NO_TEXT };

enum member_key { KEY_NAME, KEY_MODULE, KEY_FILE, KEY_COUNT };

/* One side's function, after generated names have gone to their origins. */
struct member {
    function_id function;
    unsigned side;
    text_id key[KEY_COUNT];
    bool has_line;
    uint64_t position; /* line and column, or else the address; 0 if neither is known */
    member_id group;   /* the first member with the same keys */
    member_id row;     /* the first member of its row; NO_ID while it has no partner */
};

struct members {
    struct functions *functions;
    const struct profile *const *profiles;
    VEC(struct member) all;               /* the new side's come first */
    member_id *of_function[PAIRED_SIDES]; /* by the profile's own function */
    struct interner texts;
};

/* For finding what is alone under its key on both sides. A zeroed one is empty. */
struct matching {
    struct map index;
    VEC(struct match { uint32_t of[PAIRED_SIDES]; }) all; /* an id, NO_ID or SEVERAL_IDS */
};

#define SEVERAL_IDS (NO_ID - 1)

/* Takes in one more id, where there may be none, the same or another already. */
static inline void note_id(uint32_t *noted, uint32_t id)
{
    *noted = *noted == NO_ID || *noted == id ? id : SEVERAL_IDS;
}

static inline void matching_note(struct matching *matching, uint64_t key, unsigned side,
                                 uint32_t id)
{
    const uint32_t index = map_intern(&matching->index, key, (uint32_t)matching->all.count);
    if (index == matching->all.count)
        vec_push(&matching->all, (struct match){{NO_ID, NO_ID}});
    note_id(&matching->all.at[index].of[side], id);
}

static inline bool match_is_unique(struct match match)
{
    return match.of[PAIRED_AFTER] < SEVERAL_IDS && match.of[PAIRED_BEFORE] < SEVERAL_IDS;
}

static inline void matching_free(struct matching *matching)
{
    map_free(&matching->index);
    vec_free(&matching->all);
}

/* moves.c: where a file or a module has only changed its name, the baseline's keys get the new. */
void members_follow_moves(struct members *members);

/* namesakes.c: gives a row to every member whose group has a partner for it. */
void members_pair_groups(struct members *members);

#endif

/* Looking names up while chunks are scanned, though only the reader may give them ids. Each thread
 * numbers the names that it meets, and the reader remembers the id of each number.
 *
 *     a chunk's names     main  lex  main  emit
 *     their numbers       0     7    0     9         the scan's work
 *     ids, by number      [0] = 3   [7] = 12   [9] = NO_ID, until the reader has looked "emit" up
 *
 * So the reader seldom touches the text, which lies in another core's cache. On two cores that
 * saves a tenth of the time for 142 MB of folded stacks, and for 457 MB of perf's text. */
#ifndef FORMATS_INPUT_CHUNK_NAMES_H
#define FORMATS_INPUT_CHUNK_NAMES_H

#include "model/functions.h"

/* Part of a thread's scratch. It numbers only so many names, and none in a small input. */
struct name_numbering {
    struct interner names;
    size_t bytes, chunks;
    uint32_t *ids; /* what it points to is the reader's */
};

/* Part of a chunk's result. */
struct chunk_names {
    VEC(struct hashed_text) texts;
    id_vec numbers; /* of the first texts; NO_ID for one that has none */
    uint32_t *ids;
};

/* For the scan: it clears the names, adds each, which returns its place, and numbers them. */

static inline void chunk_names_clear(struct chunk_names *names)
{
    names->texts.count = names->numbers.count = 0;
}

static inline uint32_t chunk_names_add(struct chunk_names *names, struct text name)
{
    const uint32_t hash = interner_hash(name);
    return (uint32_t)vec_push(&names->texts,
                              (struct hashed_text){name.at, (uint32_t)name.length, hash});
}

void chunk_names_number(struct chunk_names *names, struct name_numbering *numbering);

/* For the reader: where to keep a name's id, which is NO_ID until it has. NULL if there is nowhere.
 * The pointer holds until the chunks are closed. */
static inline uint32_t *chunk_names_memo(const struct chunk_names *names, size_t place)
{
    if (place >= names->numbers.count || names->numbers.at[place] == NO_ID)
        return NULL;
    return &names->ids[names->numbers.at[place]];
}

/* For the reader: the function that has only the name at `place`. */
static inline function_id chunk_names_function(struct functions *functions,
                                               const struct chunk_names *names, size_t place)
{
    function_id *memo = chunk_names_memo(names, place);
    if (memo && *memo != NO_ID)
        return *memo;

    const function_id function =
        functions_add_first(functions, names->texts.at + place, names->texts.count - place);
    if (memo)
        *memo = function;
    return function;
}

void chunk_names_free(struct chunk_names *names);
/* The `free_scratch` of a scanner whose scratch is a name_numbering. */
void name_numbering_free(void *scratch);

#endif

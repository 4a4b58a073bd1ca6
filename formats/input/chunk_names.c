#include "formats/input/chunk_names.h"

enum {
    CHUNKS_WITHOUT_NUMBERS = 4, /* in a small input few names come twice */
    MOST_NAMES = 1 << 17,
    MOST_BYTES = 8 << 20
};

static uint32_t number_of(struct name_numbering *numbering, struct hashed_text name)
{
    struct interner *names = &numbering->names;
    const struct text text = hashed_text(name);
    const size_t count = names->texts.count;
    if (count == MOST_NAMES || numbering->bytes + text.length > MOST_BYTES)
        return interner_find_hashed(names, text, name.hash);

    const uint32_t number = interner_add_hashed(names, text, name.hash);
    if (number == count)
        numbering->bytes += text.length;
    return number;
}

void chunk_names_number(struct chunk_names *names, struct name_numbering *numbering)
{
    if (++numbering->chunks <= CHUNKS_WITHOUT_NUMBERS)
        return;
    if (!numbering->ids)
        numbering->ids = ids_unset(MOST_NAMES);

    const size_t count = names->texts.count;
    vec_reserve(&names->numbers, count);
    names->numbers.count = count;
    names->ids = numbering->ids;
    for (size_t i = 0; i < count; i++) {
        interner_fetch_ahead(&numbering->names, names->texts.at + i, count - i);
        names->numbers.at[i] = number_of(numbering, names->texts.at[i]);
    }
}

void chunk_names_free(struct chunk_names *names)
{
    vec_free(&names->texts);
    vec_free(&names->numbers);
}

void name_numbering_free(void *scratch)
{
    struct name_numbering *numbering = scratch;
    interner_free(&numbering->names);
    free(numbering->ids);
}

/* A report is mostly padding and padded numbers. */
#ifndef FORMATS_GHC_REPORT_TEXT_SCAN_H
#define FORMATS_GHC_REPORT_TEXT_SCAN_H

#include "formats/input/input.h"

/* Reads spaces and then digits from the `width` bytes before `end`, which is at most a word. A
 * whole word before `end` must be readable. */
static inline bool read_padded_count(const char *end, unsigned width, int64_t *count)
{
    uint64_t word = word_at(end - WORD_BYTES);
    const uint64_t not_spaces = (word ^ EACH_BYTE(' ')) & UINT64_MAX << 8 * (WORD_BYTES - width);
    if (!not_spaces)
        return false;
    word = (word ^ EACH_BYTE('0')) & UINT64_MAX << (__builtin_ctzll(not_spaces) & ~7);
    if (non_digits_in(word))
        return false;
    *count = (int64_t)number_in(word);
    return true;
}

static inline void drop_spaces(struct text *text)
{
    while (text->length && text->at[text->length - 1] == ' ')
        text->length--;
}

#endif

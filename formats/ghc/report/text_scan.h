/* A report is mostly padding and padded numbers. */
#ifndef FORMATS_GHC_REPORT_TEXT_SCAN_H
#define FORMATS_GHC_REPORT_TEXT_SCAN_H

#include "formats/input/input.h"

enum { WORD_BYTES = 8 };

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* The first byte is the lowest. */
static inline uint64_t word_at(const char *at)
{
    uint64_t word;
    memcpy(&word, at, WORD_BYTES);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/* Reads spaces and then digits from the `width` bytes before `end`, which is at most a word. A
 * whole word before `end` must be readable. Taking the bytes all at once loads a 200 MB report in
 * 167 ms, against 177 ms with text_to_integer(). */
static inline bool read_padded_count(const char *end, unsigned width, int64_t *count)
{
    const uint64_t word = word_at(end - WORD_BYTES);
    const uint64_t field = UINT64_MAX << 8 * (WORD_BYTES - width);
    const uint64_t not_spaces = (word ^ EACH_BYTE(' ')) & field;
    if (!not_spaces)
        return false;

    /* Each byte becomes the value of its digit, and the padding 0. */
    const int padding_bits = __builtin_ctzll(not_spaces) & ~7;
    uint64_t digits = (word ^ EACH_BYTE('0')) & UINT64_MAX << padding_bits;
    const uint64_t above_nine = (digits | (digits + EACH_BYTE(6))) & EACH_BYTE(0xf0);
    if (above_nine)
        return false;

    /* Neighbouring digits merge into pairs, then fours, then all eight. */
    digits = (digits * 10 + (digits >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    digits = (digits * 100 + (digits >> 16)) & UINT64_C(0x0000ffff0000ffff);
    *count = (int64_t)((digits * 10000 + (digits >> 32)) & UINT32_MAX);
    return true;
}

static inline void drop_spaces(struct text *text)
{
    while (text->length && text->at[text->length - 1] == ' ')
        text->length--;
}

#endif

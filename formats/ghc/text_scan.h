/* A report is mostly padding and padded numbers. These read them many bytes at a time. */
#ifndef FORMATS_GHC_TEXT_SCAN_H
#define FORMATS_GHC_TEXT_SCAN_H

#include "formats/input.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { BLOCK_BYTES = 16, WORD_BYTES = 8 };

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* One bit for each byte of a block, the first lowest. */
static inline uint64_t spaces_in_block(const char *at)
{
#ifdef __SSE2__
    const __m128i block = _mm_loadu_si128((const void *)at);
    return (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(block, _mm_set1_epi8(' ')));
#else
    uint64_t bits = 0;
    for (unsigned i = 0; i < BLOCK_BYTES; i++)
        bits |= (uint64_t)(at[i] == ' ') << i;
    return bits;
#endif
}

/* INPUT_PADDING bytes after `end` must be readable. */
static inline const char *skip_run(const char *at, const char *end, bool of_spaces)
{
    for (; at < end; at += INPUT_PADDING) {
        const uint64_t spaces = spaces_in_block(at) | spaces_in_block(at + 16) << 16 |
                                spaces_in_block(at + 32) << 32 | spaces_in_block(at + 48) << 48;
        const uint64_t stops = of_spaces ? ~spaces : spaces;
        if (stops)
            return MIN(at + __builtin_ctzll(stops), end);
    }
    return end;
}

static inline const char *skip_spaces(const char *at, const char *end)
{
    return skip_run(at, end, true);
}

static inline const char *skip_word(const char *at, const char *end)
{
    return skip_run(at, end, false);
}

/* Reads spaces and then digits from the `width` bytes before `end`, which is at most a word. A
 * whole word before `end` must be readable. */
static inline bool read_padded_count(const char *end, unsigned width, int64_t *count)
{
    uint64_t word;
    memcpy(&word, end - WORD_BYTES, WORD_BYTES);
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
        word = __builtin_bswap64(word);
    const uint64_t not_spaces = (word ^ EACH_BYTE(' ')) & UINT64_MAX << 8 * (WORD_BYTES - width);
    if (!not_spaces)
        return false;
    word = (word ^ EACH_BYTE('0')) & UINT64_MAX << (__builtin_ctzll(not_spaces) & ~7);
    if ((word | (word + EACH_BYTE(6))) & EACH_BYTE(0xf0))
        return false;
    /* Neighbouring digits merge into pairs, then fours, then all eight. */
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000ffff0000ffff);
    *count = (int64_t)((word * 10000 + (word >> 32)) & UINT32_MAX);
    return true;
}

static inline void drop_spaces(struct text *text)
{
    while (text->length && text->at[text->length - 1] == ' ')
        text->length--;
}

#endif

/* Reading text many bytes at a time. These look past the end of what they are given, so it must
 * lie in the input's window, which is padded. */
#ifndef FORMATS_SCAN_WIDE_SCAN_H
#define FORMATS_SCAN_WIDE_SCAN_H

#include "base/memory.h"
#include "base/text.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { WORD_BYTES = 8, BLOCK_BYTES = 16, STRIDE_BYTES = 64 };

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* One bit for each byte of a block that is `byte`, the first lowest. */
static inline uint64_t find_in_block(const char *at, char byte)
{
#ifdef __SSE2__
    const __m128i block = _mm_loadu_si128((const void *)at);
    return (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(block, _mm_set1_epi8(byte)));
#else
    uint64_t bits = 0;
    for (unsigned i = 0; i < BLOCK_BYTES; i++)
        bits |= (uint64_t)(at[i] == byte) << i;
    return bits;
#endif
}

static inline uint64_t find_in_stride(const char *at, char byte)
{
    return find_in_block(at, byte) | find_in_block(at + 16, byte) << 16 |
           find_in_block(at + 32, byte) << 32 | find_in_block(at + 48, byte) << 48;
}

/* As memchr(), with no call for what is near. */
static inline const char *find_byte(const char *at, const char *end, char byte)
{
#ifdef __SSE2__
    const uint64_t found = find_in_stride(at, byte);
    if (found)
        return at + __builtin_ctzll(found) < end ? at + __builtin_ctzll(found) : NULL;
#endif
    return memchr(at, byte, (size_t)(end - at));
}

static inline const char *skip_run(const char *at, const char *end, bool of_spaces)
{
    for (; at < end; at += STRIDE_BYTES) {
        const uint64_t spaces = find_in_stride(at, ' '), stops = of_spaces ? ~spaces : spaces;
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

/* The first byte is the lowest. */
static inline uint64_t word_at(const char *at)
{
    uint64_t word;
    memcpy(&word, at, WORD_BYTES);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/* These two take a word less EACH_BYTE('0'). The lowest bit set is in its first byte above 9. */
static inline uint64_t non_digits_in(uint64_t word)
{
    return (word | (word + EACH_BYTE(6))) & EACH_BYTE(0xf0);
}

/* Neighbouring digits merge into pairs, then fours, then all eight. */
static inline uint64_t number_in(uint64_t word)
{
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000ffff0000ffff);
    return (word * 10000 + (word >> 32)) & UINT32_MAX;
}

/* As text_take_unsigned(), with no branch on the number of digits up to seven. */
static inline bool take_digits(struct text *text, uint64_t *value)
{
    const uint64_t word = word_at(text->at) ^ EACH_BYTE('0'), stops = non_digits_in(word);
    const size_t length = stops ? (size_t)__builtin_ctzll(stops) / 8 : 0;
    if (length - 1 >= text->length)
        return text_take_unsigned(text, value);
    *value = number_in(word << 8 * (WORD_BYTES - length));
    *text = text_after(*text, length);
    return true;
}

#endif

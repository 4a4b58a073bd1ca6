/* The fast path, for nearly every row of a large report: all its figures are 0.0, and its counts
 * are short and in their columns.
 *
 *      entries  %time %alloc   %time %alloc  ticks     bytes
 *           12    0.0    0.0     0.0    0.0      1       576
 *     |______|                              |_____|  |______| */
#ifndef FORMATS_GHC_REPORT_TEXT_USUAL_H
#define FORMATS_GHC_REPORT_TEXT_USUAL_H

#include "formats/ghc/report/text_columns.h"
#include "formats/ghc/report/text_scan.h"

#define ZERO_FIGURES "    0.0    0.0     0.0    0.0"

enum {
    TICKS_WIDTH = 7, /* with the space before it */
    BYTES_WIDTH = 10,
    WORD_BYTES = 8
};

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* The first byte is the lowest. */
static inline uint64_t word_at(const char *at)
{
    uint64_t word;
    memcpy(&word, at, WORD_BYTES);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/* Reads spaces and then digits from the `width` bytes before `end`, which is at most a word. A
 * whole word before `end` must be readable. Taking the bytes all at once saves 6% of the load of a
 * 200 MB report, against text_to_integer(). */
static inline bool read_padded_count(const char *end, unsigned width, uint32_t *count)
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
    digits = (digits * (10 << 8 | 1)) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
    digits = (digits * (100 << 16 | 1)) >> 16 & UINT64_C(0x0000ffff0000ffff);
    *count = (uint32_t)(digits * (UINT64_C(10000) << 32 | 1) >> 32);
    return true;
}

/* False for any other line. `counts` must be zeroed. */
static inline bool ghc_read_usual_numbers(const struct ghc_columns *columns, struct text line,
                                          uint32_t counts[GHC_METRICS])
{
    const struct text zeros = TEXT(ZERO_FIGURES);
    const size_t counts_width = columns->has_counts ? TICKS_WIDTH + BYTES_WIDTH : 0;
    if (!columns->is_tree || line.length != columns->entries_end + zeros.length + counts_width)
        return false;

    const char *const figures = line.at + columns->entries_end, *const end = text_end(line);
    if (memcmp(figures, zeros.at, zeros.length) != 0 || figures[-WORD_BYTES - 1] != ' ' ||
        !read_padded_count(figures, WORD_BYTES, &counts[GHC_ENTRIES]))
        return false;
    return !columns->has_counts ||
           (memcmp(end - BYTES_WIDTH, "  ", BYTES_WIDTH - WORD_BYTES) == 0 &&
            read_padded_count(end - BYTES_WIDTH, TICKS_WIDTH, &counts[GHC_TIME]) &&
            read_padded_count(end, WORD_BYTES, &counts[GHC_ALLOC]));
}

#endif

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
#include "formats/scan/word_digits.h"

#define ZERO_FIGURES "    0.0    0.0     0.0    0.0"

enum {
    TICKS_WIDTH = 7, /* with the space before it */
    BYTES_WIDTH = 10
};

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

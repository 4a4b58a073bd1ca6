/* Scans the lines of a text report's call tree on all cores. What a row means depends on the lines
 * before it, so a scan only reads its numbers and recognises its names. */
#ifndef FORMATS_GHC_REPORT_TEXT_CHUNKS_H
#define FORMATS_GHC_REPORT_TEXT_CHUNKS_H

#include "formats/ghc/report/text_table.h"
#include "formats/input/chunks.h"

/* It is small, because it passes from one core to another. */
struct scanned_line {
    uint32_t offset; /* in the buffer of the chunk's input */
    uint32_t name;   /* its number; NO_ID leaves the line to ghc_table_read() */
    uint32_t depth;
    uint32_t cost[GHC_METRICS];
    figure self[GHC_COSTS], inherited[GHC_COSTS];
};

static inline bool scanned_prints_zeros(const struct scanned_line *line)
{
    return (line->self[GHC_TIME] | line->self[GHC_ALLOC] | line->inherited[GHC_TIME] |
            line->inherited[GHC_ALLOC]) == 0;
}

static inline struct ghc_row scanned_row(const struct scanned_line *line, function_id function)
{
    return (struct ghc_row){
        .depth = line->depth,
        .function = function,
        .cost = {line->cost[GHC_TIME], line->cost[GHC_ALLOC], line->cost[GHC_ENTRIES]},
        .printed = {.self = {line->self[GHC_TIME], line->self[GHC_ALLOC]},
                    .inherited = {line->inherited[GHC_TIME], line->inherited[GHC_ALLOC]}}};
}

/* The result of a chunk. */
struct scanned_lines {
    VEC(struct scanned_line) all;
    uint32_t name_count;
    /* By a name's number. Each thread numbers names for itself, and has one of these, which only
     * the reader touches. */
    id_vec *functions;
};

/* The rest of the input. The layout must outlive the chunks. */
struct chunks *ghc_chunks_open(struct input *input, const struct ghc_layout *layout);

#endif

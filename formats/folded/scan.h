/* The part of reading folded stacks that any thread can do: it takes lines apart. */
#ifndef FORMATS_FOLDED_SCAN_H
#define FORMATS_FOLDED_SCAN_H

#include "formats/input/chunk_names.h"
#include "formats/input/chunks.h"
#include "formats/scan/decimal.h"

/* A line that is not blank. One with a weight lists only the frames that it does not share with the
 * last such line. That line's leaf is never shared, since it may hold a weight of its own.
 *
 *     line                  shared   own frames
 *     main;parse;lex 3      0        main parse lex
 *     main;parse;emit 4     2        emit */
struct folded_line {
    struct text text;  /* trimmed */
    struct text stack; /* the text without its weight */
    struct decimal weight;
    uint32_t number; /* in its chunk */
    uint32_t shared_frames, own_frames;
    bool is_comment, has_weight;
    bool has_separator; /* without one it may be no stack, so the next line shares nothing */
    bool is_unfinished;
};

/* A zeroed one is empty. It points into the text that was scanned. */
struct folded_scan {
    VEC(struct folded_line) lines;
    struct chunk_names frames; /* the own frames of all lines, without any that is empty */
    struct text last_stack;
    id_vec ends; /* of its frames that can be shared: the offset just past each one's semicolon */
};

/* Replaces the contents with one line, which must be padded as an input is. */
void folded_scan_line(struct folded_scan *scan, struct text line);
void folded_scan_free(struct folded_scan *scan);

/* Its results are of type struct folded_scan. */
extern const struct chunk_scanner folded_scanner;

#endif

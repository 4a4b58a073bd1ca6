/* A large report has a million rows and a few thousand cost centres. This numbers the names of rows
 * that keep to their columns, so that each needs to be split and looked up only once.
 *
 *     |   parse.go     Parser   src/Parser.hs:9:1-20   |
 *         ^ label      ^ place: a module and a span, with their padding */
#ifndef FORMATS_GHC_REPORT_TEXT_NAMES_H
#define FORMATS_GHC_REPORT_TEXT_NAMES_H

#include "formats/ghc/report/text_columns.h"

/* A zeroed one is for a line that has no names in their columns. */
struct row_names {
    struct text label; /* with its padding */
    struct text place;
};

/* `names` is what ghc_read_numbers() gave, and starts with `depth` spaces. */
static inline struct row_names row_names_of(const struct ghc_columns *columns, struct text names,
                                            size_t depth)
{
    if (names.length != columns->id || columns->id <= columns->module || depth >= columns->module)
        return (struct row_names){0};

    return (struct row_names){{names.at + depth, columns->module - depth},
                              text_after(names, columns->module)};
}

struct numbered_label {
    const char *padded; /* as it would be with no indentation */
    uint32_t length;    /* without the padding */
    uint32_t number;
};

/* Zeroed, it knows none. It serves one table. */
struct name_numbers {
    struct interner labels, places;
    struct map number_of;              /* by place and label */
    VEC(struct numbered_label) latest; /* by place, which seldom has a second label */
    struct buffer padded;
    uint32_t count;
};

enum { NAMES_AT_ONCE = 64 };

/* Gives a number from 0 up to each of `count` rows, or NO_ID if its names need more care. */
void name_numbers_add(struct name_numbers *known, const struct ghc_columns *columns,
                      const struct row_names *rows, size_t count, uint32_t *numbers);

void name_numbers_free(struct name_numbers *known);

#endif

/* The rows of a gprof report. Its headings are translated and its columns shift, so a row is
 * known by its shape alone. */
#ifndef FORMATS_GPROF_TEXT_ROWS_H
#define FORMATS_GPROF_TEXT_ROWS_H

#include "base/map.h"
#include "base/text.h"

/* The first flat row is at most this far below the line of its heading that starts with "%". */
enum { GPROF_HEADING_LINES = 4 };

enum gprof_row_kind {
    GPROF_PROSE,
    GPROF_FLAT,    /* % cumulative self [calls self/call total/call] name */
    GPROF_PRIMARY, /* [i] % self children [calls[+recursive]] name [i] */
    GPROF_ARC,     /* [self children] calls[/all] name [i]: a caller above, a callee below */
    GPROF_RULE,    /* the dashes that end an entry */
    GPROF_DAMAGED  /* it begins like a row */
};

struct gprof_row {
    enum gprof_row_kind kind;
    double percent, cumulative, self, children;
    int64_t calls, recursive_calls;
    struct text name, location;
    uint32_t index;  /* NO_ID in a flat row that has none */
    bool suppressed; /* its index is in parentheses: the report leaves its entry out */
    bool is_cycle;   /* the entry of a cycle as a whole */
};

struct gprof_row gprof_row_of(struct text line);

/* Removes a number such as "0.43" or "0,43" and the blanks around it. */
bool gprof_take_decimal(struct text *text, double *value);

/* Removes "[12]" or "(12)". */
bool gprof_take_index(struct text *text, uint32_t *index);

#endif

/* What a saved gprof report says, before it is made a graph. */
#ifndef FORMATS_GPROF_TEXT_REPORT_H
#define FORMATS_GPROF_TEXT_REPORT_H

#include "formats/format.h"

/* A function as the call graph or the flat table lists it. */
struct listing {
    uint32_t name;        /* in the report's `names` */
    uint32_t index;       /* gprof's number for it, or NO_ID */
    struct text location; /* in the report's `names` too */
    double self, children;
    double percent, cumulative; /* in the flat table */
    double correction;          /* what rounding took from `self`, as far as the totals tell */
    int64_t calls, recursive_calls;
    bool has_entry;   /* the call graph has its primary line */
    bool is_promised; /* a caller refers to that line */
    bool is_in_flat;
};

struct listed_call {
    uint32_t caller, callee; /* in the report's `functions` */
    int64_t count;
};

struct gprof_report {
    struct interner names;
    VEC(struct listing) functions; /* those of the call graph */
    VEC(struct listing) flat;
    VEC(struct listed_call) calls;
    struct map function_of; /* by index */
    struct text unit;
    double sample;     /* the length of one, in that unit */
    double cumulative; /* of the flat table's last row */
    double stated;     /* the total in the call graph's heading */
    bool has_gaps;     /* rows of the flat table are missing */
};

/* Reads to the end, with a warning for whatever is lost. */
void gprof_report_read(struct gprof_report *report, struct load *load);
void gprof_report_free(struct gprof_report *report);

#endif

/* One line of a sample profile in text form, taken apart. */
#ifndef FORMATS_LLVM_TEXT_LINE_H
#define FORMATS_LLVM_TEXT_LINE_H

#include "document/llvm/bodies.h"

enum line_kind {
    LINE_IGNORED,    /* blank, a comment, or data that no view shows */
    LINE_HEADER,     /* name:COUNT:HEAD */
    LINE_SAMPLES,    /*  SITE: COUNT [target:N]... */
    LINE_INLINED,    /*  SITE: name:N */
    LINE_ATTRIBUTES, /*  !Attributes: COUNT */
    LINE_DAMAGED
};

/* The function that a line inlines, or one of its call targets. */
struct callee {
    struct text name;
    uint64_t count;
    function_id function; /* left for the reader to look up */
};

typedef VEC(struct callee) callee_vec;

struct sample_line {
    enum line_kind kind;
    struct text text; /* all of it, but for blanks at the end */
    size_t depth;     /* the number of leading spaces */
    code_site site;
    struct text name; /* of a header */
    uint64_t count, head;
    size_t first_callee, end_callee;
};

/* Appends the line's callees to `callees`. */
void sample_line_parse(struct sample_line *line, struct text text, callee_vec *callees);

/* Removes the outermost frame and its " @ " from a context such as "main:3 @ foo:2.1 @ leaf".
 * False if only the innermost is left. */
bool context_take_caller(struct text *context, struct text *name, code_site *site);

#endif

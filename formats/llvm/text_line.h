/* One line of a sample profile in text form, taken apart. */
#ifndef FORMATS_LLVM_TEXT_LINE_H
#define FORMATS_LLVM_TEXT_LINE_H

#include "model/bodies.h"

enum line_kind {
    LINE_IGNORED,    /* blank, a comment, or data that no view shows */
    LINE_HEADER,     /* name:COUNT:HEAD */
    LINE_SAMPLES,    /*  SITE: COUNT [target:N]... */
    LINE_INLINED,    /*  SITE: name:COUNT */
    LINE_ATTRIBUTES, /*  !Attributes: COUNT */
    LINE_DAMAGED
};

struct named_target {
    struct text name;
    uint64_t count;
};

/* Zeroed at first, and then used again for each line. */
struct sample_line {
    size_t depth; /* the number of leading spaces */
    code_site site;
    struct text name;
    uint64_t count, head;
    VEC(struct named_target) targets;
};

enum line_kind sample_line_parse(struct sample_line *line, struct text text);

/* Removes the outermost frame and its " @ " from a context such as "main:3 @ foo:2.1 @ leaf".
 * False if only the innermost is left. */
bool context_take_caller(struct text *context, struct text *name, code_site *site);

#endif

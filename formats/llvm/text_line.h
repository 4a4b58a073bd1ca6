/* The lines of a sample profile in text form, taken apart. */
#ifndef FORMATS_LLVM_TEXT_LINE_H
#define FORMATS_LLVM_TEXT_LINE_H

#include "document/llvm/bodies.h"
#include "formats/input/chunk_names.h"
#include "formats/input/chunks.h"

enum line_kind {
    LINE_IGNORED,    /* blank, a comment, or data that no view shows */
    LINE_HEADER,     /* name:COUNT:N */
    LINE_SAMPLES,    /*  SITE: COUNT [name:N]... */
    LINE_INLINED,    /*  SITE: name:N */
    LINE_ATTRIBUTES, /*  !Attributes: COUNT */
    LINE_DAMAGED
};

/* No line is long enough to overflow the narrow fields. */
struct sample_line {
    code_site site;
    uint64_t count;
    uint32_t depth; /* the number of leading spaces */
    uint32_t name_count : 28;
    uint32_t kind : 3;
    uint32_t ends_in_time_of_day : 1; /* "Last login: Mon 09:30:15" has the form of a header */
};

/* Zeroed, there are none. */
struct sample_lines {
    VEC(struct sample_line) all;
    struct chunk_names names;  /* those of each line in turn */
    VEC(uint64_t) name_counts; /* the N of each name */
};

/* Appends a line, which must be followed by padding, and returns it. */
const struct sample_line *sample_lines_add(struct sample_lines *lines, struct text text);
void sample_lines_free(struct sample_lines *lines);

/* Its result is a struct sample_lines. */
extern const struct chunk_scanner sample_line_scanner;

/* Removes the outermost frame and its " @ " from a context such as "main:3 @ foo:2.1 @ leaf".
 * False if only the innermost is left. */
bool context_take_caller(struct text *context, struct text *name, code_site *site);

#endif

/* Whether a file is the source that a profile means: it has the functions' names at their spans. */
#ifndef SESSION_SOURCE_FIT_H
#define SESSION_SOURCE_FIT_H

#include "model/functions.h"

/* A name as the programmer wrote it, and where the profile says that it is. */
struct definition {
    const char *name;
    struct span span;
    bool is_selected;
};

typedef VEC(struct definition) definition_vec;

/* Some of the functions in `file` from the selected one's module, and that one too if its `span` is
 * there. Those with no
 * name in the source, such as "(anonymous)" or a CAF, are left out. */
definition_vec source_definitions(struct functions *functions, function_id selected,
                                  struct span span, struct text file);

/* 0 if the file does not fit; otherwise the larger, the more of the names are in their places. */
unsigned source_fit(struct text contents, const definition_vec *definitions);

#endif

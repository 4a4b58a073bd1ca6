/* Names on the screen: shortened to fit, with what the search finds in them picked out. */
#ifndef UI_WIDGETS_NAMES_H
#define UI_WIDGETS_NAMES_H

#include "model/origins.h"
#include "ui/terminal/pen.h"
#include "ui/widgets/lookalikes.h"
#include "ui/widgets/search.h"

struct name_style {
    struct functions *functions;
    const struct profile *shown; /* for the numbers of cycles */
    const struct search *search;
    bool in_full;
    struct origins *origins;
    const struct lookalikes *lookalikes; /* the functions of the other rows, or NULL */
};

/* Any name, as it is. */
void pen_marked(struct pen *pen, const struct search *search, struct text name, bool is_match,
                enum style style);

/* What a row calls a function, before it is shortened. It lasts until the next call. */
struct text row_name(struct name_style names, function_id id);

/* A function's name, and where there is room its module at the end of the line. */
void pen_function(struct pen *pen, struct name_style names, function_id id);

/* Only the name, in one style, for a small space. */
void pen_brief_function(struct pen *pen, enum style style, struct name_style names, function_id id);

struct chain_names {
    function_id first, last;
    uint32_t between; /* how many frames */
    bool hides_match;
};

/* The two ends of a chain of frames, and the count between them. */
void pen_chain(struct pen *pen, struct name_style names, const struct chain_names *chain);

/* The full name with the location after it, for a status line. */
void pen_full_name(struct pen *pen, struct name_style names, function_id id);

#endif

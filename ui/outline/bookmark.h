/* What was open and where the cursor stood, by functions: row numbers do not survive a filter. */
#ifndef UI_OUTLINE_BOOKMARK_H
#define UI_OUTLINE_BOOKMARK_H

#include "session/successors.h"
#include "ui/outline/outline.h"

struct open_row {
    function_id function;
    uint32_t depth;
    unsigned cut;
    bool has_break;
};

/* A zeroed bookmark is nowhere. */
struct bookmark {
    VEC(struct open_row) open; /* in preorder */
    id_vec cursor;             /* functions, from a top row down */
    uint32_t top_index;        /* of the top row that the cursor was under */
    unsigned top_cut;
    int line;
};

struct bookmark bookmark_of(struct outline *outline);
struct bookmark bookmark_copy(const struct bookmark *bookmark);
void bookmark_free(struct bookmark *bookmark);

void bookmark_follow(struct bookmark *bookmark, const struct successors *successors);

/* Frames that are gone are passed over. False if no part of the cursor's path is left. */
bool bookmark_restore(const struct bookmark *bookmark, struct outline *outline);

#endif

/* After a reload, filters and cursors must stay on their functions, though lines have moved and one
 * namesake may now stand where another stood. */
#ifndef SESSION_SUCCESSORS_H
#define SESSION_SUCCESSORS_H

#include "session/analysis.h"

/* From the functions of the old load to those of the new. Zeroed, it changes nothing. */
struct successors {
    struct renaming functions; /* generated names stay as they are */
    struct renaming origins;   /* only if some were renumbered: they go to their origins */
};

/* `earlier` is of the old load, and the session holds the new one. */
struct successors successors_find(const struct analysis *earlier, struct session *session,
                                  const struct recipe *recipe);
void successors_free(struct successors *successors);

function_id successor_of(const struct successors *successors, function_id function);

/* Rewrites the selectors and the paths among the filters. */
void successors_follow(const struct successors *successors, struct functions *functions,
                       filter_vec *filters);

#endif

/* Several files of one kind as one document. */
#ifndef SESSION_SUM_H
#define SESSION_SUM_H

#include "document/document.h"

/* Adds the others to the first document, in one pass, and keeps the profile of each as one of its
 * runs. `paths` are for messages. After a failure the documents can only be freed. */
bool documents_add_up(struct document *documents, const char *const *paths, size_t count,
                      struct error *error);

/* Runs take their heap censuses at different times, so among several each counts by its peak. This
 * gives a document that has censuses and no profile its peak as its profile, in their place. */
bool document_reduce_to_peak(struct document *document, struct functions *functions,
                             struct error *error);

/* False if the totals of the two are known to cover different things. */
bool documents_cover_the_same(const struct document *a, const struct document *b);

#endif

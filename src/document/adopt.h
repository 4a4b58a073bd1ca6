/* A file that is read on another thread has a function table of its own. This moves what was read
 * into the session's table. */
#ifndef DOCUMENT_ADOPT_H
#define DOCUMENT_ADOPT_H

#include "document/document.h"

/* Adds each function of `own` to `shared`, and returns their ids there; to be freed. */
function_id *functions_add_all(struct functions *shared, const struct functions *own);

/* Whatever came from functions_keep() on `own`, such as the name of a metric, stays where it is and
 * now lasts as long as `shared`. Nothing can be added to `own` afterwards. */
void functions_adopt_strings(struct functions *shared, struct functions *own);

/* `in_shared` has a different function of `shared` for each that the document refers to. */
void document_move_functions(struct document *document, struct functions *shared,
                             const function_id *in_shared);

#endif

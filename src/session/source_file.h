/* Finding and reading the source file that a profile names. */
#ifndef SESSION_SOURCE_FILE_H
#define SESSION_SOURCE_FILE_H

#include "base/buffer.h"
#include "base/error.h"
#include "session/session.h"

/* Looks under `source_folder` (which may be NULL), beside the profile and under the working
 * directory, for the regular file that shares the longest ending with `file`. The result, to be
 * freed, begins with "/" or "./", so no program takes it for an option. NULL if there is none. */
char *source_find(const struct session *session, const char *source_folder, struct text file);

/* Reads a regular file of a sane size. */
bool source_read(const char *path, struct buffer *contents, struct error *error);

/* Where a function, which may be NO_ID, is. A cost centre for a whole module borrows the file of
 * another in it, and a function with no location is looked up if its format knows how. */
struct span source_span(struct session *session, function_id function);

#endif

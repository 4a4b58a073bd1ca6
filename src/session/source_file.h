/* Finding and reading the source file that a profile names. */
#ifndef SESSION_SOURCE_FILE_H
#define SESSION_SOURCE_FILE_H

#include "base/buffer.h"
#include "base/error.h"
#include "session/session.h"
#include "session/source_search.h"

/* A path; or else candidates among which the user has to choose; or neither. */
struct source_answer {
    const char *path; /* lasts as long as the session; begins with "/" or "./" */
    candidate_vec candidates;
    bool several_fit; /* otherwise none of the candidates does */
};

/* Numbers the profile's source files from 0. Two packages may each have a src/Types.hs, so the
 * module is part of a file's identity. Functions with no file share one number. */
uint32_t source_file_id(struct session *session, function_id function, struct text file);

/* Which file on disk is `file`, which has some of a function's code. Another file of the same name
 * is never taken on trust: it has to have the profile's functions where the profile says. The
 * answer is remembered, so that it stands when the file is edited. A cancel gives no answer. */
struct source_answer source_find(struct session *session, const char *source_folder,
                                 function_id function, struct text file);

/* Remembers the user's choice, for every function of that file and module. */
void source_choose(struct session *session, function_id function, struct text file,
                   const char *path);

/* Reads a regular file of a sane size. */
bool source_read(const char *path, struct buffer *contents, struct error *error);

/* Where a function, which may be NO_ID, is. One with no location is looked up if its format knows
 * how. */
struct span source_span(struct session *session, function_id function);

#endif

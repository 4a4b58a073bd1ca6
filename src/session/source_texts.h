/* The source files that have been asked for, each found and read once. */
#ifndef SESSION_SOURCE_TEXTS_H
#define SESSION_SOURCE_TEXTS_H

#include "session/source_file.h"

/* Of a function that has no source itself. Each may cost a search of the disk. */
enum { MOST_CALLERS_TRIED = 64 };

struct source_text {
    struct source_answer found;
    struct error error; /* why there is no path, no choice of paths or no text */
    struct buffer contents;
    VEC(struct text) lines;
};

struct source_slot {
    struct source_text *text; /* NULL until it is asked for */
};

/* Starts with the first two set and the rest zero. */
struct source_texts {
    struct session *session;
    const char *folder;              /* --source, or NULL */
    VEC(struct source_slot) by_file; /* by source_file_id() */
};

/* The file, as the profile spells it, in which some code of `function` is. It may be empty.
 * The result lasts until the texts are forgotten. */
const struct source_text *source_texts_get(struct source_texts *texts, function_id function,
                                           struct text file);

/* Frees them, so that each is read again if it is asked for. */
void source_texts_forget(struct source_texts *texts);

static inline bool source_text_is_read(const struct source_text *text)
{
    return text->found.path && !text->error.message;
}

#endif

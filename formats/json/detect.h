/* Looking at JSON that may be cut anywhere, without parsing it. */
#ifndef FORMATS_JSON_DETECT_H
#define FORMATS_JSON_DETECT_H

#include "base/text.h"

static inline bool json_is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

/* Without the white space at its start. */
struct text json_trim(struct text text);
/* `head` from where its JSON begins, which may be below other text; empty if it has none. */
struct text json_find_document(struct text head);
/* Whether the object that `document` begins with has the key as one of its own. */
bool json_has_top_key(struct text document, const char *key);
/* Whether `head` holds the quoted key followed by a colon. */
bool json_has_key(struct text head, const char *key);

#endif

/* Telling stacks from the other text that a file may hold. Each takes text that is trimmed. */
#ifndef FORMATS_FOLDED_LINE_H
#define FORMATS_FOLDED_LINE_H

#include "base/text.h"

/* Ruby spells a singleton class "#<Class:Name>", and that may be the first frame. */
static inline bool folded_is_comment(struct text line)
{
    return text_starts(line, "#") && !text_starts(line, "#<");
}

/* Whether a stack has several frames. In prose a blank follows a semicolon. */
bool folded_has_separator(struct text stack);

/* Whether a name has the marks of source code, which a title or a row of a table lacks. */
bool folded_is_code(struct text name);

/* Whether a name reads like a sentence, or like a label such as "Total:". */
bool folded_is_prose(struct text name);

/* A shell's prompt or a date. Either may stand above the data and end in a number. */
bool folded_is_from_terminal(struct text line);

#endif

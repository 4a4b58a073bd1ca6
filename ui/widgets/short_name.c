#include "ui/widgets/short_name.h"

#include "ui/terminal/pen.h"

#include <ctype.h>

/* A bracket after a name opens arguments; others are as in "(anonymous namespace)" or "operator<".
 */
static bool opens_arguments(struct text before, char bracket)
{
    if ((bracket != '<' && bracket != '(') || before.length == 0 || text_ends(before, "operator"))
        return false;
    const char last = before.at[before.length - 1];
    return isalnum((unsigned char)last) || last == '_' ||
           (bracket == '(' && last != '.' && last != ':' && last != ' ');
}

/* The length of the bracketed text at the start, or 0 if it does not close. */
static size_t bracketed_length(struct text text)
{
    const char open = text.at[0], close = open == '<' ? '>' : ')';
    size_t depth = 0;
    for (size_t i = 0; i < text.length; i++) {
        depth += text.at[i] == open;
        if (text.at[i] == close && text.at[i - 1] != '-' && --depth == 0)
            return i + 1;
    }
    return 0;
}

static void fold_arguments(struct buffer *out, struct text name)
{
    for (size_t i = 0; i < name.length; i++) {
        buffer_add_byte(out, name.at[i]);
        if (!opens_arguments((struct text){name.at, i}, name.at[i]))
            continue;
        const size_t length = bracketed_length(text_after(name, i));
        if (length == 0) {
            buffer_add(out, text_after(name, i + 1));
            return;
        }
        if (length > 3) {
            buffer_add_string(out, glyphs()->ellipsis);
            i += length - 2;
        }
    }
}

struct text short_name(struct buffer *out, struct text name, int width)
{
    if (text_width(name, width) <= width)
        return name;
    struct buffer folded = {0};
    fold_arguments(&folded, name);
    struct text rest = buffer_text(&folded);
    while (text_width(rest, width) > width - (rest.at != folded.at)) {
        const char *scope = text_find(rest, "::"), *slash = text_find(rest, "/");
        /* A slash after a space is in a file name that follows the function's. */
        if (!scope && (!slash || memchr(rest.at, ' ', (size_t)(slash - rest.at))))
            break;
        rest = text_between(scope ? scope + 2 : slash + 1, text_end(rest));
    }
    buffer_add_string(out, rest.at != folded.at ? glyphs()->ellipsis : "");
    buffer_add(out, rest);
    vec_free(&folded);
    return buffer_text(out);
}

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
    return isalnum((unsigned char)last) || last == '_' || last == ')' || last == ']' ||
           last == '=' || (last == ' ' && text_find(before, "operator") && bracket == '<') ||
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

/* A template function's return type ends at the last space before the name with parameters. */
static struct text without_return_type(struct text name)
{
    const char *parameters = text_find_last(name, '('), *operator= text_find(name, "operator");
    const char *space = parameters ? text_find_last(text_between(name.at, operator && operator < parameters ? operator : parameters), ' ') : NULL;
    const bool is_type = space && space + 1 < parameters &&
                         !text_find(text_between(name.at, space), "(") && text_find(name, "<");
    return is_type ? text_between(space + 1, text_end(name)) : name;
}

struct text short_name(struct buffer *out, struct text name, int width)
{
    if (text_width(name, width) <= width)
        return name;
    struct buffer folded = {0};
    fold_arguments(&folded, name);
    struct text rest = buffer_text(&folded);
    if (text_width(rest, width) > width)
        rest = without_return_type(rest);
    const char *const start = rest.at;
    while (text_width(rest, width) > width - (rest.at != start)) {
        const char *scope = text_find(rest, "::"), *slash = text_find(rest, "/");
        /* A slash after a space is in a file name that follows the function's. */
        if (!scope && (!slash || memchr(rest.at, ' ', (size_t)(slash - rest.at))))
            break;
        rest = text_between(scope ? scope + 2 : slash + 1, text_end(rest));
    }
    buffer_add_string(out, rest.at != start ? glyphs()->ellipsis : "");
    buffer_add(out, rest);
    vec_free(&folded);
    return buffer_text(out);
}

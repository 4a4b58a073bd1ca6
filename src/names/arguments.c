#include "names/arguments.h"

/* A bracket after a name opens arguments. Others are as in "(anonymous namespace)", "operator<" and
 * Go's "net.(*Conn).Read". */
static bool opens_arguments(struct text before, char bracket)
{
    if ((bracket != '<' && bracket != '(') || before.length == 0 || text_ends(before, "operator"))
        return false;

    const char last = text_end(before)[-1];
    if (bracket == '(')
        return last != '.' && last != ':' && last != ' ';
    if (last == ' ')
        return text_find(before, "operator") != NULL;
    return is_letter_or_digit(last) || last == '_' || last == ')' || last == ']' || last == '=';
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

bool name_find_arguments(struct text name, size_t from, struct text *arguments)
{
    while (from < name.length && !opens_arguments((struct text){name.at, from}, name.at[from]))
        from++;

    const size_t length = from < name.length ? bracketed_length(text_after(name, from)) : 0;
    if (length == 0)
        return false;
    *arguments = (struct text){name.at + from + 1, length - 2};
    return true;
}

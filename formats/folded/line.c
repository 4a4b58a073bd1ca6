#include "formats/folded/line.h"

#include "formats/scan/scan.h"

bool folded_has_separator(struct text stack)
{
    text_take_until(&stack, ';');
    while (stack.length && is_blank(*stack.at))
        text_take_until(&stack, ';');
    return stack.length > 0;
}

bool folded_is_code(struct text name)
{
    return text_ends(name, ")") || text_ends(name, "]") || text_find(name, "::");
}

static bool is_lower_case(struct text word)
{
    for (size_t i = 0; i < word.length; i++)
        if (word.at[i] < 'a' || word.at[i] > 'z')
            return false;
    return true;
}

bool folded_is_prose(struct text name)
{
    if (name.length == 0 || folded_is_code(name))
        return false;
    if (text_ends(name, ":") || text_ends(name, ",") || text_ends(name, " ="))
        return true;

    /* "Exit code" is a sentence, but "io worker" and "Signal Dispatcher" are threads. */
    const size_t needed = is_capital(*name.at) ? 1 : 3;
    size_t found = 0;
    text_take_word(&name);
    while (name.length)
        found += is_lower_case(text_take_word(&name));
    return found >= needed;
}

/* "$", "me@box:~#", "[me@box src]$" or "C:\src>". `prompt` is the line up to the end of `word`. */
static bool ends_prompt(struct text word, struct text prompt)
{
    if (text_ends(word, ">"))
        return prompt.length == 1 || text_find(prompt, ":\\") || text_starts(prompt, "PS /");
    if (!text_ends(word, "$") && !text_ends(word, "%") && !text_ends(word, "#"))
        return false;
    return word.length == 1 || text_find(prompt, "@") || text_find(prompt, "~") ||
           text_starts(prompt, "bash-");
}

bool folded_is_from_terminal(struct text line)
{
    if (folded_has_separator(line))
        return false;

    for (struct text rest = line; rest.length;) {
        const struct text word = text_take_word(&rest);
        const bool command_follows = rest.length > 0;
        if (is_time_of_day(word) ||
            (command_follows && ends_prompt(word, text_between(line.at, rest.at))))
            return true;
    }
    return false;
}

#include "formats/folded/line.h"

#include "formats/folded/weight.h"
#include "formats/scan/scan.h"

bool folded_has_separator(struct text stack)
{
    text_take_until(&stack, ';');
    while (stack.length && is_blank(*stack.at))
        text_take_until(&stack, ';');
    return stack.length > 0;
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_small_letter(char c)
{
    return c >= 'a' && c <= 'z';
}

/* Letters, with a capital only at the start and punctuation only at the end. */
static bool is_plain_word(struct text word)
{
    size_t i = is_capital(*word.at);
    while (i < word.length && is_small_letter(word.at[i]))
        i++;
    return i == word.length || (i + 1 == word.length && word.at[i] && strchr(".,;!?", word.at[i]));
}

static bool is_sentence(struct text text)
{
    enum { FEWEST_AFTER_CAPITAL = 3, FEWEST = 6 };
    const bool has_capital = is_capital(*text.at);
    size_t plain = 0;
    for (struct text word; (word = text_take_word(&text)).length;)
        plain += is_plain_word(word);
    return plain >= (has_capital ? FEWEST_AFTER_CAPITAL : FEWEST);
}

/* A number, a date or a time, with which a row or a line of a log begins. */
static bool is_figure(struct text word)
{
    for (size_t i = 0; i < word.length; i++)
        if (is_small_letter(word.at[i]))
            return false;
    return is_digit(*word.at);
}

/* "size: 3", "x = 1", "at 12:30", or the cells of a table with commas or tabs between them. */
static bool has_fields(struct text text)
{
    const bool has_commas = text_find(text, ",") && !text_find(text, "<") && !text_find(text, "[");
    if (has_commas || text_find(text, "\t") != text_find_last(text, '\t'))
        return true;
    for (struct text word; (word = text_take_word(&text)).length;)
        if (text_ends(word, ":") || text_is(word, "=") || (is_figure(word) && text_find(word, ":")))
            return true;
    return false;
}

bool folded_looks_like_name(struct text stack)
{
    struct decimal number;
    weight_take_last(&stack, &number);
    if (text_ends(stack, ")") || text_find(stack, "::"))
        return true;
    struct text words = stack, shorter = stack;
    return stack.length && !weight_take_last(&shorter, &number) &&
           !is_figure(text_take_word(&words)) && !has_fields(stack) && !is_sentence(stack);
}

/* "$", "me@box:~#", "[me@box src]$" or "C:\src>", in a line that goes on with a command. */
static bool ends_prompt(struct text word, struct text before)
{
    const char last = text_end(word)[-1];
    const struct text prompt = text_between(before.at, text_end(word));
    if (last == '>')
        return prompt.length == 1 || text_find(prompt, ":\\") || text_starts(prompt, "PS /");
    return (last == '$' || last == '%' || last == '#') &&
           (word.length == 1 || text_find(prompt, "@") || text_find(prompt, "~") ||
            text_starts(prompt, "bash-"));
}

bool folded_is_from_terminal(struct text line)
{
    struct decimal weight;
    weight_take_last(&line, &weight);
    if (folded_has_separator(line))
        return false;
    struct text rest = line;
    for (struct text word; (word = text_take_word(&rest)).length;)
        if (is_time_of_day(word) || (rest.length && ends_prompt(word, line)))
            return true;
    return false;
}

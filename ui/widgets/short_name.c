#include "ui/widgets/short_name.h"

#include "names/arguments.h"
#include "names/haskell.h"
#include "ui/terminal/pen.h"

static bool lies_in(struct text word, struct text whole)
{
    return word.at >= whole.at && text_end(word) <= text_end(whole);
}

/* `arguments` is what stands between two brackets. */
static void add_folded(struct buffer *out, struct text arguments, const struct telling_words *kept)
{
    const char *written = arguments.at;
    for (size_t i = 0; kept && i < kept->count; i++) {
        const struct text word = kept->at[i];
        if (!lies_in(word, arguments))
            continue;
        if (word.at > written)
            buffer_add_string(out, glyphs()->ellipsis);
        buffer_add(out, word);
        written = text_end(word);
    }
    if (written < text_end(arguments))
        buffer_add_string(out, glyphs()->ellipsis);
}

/* Arguments of up to `longest_kept` bytes take no more room than the ellipsis, and stay. */
static void fold_arguments(struct buffer *out, struct text name, const struct telling_words *kept,
                           size_t longest_kept)
{
    size_t written = 0;
    struct text arguments;
    while (name_find_arguments(name, written, &arguments)) {
        buffer_add(out, text_between(name.at + written, arguments.at));
        if (arguments.length > longest_kept)
            add_folded(out, arguments, kept);
        else
            buffer_add(out, arguments);
        written = (size_t)(text_end(arguments) - name.at);
    }
    buffer_add(out, text_after(name, written));
}

/* A template function's return type ends at the last space before the name with parameters. */
static struct text without_return_type(struct text name)
{
    const char *name_end = text_find_last(name, '(');
    if (!name_end || !text_find(name, "<"))
        return name;

    const char *keyword = text_find(text_between(name.at, name_end), "operator");
    const char *space = text_find_last(text_between(name.at, keyword ? keyword : name_end), ' ');
    if (!space || space + 1 == name_end || text_find(text_between(name.at, space), "("))
        return name;
    return text_between(space + 1, text_end(name));
}

static struct text without_clone_note(struct text name)
{
    const char *note = text_ends(name, "]") ? text_find(name, " [clone ") : NULL;
    return note ? text_between(name.at, note) : name;
}

static bool fits(struct text name, int width)
{
    return text_width(name, width) <= width;
}

struct text without_middle(struct buffer *out, struct text name, int width)
{
    /* In less room than this, the start alone says more than two stumps. */
    enum { NARROWEST = 16 };
    if (width < NARROWEST || fits(name, width))
        return name;

    const int for_end = width * 2 / 5;
    buffer_add(out, text_head(name, width - 1 - for_end));
    buffer_add_string(out, glyphs()->ellipsis);
    buffer_add(out, text_tail(name, for_end));
    return buffer_text(out);
}

/* The same, but `out` gets the name even if it fits. */
static void add_without_middle(struct buffer *out, struct text name, int width)
{
    if (without_middle(out, name, width).at == name.at)
        buffer_add(out, name);
}

/* The name from its next scope or folder on; empty if it has no more. */
static struct text after_qualifier(struct text name)
{
    const char *scope = text_find(name, "::");
    if (scope)
        return text_between(scope + 2, text_end(name));

    /* A slash after a space is in a file name that follows the function's. */
    const char *slash = text_find(name, "/");
    if (!slash || text_find(text_between(name.at, slash), " "))
        return TEXT("");
    return text_between(slash + 1, text_end(name));
}

static void drop_qualifiers(struct buffer *out, struct text name, int width)
{
    struct text rest = name;
    while (!fits(rest, rest.at == name.at ? width : width - 1) && after_qualifier(rest).length)
        rest = after_qualifier(rest);

    if (rest.at != name.at)
        buffer_add_string(out, glyphs()->ellipsis);
    buffer_add(out, rest);
}

static struct text without_folded_parameters(struct text name)
{
    struct text rest = name;
    if (text_drop(&rest, ")") && text_drop(&rest, glyphs()->ellipsis) && text_drop(&rest, "("))
        return rest;
    return name;
}

static bool keeps_word_in(const struct telling_words *kept, struct text part)
{
    return kept && kept->count && lies_in(kept->at[kept->count - 1], part);
}

struct text short_name_keeping(struct buffer *out, struct text name,
                               const struct telling_words *kept, int width)
{
    if (fits(name, width))
        return name;

    struct buffer folded = {0};
    fold_arguments(&folded, name, kept, 1);
    struct text rest = buffer_text(&folded);
    const struct text clone_note = text_after(name, without_clone_note(name).length);
    if (!fits(rest, width) && !keeps_word_in(kept, clone_note))
        rest = without_clone_note(rest);
    if (!fits(rest, width))
        rest = without_return_type(rest);

    struct buffer unqualified = {0};
    drop_qualifiers(&unqualified, rest, width);
    rest = buffer_text(&unqualified);
    if (!fits(rest, width))
        rest = without_folded_parameters(rest);
    add_without_middle(out, rest, width);

    vec_free(&unqualified);
    vec_free(&folded);
    return buffer_text(out);
}

struct text short_name(struct buffer *out, struct text name, int width)
{
    return short_name_keeping(out, name, NULL, width);
}

/* Of "Main.login (sat_s458_info) :: Session", as -hi gives it, the middle says least. */
static struct text without_closure_label(struct buffer *out, struct text name, int width)
{
    struct buffer ends = {0};
    buffer_add(&ends, text_between(name.at, text_find(name, " (")));
    buffer_add(&ends, text_between(text_find(name, ") :: ") + 1, text_end(name)));
    add_without_middle(out, buffer_text(&ends), width);
    vec_free(&ends);
    return buffer_text(out);
}

struct text short_label(struct buffer *out, struct text name, int width)
{
    /* A stack starts with its innermost frames, which say the most. */
    if (fits(name, width) || (text_find(name, "/") && !text_find(name, " ")))
        return name;
    if (text_find(name, ") :: ") && text_find(name, " ("))
        return without_closure_label(out, name, width);
    if (haskell_type_package(name).length == 0)
        return without_middle(out, name, width);

    text_take_until(&name, ':');
    while (!fits(name, width - 1) && haskell_module_length(name) > 0)
        text_take_until(&name, '.');
    buffer_add_string(out, glyphs()->ellipsis);
    buffer_add(out, name);
    return buffer_text(out);
}

void name_add_core(struct buffer *out, struct text name)
{
    struct buffer folded = {0};
    fold_arguments(&folded, without_clone_note(name), NULL, 0);
    buffer_add(out, without_return_type(buffer_text(&folded)));
    vec_free(&folded);
}

static bool is_in_word(char c)
{
    return is_letter_or_digit(c) || c == '_' || c == '#' || (c & 0x80);
}

/* The word at or after an offset. Of a qualified one it is the last part: Order in shop::Order. */
static struct text word_at(struct text name, size_t at)
{
    while (at > 0 && at < name.length && is_in_word(name.at[at]) && is_in_word(name.at[at - 1]))
        at--;

    struct text rest = text_after(name, at);
    struct text word;
    do {
        while (rest.length && !is_in_word(*rest.at))
            rest = text_after(rest, 1);
        word = (struct text){rest.at, 0};
        while (word.length < rest.length && is_in_word(word.at[word.length]))
            word.length++;
        rest = text_after(rest, word.length);
    } while (text_starts(rest, "::"));
    return word;
}

/* Return types may differ, and are not kept. */
static struct text from_arguments(struct text name)
{
    size_t at = 0;
    while (at < name.length && name.at[at] != '<' && name.at[at] != '(')
        at++;
    return text_after(name, at);
}

void telling_words_add(struct telling_words *words, struct text name, struct text other)
{
    name = from_arguments(name);
    other = from_arguments(other);
    size_t common = 0;
    while (common < MIN(name.length, other.length) && name.at[common] == other.at[common])
        common++;

    const struct text word = word_at(name, common);
    size_t place = 0;
    while (place < words->count && words->at[place].at < word.at)
        place++;
    const bool is_known = place < words->count && words->at[place].at == word.at;
    if (word.length == 0 || is_known || words->count == LENGTH(words->at))
        return;

    memmove(words->at + place + 1, words->at + place, (words->count - place) * sizeof word);
    words->at[place] = word;
    words->count++;
}

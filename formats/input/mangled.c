#include "formats/input/mangled.h"

#include "formats/scan/scan.h"

struct packing {
    size_t offset;
    struct text magic;
    const char *advice;
};

#define MAGIC(literal)               \
    {                                \
        literal, sizeof(literal) - 1 \
    }

static const struct packing packings[] = {
    {0, MAGIC("\3757zXZ\0"), "compressed with xz; use xzcat FILE | proftui -"},
    {0, MAGIC("\x5d\0\0"), "compressed with lzma; use xzcat FILE | proftui -"},
    {4, MAGIC("1AY&SY"), "compressed with bzip2; use bzcat FILE | proftui -"},
    {0, MAGIC("\x04\x22\x4d\x18"), "compressed with lz4; use lz4cat FILE | proftui -"},
    {0, MAGIC("LZIP\1"), "compressed with lzip; use lzip -dc FILE | proftui -"},
    {0, MAGIC("\x1f\x9d"), "compressed with compress; use zcat FILE | proftui -"},
    {0, MAGIC("PK\3\4"), "a zip archive; use unzip -p FILE MEMBER | proftui -"},
    {0, MAGIC("7z\xbc\xaf\x27\x1c"), "a 7z archive; use 7z e -so FILE MEMBER | proftui -"},
    {257, MAGIC("ustar\0"), "a tar archive; use tar -xOf FILE MEMBER | proftui -"},
    {257, MAGIC("ustar  \0"), "a tar archive; use tar -xOf FILE MEMBER | proftui -"},
};

const char *mangled_packing(struct text head)
{
    for (size_t i = 0; i < LENGTH(packings); i++) {
        const struct packing *packing = &packings[i];
        if (packing->offset < head.length &&
            text_has_prefix(text_after(head, packing->offset), packing->magic))
            return packing->advice;
    }
    return NULL;
}

static bool is_binary(struct text head)
{
    return memchr(head.at, '\0', head.length) != NULL;
}

bool mangled_line_ends(struct text head)
{
    /* Binary files and JSON do not mind. */
    if (is_binary(head) || text_starts(head, "{") || memchr(head.at, '\n', head.length))
        return false;
    const char *first = memchr(head.at, '\r', head.length);
    return first && first + 1 < text_end(head);
}

bool mangled_by_colour(struct text head)
{
    if (!memchr(head.at, '\033', head.length) || is_binary(head))
        return false;

    /* Whatever colours its output also resets the colour. One odd name is not enough. */
    size_t lines = 0, coloured = 0;
    for (struct text line; text_take_line(&head, &line);) {
        lines += line.length > 0;
        coloured += text_find(line, "\033[0m") || text_find(line, "\033[m") ||
                    text_find(line, "\033[00m") || text_find(line, "\033[39m");
    }
    return coloured > 1 && coloured * 2 > lines;
}

/* Each of these removes one kind of prefix, if the line has it. */

/* "2027-01-02T09:30:15.123Z", "[09:30:15]" or "Jan  2 09:30:15" */
static bool take_timestamp(struct text *line, struct text previous)
{
    enum { MOST_WORDS = 3 };
    (void)previous;
    for (int i = 0; i < MOST_WORDS; i++) {
        const struct text word = text_take_word(line);
        if (text_find(word, ";"))
            return false;
        if (holds_time_of_day(word))
            return true;
    }
    return false;
}

/* A tab follows it from cat -n and nl, and a colon from grep -n, which does not indent it. */
static bool take_line_number(struct text *line, struct text previous)
{
    const bool is_indented = is_blank(*line->at);
    uint64_t number, before = 0;
    *line = text_trim_left(*line);
    previous = text_trim_left(previous);
    text_take_unsigned(&previous, &before);
    if (!text_take_unsigned(line, &number) || number <= before)
        return false;
    return text_take(line, "\t") || (!is_indented && text_take(line, ":"));
}

/* "[pod/app]" from kubectl, "[ 1.25]" from dmesg, "#12" from Docker, "remote:" from git, or ">"
 * from mail. Empty if the line begins with none. */
static struct text label_of(struct text line)
{
    struct text rest = line;
    if (text_starts(line, "[")) {
        text_take_until(&rest, ']');
        const bool stands_apart = rest.length == 0 || is_blank(*rest.at);
        return stands_apart ? text_between(line.at, rest.at) : TEXT("");
    }

    const struct text word = text_take_word(&rest);
    const bool is_step = text_starts(word, "#") && word.length > 1 && is_digit(word.at[1]);
    const bool is_json_key = text_ends(word, "\":");
    const bool is_source = text_ends(word, ":") && !is_digit(*word.at) && !is_json_key;
    return is_step || is_source || text_is(word, ">") ? word : TEXT("");
}

static struct text without_leading_figures(struct text text)
{
    while (text.length && (is_digit(*text.at) || is_blank(*text.at)))
        text = text_after(text, 1);
    return text;
}

static bool differ_only_in_figures(struct text a, struct text b)
{
    for (;; a = text_after(a, 1), b = text_after(b, 1)) {
        a = without_leading_figures(a);
        b = without_leading_figures(b);
        if (a.length == 0 || b.length == 0)
            return a.length == b.length;
        if (*a.at != *b.at)
            return false;
    }
}

/* A label is known by being repeated. */
static bool take_label(struct text *line, struct text previous)
{
    const struct text label = label_of(*line);
    *line = text_between(label.length ? text_end(label) : line->at, text_end(*line));
    return label.length && !text_find(label, ";") &&
           differ_only_in_figures(label, label_of(previous));
}

/* "app_1  |" from Docker Compose. */
static bool take_service(struct text *line, struct text previous)
{
    (void)previous;
    const struct text service = text_take_word(line);
    return !text_find(service, ";") && text_is(text_take_word(line), "|");
}

/* Empty if the line has no prefix. `previous` is the last line before it that is not blank. */
static struct text prefix_of(struct text line, struct text previous)
{
    static bool (*const kinds[])(struct text *, struct text) = {take_timestamp, take_line_number,
                                                                take_label, take_service};
    /* No prefix goes past a semicolon, and a line of folded stacks can be one very long word. */
    const char *semicolon = text_find(line, ";");
    if (semicolon)
        line = text_between(line.at, semicolon + 1);

    for (size_t i = 0; i < LENGTH(kinds); i++) {
        struct text rest = line;
        if (kinds[i](&rest, previous))
            return text_trim(text_between(line.at, rest.at));
    }
    return TEXT("");
}

/* The first label can only be compared with the line after it. */
static struct text first_prefix_of(struct text line, struct text previous, struct text following)
{
    const struct text prefix = prefix_of(line, previous);
    struct text next;
    if (prefix.length == 0 && text_take_line(&following, &next))
        return prefix_of(line, next);
    return prefix;
}

/* Tries a few lines from all over the head. Trying them all would add a third to the time of a
 * small report. */
static bool may_have_prefixes(struct text head)
{
    enum { FIRST_LINES = 32, STEP = 23 /* a prime, so as not to keep step with any pattern */ };
    size_t number = 0;
    struct text previous = TEXT("");
    for (struct text line; text_take_line(&head, &line);) {
        if (text_trim_right(line).length == 0)
            continue;

        const bool is_tried = number < FIRST_LINES || number % STEP == 0;
        if (is_tried && first_prefix_of(line, previous, head).length)
            return true;
        previous = line;
        number++;
    }
    return false;
}

struct text mangled_prefix(struct text head, struct buffer *unprefixed)
{
    struct text example = TEXT("");
    if (is_binary(head) || !may_have_prefixes(head))
        return example;

    size_t lines = 0, prefixed = 0;
    struct text previous = TEXT("");
    for (struct text line; text_take_line(&head, &line);) {
        if (text_trim_right(line).length == 0)
            continue;

        const struct text prefix =
            prefixed ? prefix_of(line, previous) : first_prefix_of(line, previous, head);
        previous = line;

        lines++;
        if (prefix.length == 0) {
            buffer_add(unprefixed, line);
            buffer_add_byte(unprefixed, '\n');
        } else if (prefixed++ == 0) {
            example = prefix;
        }
    }
    return prefixed * 2 > lines ? example : TEXT("");
}

#include "query/filter/name_list.h"

#include "base/escape.h"
#include "base/interner.h"
#include "query/filter/regex.h"

#define KEEP_CASE "(?-i)"
#define ANY_ID "\\d+"

typedef VEC(struct text) text_vec;

static void add_alternative(struct buffer *pattern, struct text literal)
{
    /* A pattern without a capital ignores case. */
    if (pattern->count == 0 && !regex_has_capital(literal))
        buffer_add_string(pattern, KEEP_CASE);
    else if (pattern->count)
        buffer_add_byte(pattern, '|');

    buffer_add_byte(pattern, '^');
    buffer_add(pattern, literal);
    buffer_add_byte(pattern, '$');
}

void name_list_add(struct buffer *pattern, struct text name)
{
    struct buffer literal = {0};
    regex_add_literal(&literal, name);
    add_alternative(pattern, buffer_text(&literal));
    vec_free(&literal);
}

/* Removes one character of a name, and writes it for people. False at anything else. */
static bool take_character(struct text *rest, struct buffer *out)
{
    if (text_take(rest, ANY_ID)) {
        buffer_add_byte(out, '*');
        return true;
    }
    if (text_take(rest, "\\x{")) {
        buffer_add_string(out, "\\x");
        buffer_add(out, text_take_until(rest, '}'));
        return true;
    }

    const bool is_escaped = text_take(rest, "\\");
    if (rest->length == 0 || is_escaped != (strchr(REGEX_OPERATORS, *rest->at) != NULL))
        return false;

    buffer_add_byte(out, *rest->at);
    *rest = text_after(*rest, 1);
    return true;
}

/* Finds what stands between each ^ and its $. */
static bool read_list(struct text rest, text_vec *literals, struct buffer *names)
{
    text_take(&rest, KEEP_CASE);
    while (text_take(&rest, "^")) {
        const char *start = rest.at;
        while (!text_starts(rest, "$"))
            if (!take_character(&rest, names))
                return false;

        vec_push(literals, text_between(start, rest.at));
        if (text_is(rest, "$"))
            return true;
        if (!text_take(&rest, "$|"))
            return false;
        buffer_add_string(names, ", ");
    }
    return false;
}

bool name_list_describe(struct buffer *out, struct text pattern)
{
    const size_t start = out->count;
    text_vec literals = {0};
    const bool is_list = read_list(pattern, &literals, out);
    if (!is_list)
        out->count = start;

    vec_free(&literals);
    return is_list;
}

static bool is_id(struct text word, struct text rest)
{
    uint64_t number;
    return (rest.length == 0 || word.length >= 3) && text_take_unsigned(&word, &number) &&
           word.length == 0;
}

static void add_widened(struct buffer *out, struct text literal)
{
    while (literal.length) {
        const char *end = text_end(literal);
        const struct text word = text_take_until(&literal, ' ');
        buffer_add(out, is_id(word, literal) ? TEXT(ANY_ID) : word);
        if (text_end(word) != end)
            buffer_add_byte(out, ' ');
    }
}

bool name_list_widen(struct buffer *out, struct text pattern)
{
    text_vec literals = {0};
    struct buffer scratch = {0};
    const bool is_list = read_list(pattern, &literals, &scratch);

    /* Threads that differed only in their ids are now one alternative. */
    struct interner distinct = {0};
    for (size_t i = 0; is_list && i < literals.count; i++) {
        scratch.count = 0;
        add_widened(&scratch, literals.at[i]);
        interner_add(&distinct, buffer_text(&scratch));
    }

    scratch.count = 0;
    for (size_t i = 0; i < distinct.texts.count; i++)
        add_alternative(&scratch, distinct.texts.at[i]);
    buffer_add(out, buffer_text(&scratch));

    interner_free(&distinct);
    vec_free(&scratch);
    vec_free(&literals);
    return is_list;
}

void name_add_lasting(struct buffer *out, struct text name)
{
    const size_t start = out->count;
    while (name.length) {
        const struct text word = text_take_until(&name, ' ');
        if (is_id(word, name))
            continue;
        if (out->count > start)
            buffer_add_byte(out, ' ');
        buffer_add(out, word);
    }

    if (out->count == start)
        buffer_add_string(out, "(no name)");
}

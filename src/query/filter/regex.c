#include "query/filter/regex.h"

#include "base/escape.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { JIT_STACK_FIRST = 32 << 10, JIT_STACK_MOST = 16 << 20 };

struct regex {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack; /* NULL if the regex is interpreted */
    struct buffer subject;  /* see as_utf8() */
};

static bool fail_with_code(struct error *error, const char *what, int code)
{
    PCRE2_UCHAR cause[200];
    pcre2_get_error_message(code, cause, sizeof cause);
    return fail(error, "%s%s", what, (const char *)cause);
}

/* A word at a time. Byte by byte, this was three fifths of a search through long C++ names. */
static bool is_ascii(struct text text)
{
    uint64_t bits = 0;
    for (uint64_t word; text.length >= sizeof word; text = text_after(text, sizeof word)) {
        memcpy(&word, text.at, sizeof word);
        bits |= word;
    }
    for (size_t i = 0; i < text.length; i++)
        bits |= (unsigned char)text.at[i];
    return (bits & UINT64_C(0x8080808080808080)) == 0;
}

/* The text as valid UTF-8, which may be in `room`. Each stray byte has become two. */
static struct text as_utf8(struct text text, struct buffer *room)
{
    if (is_ascii(text))
        return text.length ? text : TEXT("");

    room->count = 0;
    while (text.length)
        utf8_add(room, (uint32_t)abs(utf8_take(&text)));
    return buffer_text(room);
}

/* The place in `text` that is at `offset` in what as_utf8() made of it. */
static const char *place_in(struct text text, size_t offset)
{
    for (size_t passed = 0; passed < offset && text.length;) {
        const size_t length = text.length;
        const bool is_stray = utf8_take(&text) < 0;
        passed += is_stray ? 2 : length - text.length;
    }
    return text.at;
}

static uint32_t library_options(unsigned options)
{
    uint32_t chosen = PCRE2_UTF;
    if (options & REGEX_IGNORE_CASE)
        chosen |= PCRE2_CASELESS;
    if (options & REGEX_PLAIN_TEXT)
        return chosen | PCRE2_LITERAL;
    return chosen | PCRE2_DOLLAR_ENDONLY | PCRE2_DOTALL | PCRE2_NEVER_BACKSLASH_C;
}

struct regex *regex_compile(struct text expression, unsigned options, struct error *error,
                            size_t *error_at)
{
    struct regex *regex = memory_zeroed(1, sizeof *regex);
    const struct text valid = as_utf8(expression, &regex->subject);

    int code;
    PCRE2_SIZE offset;
    regex->code = pcre2_compile((PCRE2_SPTR)valid.at, valid.length, library_options(options), &code,
                                &offset, NULL);
    if (!regex->code) {
        fail_with_code(error, "", code);
        *error_at = (size_t)(place_in(expression, offset) - expression.at);
        regex_free(regex);
        return NULL;
    }

    regex->match = memory_checked(pcre2_match_data_create(1, NULL));
    regex->context = memory_checked(pcre2_match_context_create(NULL));

    /* Where there is no JIT, or the regex says (*NO_JIT), PCRE2 interprets it. */
    size_t compiled_bytes = 0;
    pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE);
    pcre2_pattern_info(regex->code, PCRE2_INFO_JITSIZE, &compiled_bytes);
    if (compiled_bytes > 0) {
        regex->stack = pcre2_jit_stack_create(JIT_STACK_FIRST, JIT_STACK_MOST, NULL);
        pcre2_jit_stack_assign(regex->context, NULL, regex->stack);
    }
    return regex;
}

void regex_free(struct regex *regex)
{
    if (!regex)
        return;

    pcre2_jit_stack_free(regex->stack);
    pcre2_match_context_free(regex->context);
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
    vec_free(&regex->subject);
    free(regex);
}

/* Going straight to the compiled code saves a sixth of a search through a million short names. */
static int run(struct regex *regex, struct text valid)
{
    const PCRE2_SPTR subject = (PCRE2_SPTR)valid.at;
    if (regex->stack)
        return pcre2_jit_match(regex->code, subject, valid.length, 0, 0, regex->match,
                               regex->context);
    return pcre2_match(regex->code, subject, valid.length, 0, PCRE2_NO_UTF_CHECK, regex->match,
                       regex->context);
}

int regex_find(struct regex *regex, struct text subject, struct text *found, struct error *error)
{
    const struct text valid = as_utf8(subject, &regex->subject);
    const int result = run(regex, valid);
    if (result == PCRE2_ERROR_NOMATCH)
        return 0;
    if (result < 0) {
        fail_with_code(error, "the pattern could not be matched: ", result);
        return -1;
    }

    /* With \K a match can end before it starts. */
    const PCRE2_SIZE *range = pcre2_get_ovector_pointer(regex->match);
    const size_t start = range[0], end = MAX(range[0], range[1]);
    if (valid.length == subject.length)
        *found = (struct text){subject.at + start, end - start};
    else
        *found = text_between(place_in(subject, start), place_in(subject, end));
    return 1;
}

bool regex_has_capital(struct text expression)
{
    static const char capital_outside_escapes[] =
        "(?:\\\\[pPNx]\\{[^}]*\\}|\\\\x[[:xdigit:]]{0,2}|\\\\.|\\(\\?P)(*SKIP)(*FAIL)|\\p{Lu}";

    struct error error = {0};
    size_t error_at;
    struct text found;
    struct regex *capital = regex_compile(text_of(capital_outside_escapes), 0, &error, &error_at);
    const bool any = capital && regex_find(capital, expression, &found, &error) > 0;

    regex_free(capital);
    error_clear(&error);
    return any;
}

void regex_add_literal(struct buffer *out, struct text text)
{
    while (text.length) {
        const char *start = text.at;
        const int32_t character = utf8_take(&text);
        if (character_is_unsafe(character)) {
            buffer_printf(out, "\\x{%x}", (unsigned)abs(character));
            continue;
        }

        if (character < 0x80 && strchr(REGEX_OPERATORS, character))
            buffer_add_byte(out, '\\');
        buffer_add(out, text_between(start, text.at));
    }
}

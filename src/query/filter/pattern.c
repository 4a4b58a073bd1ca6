#include "query/filter/pattern.h"

#include "base/escape.h"
#include "base/progress.h"
#include "names/haskell.h"
#include "query/filter/regex.h"
#include "query/filter/selector.h"

#define CALLER_FILTER_PREFIX "cc:"

enum pattern_kind { PATTERN_REGEX, PATTERN_SELECTOR, PATTERN_CALLER_FILTER };

struct pattern {
    enum pattern_kind kind;
    struct regex *regex;      /* NULL if it is not valid, and then: */
    struct error regex_error; /* why not */
    size_t regex_error_at;
    struct regex *plain_text; /* NULL if the regex is plain text itself */
    bool has_backslash;
    char *selector;
    char *module; /* of a caller filter; NULL for any */
};

static bool compile_regex(struct pattern *pattern, const char *typed, struct error *error,
                          size_t *error_at)
{
    const struct text text = text_of(typed);
    const unsigned options = regex_has_capital(text) ? 0 : REGEX_IGNORE_CASE;
    pattern->regex = regex_compile(text, options, &pattern->regex_error, &pattern->regex_error_at);
    if (pattern->regex && !strpbrk(typed, REGEX_OPERATORS))
        return true;

    pattern->has_backslash = strchr(typed, '\\') != NULL;
    pattern->plain_text = regex_compile(text, options | REGEX_PLAIN_TEXT, error, error_at);
    return pattern->plain_text != NULL;
}

/* A star is any run of characters, unless a backslash comes before it. */
static void add_glob(struct buffer *regex, struct text glob)
{
    buffer_add_byte(regex, '^');
    while (glob.length) {
        if (text_take(&glob, "*")) {
            buffer_add_string(regex, ".*");
            continue;
        }
        if (text_starts(glob, "\\*"))
            text_take(&glob, "\\");

        const char *start = glob.at;
        utf8_take(&glob);
        regex_add_literal(regex, text_between(start, glob.at));
    }
    buffer_add_byte(regex, '$');
}

/* The grammar is MODULE.NAME, where MODULE is * or exact, and NAME is a glob. */
static bool compile_caller_filter(struct pattern *pattern, struct text filter, struct error *error,
                                  size_t *error_at)
{
    const bool any_module = text_starts(filter, "*.");
    const size_t module_length = any_module ? 1 : haskell_module_length(filter);
    if (module_length == 0 || filter.length == module_length + 1) {
        *error_at = strlen(CALLER_FILTER_PREFIX) + filter.length;
        return fail(error, "expected MODULE.NAME, such as cc:Data.Map.insert* or cc:*.go");
    }

    pattern->kind = PATTERN_CALLER_FILTER;
    if (!any_module)
        pattern->module = text_copy((struct text){filter.at, module_length});

    struct buffer regex = {0};
    add_glob(&regex, text_after(filter, module_length + 1));
    pattern->regex = regex_compile(buffer_text(&regex), 0, error, error_at);
    vec_free(&regex);
    return pattern->regex != NULL;
}

struct pattern *pattern_compile(const char *typed, struct error *error, size_t *error_at)
{
    struct pattern *pattern = memory_zeroed(1, sizeof *pattern);
    struct text rest = text_of(typed);
    size_t offset = 0;

    if (text_take(&rest, SELECTOR_PREFIX)) {
        pattern->kind = PATTERN_SELECTOR;
        pattern->selector = text_copy(rest);
        return pattern;
    }

    const bool compiled = text_take(&rest, CALLER_FILTER_PREFIX)
                              ? compile_caller_filter(pattern, rest, error, &offset)
                              : compile_regex(pattern, typed, error, &offset);
    if (compiled)
        return pattern;

    if (error_at)
        *error_at = offset;
    pattern_free(pattern);
    return NULL;
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;

    regex_free(pattern->regex);
    regex_free(pattern->plain_text);
    error_clear(&pattern->regex_error);
    free(pattern->selector);
    free(pattern->module);
    free(pattern);
}

bool pattern_check_regex(const struct pattern *pattern, struct error *error, size_t *error_at)
{
    if (!pattern->regex_error.message)
        return true;

    if (error_at)
        *error_at = pattern->regex_error_at;
    return fail(error, "%s", pattern->regex_error.message);
}

/* The screen spells some characters out, as \n or \u00e9, and a user types what it shows. */
static int find_as_shown(struct regex *plain_text, struct text subject, struct error *error)
{
    static escaper *const spellings[] = {escape_plain, escape_ascii};

    struct buffer shown = {0};
    int result = 0;
    for (size_t i = 0; i < LENGTH(spellings) && result == 0; i++) {
        shown.count = 0;
        spellings[i](&shown, subject);
        if (shown.count == subject.length)
            continue;

        struct text found;
        result = regex_find(plain_text, buffer_text(&shown), &found, error);
    }
    vec_free(&shown);
    return result;
}

int pattern_find(struct pattern *pattern, struct text subject, struct text *found,
                 struct error *error)
{
    *found = subject;
    if (pattern->kind == PATTERN_SELECTOR)
        return text_is(subject, pattern->selector);

    int result = 0;
    if (pattern->plain_text)
        result = regex_find(pattern->plain_text, subject, found, error);
    if (result == 0 && pattern->regex)
        result = regex_find(pattern->regex, subject, found, error);
    if (result == 0 && pattern->has_backslash)
        result = find_as_shown(pattern->plain_text, subject, error);
    return result;
}

static int match_in_module(struct pattern *pattern, struct text module, struct text name,
                           struct error *error)
{
    if (pattern->module && !text_is(module, pattern->module))
        return 0;

    /* An SCC pragma on a declaration repeats the module in the label. */
    if (module.length && text_has_prefix(name, module) &&
        text_starts(text_after(name, module.length), "."))
        name = text_after(name, module.length + 1);

    struct text found;
    return regex_find(pattern->regex, name, &found, error);
}

static int match_qualified(struct pattern *pattern, struct text name, struct error *error)
{
    const struct text module = {name.at, haskell_module_length(name)};
    return match_in_module(pattern, module, name, error);
}

static int match_caller_filter(struct pattern *pattern, struct functions *functions, function_id id,
                               struct error *error)
{
    const struct function *function = function_at(functions, id);
    int result;
    if (function->module.length)
        result = match_in_module(pattern, function->module, function_label(functions, id), error);
    else
        result = match_qualified(pattern, function_name(functions, id), error);

    const struct text callee = function_callee(function);
    if (result == 0 && callee.length)
        result = match_qualified(pattern, callee, error);
    return result;
}

static int match_function(struct pattern *pattern, struct functions *functions, function_id id,
                          struct error *error)
{
    if (pattern->kind == PATTERN_CALLER_FILTER)
        return match_caller_filter(pattern, functions, id, error);

    struct text found;
    return pattern_find(pattern, function_name(functions, id), &found, error);
}

bool pattern_select(struct pattern *pattern, struct functions *functions, bool *flags,
                    struct error *error)
{
    if (pattern->kind == PATTERN_SELECTOR) {
        selector_select(text_of(pattern->selector), functions, flags);
        return true;
    }

    const uint32_t count = functions_count(functions);
    for (function_id id = 0; id < count; id++) {
        if (id % 256 == 255 && !progress_poll(id, count))
            return fail(error, "cancelled");
        if (!flags[id])
            continue;

        const int result = match_function(pattern, functions, id, error);
        if (result < 0)
            return false;
        flags[id] = result > 0;
    }
    return true;
}

#include "query/filter/pattern.h"

#include "base/escape.h"
#include "base/progress.h"
#include "names/haskell.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { JIT_STACK_FIRST = 32 << 10, JIT_STACK_MOST = 16 << 20 };

struct pattern {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    bool is_caller_filter;
    char *module; /* of a caller filter; NULL for any */
};

static bool fail_with_code(struct error *error, const char *what, int code)
{
    PCRE2_UCHAR cause[200];
    pcre2_get_error_message(code, cause, sizeof cause);
    return fail(error, "%s%s", what, (const char *)cause);
}

static struct pattern *compile(const char *regex, uint32_t options, struct error *error,
                               size_t *error_at)
{
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)regex, PCRE2_ZERO_TERMINATED,
                      options | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_DOLLAR_ENDONLY |
                          PCRE2_DOTALL | PCRE2_NEVER_BACKSLASH_C,
                      &code, &offset, NULL);
    if (!compiled) {
        fail_with_code(error, "", code);
        *error_at = offset;
        return NULL;
    }
    struct pattern *pattern = memory_zeroed(1, sizeof *pattern);
    pattern->code = compiled;
    pattern->match = memory_checked(pcre2_match_data_create(1, NULL));
    pattern->context = memory_checked(pcre2_match_context_create(NULL));
    /* Where there is no JIT, PCRE2 interprets the pattern. */
    if (pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE) == 0) {
        pattern->stack = pcre2_jit_stack_create(JIT_STACK_FIRST, JIT_STACK_MOST, NULL);
        pcre2_jit_stack_assign(pattern->context, NULL, pattern->stack);
    }
    return pattern;
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_jit_stack_free(pattern->stack);
    pcre2_match_context_free(pattern->context);
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern->module);
    free(pattern);
}

int pattern_find(struct pattern *pattern, struct text subject, struct text *found,
                 struct error *error)
{
    const int result = pcre2_match(pattern->code, (PCRE2_SPTR)(subject.length ? subject.at : ""),
                                   subject.length, 0, 0, pattern->match, pattern->context);
    if (result == PCRE2_ERROR_NOMATCH)
        return 0;
    if (result < 0) {
        fail_with_code(error, "the pattern could not be matched: ", result);
        return -1;
    }
    const PCRE2_SIZE *range = pcre2_get_ovector_pointer(pattern->match);
    *found = (struct text){subject.at + range[0], range[1] > range[0] ? range[1] - range[0] : 0};
    return 1;
}

/* A capital counts only as a literal: not in \W, \p{Lu} or (?P<name>. */
static bool has_capital(const char *regex)
{
    struct error error = {0};
    size_t error_at;
    struct text found;
    struct pattern *capital = compile(
        "(?:\\\\[pPNx]\\{[^}]*\\}|\\\\x[[:xdigit:]]{0,2}|\\\\.|\\(\\?P)(*SKIP)(*FAIL)|\\p{Lu}", 0,
        &error, &error_at);
    const bool any = capital && pattern_find(capital, text_of(regex), &found, &error) > 0;
    pattern_free(capital);
    error_clear(&error);
    return any;
}

static void add_literal(struct buffer *out, struct text text)
{
    while (text.length) {
        const char *start = text.at;
        const int32_t character = utf8_take(&text);
        if (character > 0 && character < 0x80 && strchr("\\^$.|?*+()[]{}", character))
            buffer_add_byte(out, '\\');
        if (character >= 0 && character_is_unsafe(character))
            buffer_printf(out, "\\x{%x}", (unsigned)character);
        else
            buffer_add(out, text_between(start, text.at));
    }
}

void pattern_add_exact(struct buffer *out, struct text name)
{
    struct buffer regex = {0};
    add_literal(&regex, name);
    buffer_printf(out, "%s^%s$", has_capital(buffer_string(&regex)) ? "" : "(?-i)", regex.at);
    vec_free(&regex);
}

/* The grammar is MODULE.NAME, where MODULE is * or exact, and * in NAME is any run of characters.
 */
static struct pattern *compile_caller_filter(struct text filter, struct error *error,
                                             size_t *error_at)
{
    const size_t module = text_starts(filter, "*.") ? 1 : haskell_module_length(filter);
    if (module == 0 || filter.length == module + 1) {
        fail(error, "expected MODULE.NAME, such as cc:Data.Map.insert* or cc:*.go");
        *error_at = strlen("cc:") + filter.length;
        return NULL;
    }
    struct buffer regex = {0};
    buffer_add_string(&regex, "^");
    for (struct text rest = text_after(filter, module + 1); rest.length;) {
        if (text_take(&rest, "*")) {
            buffer_add_string(&regex, ".*");
            continue;
        }
        rest = text_after(rest, text_starts(rest, "\\*"));
        const char *start = rest.at;
        utf8_take(&rest);
        add_literal(&regex, text_between(start, rest.at));
    }
    buffer_add_string(&regex, "$");
    struct pattern *pattern = compile(buffer_string(&regex), 0, error, error_at);
    vec_free(&regex);
    if (pattern) {
        pattern->is_caller_filter = true;
        pattern->module = *filter.at == '*' ? NULL : text_copy((struct text){filter.at, module});
    }
    return pattern;
}

struct pattern *pattern_compile(const char *source, struct error *error, size_t *error_at)
{
    size_t ignored;
    struct text filter = text_of(source);
    error_at = error_at ? error_at : &ignored;
    if (text_take(&filter, "cc:"))
        return compile_caller_filter(filter, error, error_at);
    return compile(source, has_capital(source) ? 0 : PCRE2_CASELESS, error, error_at);
}

static int match_in_module(struct pattern *pattern, struct text module, struct text name,
                           struct error *error)
{
    struct text found;
    if (pattern->module && !text_is(module, pattern->module))
        return 0;
    /* An SCC pragma on a declaration repeats the module in the label. */
    if (module.length && text_has_prefix(name, module) &&
        text_starts(text_after(name, module.length), "."))
        name = text_after(name, module.length + 1);
    return pattern_find(pattern, name, &found, error);
}

static int match_qualified(struct pattern *pattern, struct text name, struct error *error)
{
    return match_in_module(pattern, (struct text){name.at, haskell_module_length(name)}, name,
                           error);
}

static int match_function(struct pattern *pattern, struct functions *functions, function_id id,
                          struct error *error)
{
    const struct function *function = function_at(functions, id);
    struct text found;
    if (!pattern->is_caller_filter)
        return pattern_find(pattern, function_name(functions, id), &found, error);
    const int result =
        function->module.length
            ? match_in_module(pattern, function->module, function_label(functions, id), error)
            : match_qualified(pattern, function_name(functions, id), error);
    const struct text callee = function_callee(function);
    return result == 0 && callee.length ? match_qualified(pattern, callee, error) : result;
}

bool pattern_select(struct pattern *pattern, struct functions *functions, bool *flags,
                    struct error *error)
{
    const uint32_t count = functions_count(functions);
    for (function_id id = 0; id < count; id++) {
        if (id % 256 == 255 && !progress_poll(id, count))
            return fail(error, "cancelled");
        const int result = flags[id] ? match_function(pattern, functions, id, error) : 0;
        if (result < 0)
            return false;
        flags[id] = result > 0;
    }
    return true;
}

#include "query/filter/selector.h"

#include "base/escape.h"
#include "model/origins.h"

#include <inttypes.h>
#include <stdio.h>

enum qualifier { BY_LOCATION = 1, BY_MODULE = 2, BY_START = 4, BY_SYMBOL = 8, BY_INLINING = 16 };

static struct text or_unknown(struct text text)
{
    return text.length ? text : TEXT("?");
}

/* A function that is inlined in one place and called in another has a row for each. */
static struct text inlining_of(const struct function *function)
{
    return function->flags & FUNCTION_INLINED ? TEXT("inlined") : TEXT("called");
}

static void write_qualified(struct buffer *out, struct functions *functions, function_id id,
                            unsigned qualifiers)
{
    const struct function *function = function_at(functions, id);
    escape_plain(out, qualifiers & BY_SYMBOL ? function->symbol : function_name(functions, id));

    if (qualifiers & BY_LOCATION) {
        buffer_add_string(out, " @ ");
        escape_plain(out, or_unknown(function->location));
    }
    if (qualifiers & BY_MODULE) {
        buffer_add_string(out, " in ");
        escape_plain(out, or_unknown(function->module));
    }
    if (qualifiers & BY_START)
        buffer_printf(out, " #%" PRIx64, function->start);
    if (qualifiers & BY_INLINING)
        buffer_printf(out, " #%s", inlining_of(function).at);
    if (qualifiers & ~(unsigned)BY_SYMBOL && function->is_gone)
        buffer_add_string(out, " #gone");
}

static unsigned what_tells_apart(const struct function *one, const struct function *other)
{
    if ((one->flags ^ other->flags) & FUNCTION_INLINED)
        return BY_INLINING;
    if (!text_equal(one->location, other->location) || one->is_gone != other->is_gone)
        return BY_LOCATION;
    if (!text_equal(one->module, other->module))
        return BY_MODULE;
    return one->start != other->start ? BY_START : BY_SYMBOL;
}

void selector_write(struct buffer *out, struct functions *functions, function_id id,
                    const id_vec *others)
{
    const struct text name = function_name(functions, id);
    unsigned qualifiers = 0;
    for (size_t i = 0; i < others->count; i++) {
        const function_id other = others->at[i];
        if (other != id && text_equal(function_name(functions, other), name))
            qualifiers |=
                what_tells_apart(function_at(functions, id), function_at(functions, other));
    }
    write_qualified(out, functions, id, qualifiers);
}

void selector_list_namesakes(const struct profile *profile, function_id id, id_vec *out)
{
    struct functions *functions = profile->functions;
    const struct text name = function_name(functions, id);
    bool *used = profile_functions_used(profile);

    for (function_id other = 0; other < functions_count(functions); other++)
        if (used[other] && text_equal(function_name(functions, other), name))
            vec_push(out, other);
    free(used);
}

static bool take_text(struct text *rest, struct text text)
{
    if (!text_has_prefix(*rest, text))
        return false;
    *rest = text_after(*rest, text.length);
    return true;
}

/* Takes `text` as it is, or in one of the screen's spellings. */
static bool take_spelled(struct text *rest, struct text text)
{
    size_t same = 0;
    while (same < MIN(rest->length, text.length) && rest->at[same] == text.at[same])
        same++;
    if (same == text.length)
        return take_text(rest, text);

    /* A spelling has a backslash where it first departs from the text, or just before. */
    const bool may_be_spelled =
        (same < rest->length && rest->at[same] == '\\') || (same > 0 && rest->at[same - 1] == '\\');
    if (!may_be_spelled)
        return false;

    struct buffer plain = {0}, ascii = {0};
    escape_plain(&plain, text);
    escape_ascii(&ascii, text);
    const bool taken = take_text(rest, buffer_text(&plain)) || take_text(rest, buffer_text(&ascii));
    vec_free(&plain);
    vec_free(&ascii);
    return taken;
}

static bool take_qualifier(struct text *rest, const char *mark, struct text value)
{
    struct text after = *rest;
    if (!text_take(&after, mark) || !take_spelled(&after, or_unknown(value)))
        return false;
    *rest = after;
    return true;
}

/* A qualifier that does not fit is left in `rest`, where it fails the caller's test for the end. */
static bool take_qualifiers(const struct function *function, struct text *rest,
                            unsigned *qualifiers)
{
    char start[sizeof "ffffffffffffffff"];
    snprintf(start, sizeof start, "%" PRIx64, function->start);

    *qualifiers = 0;
    if (take_qualifier(rest, " @ ", function->location))
        *qualifiers |= BY_LOCATION;
    if (take_qualifier(rest, " in ", function->module))
        *qualifiers |= BY_MODULE;
    if (take_qualifier(rest, " #", text_of(start)))
        *qualifiers |= BY_START;
    if (take_qualifier(rest, " #", inlining_of(function)))
        *qualifiers |= BY_INLINING;
    return *qualifiers == 0 || !function->is_gone || text_take(rest, " #gone");
}

static bool take_named(struct text name, const struct function *function, struct text *rest,
                       unsigned *qualifiers)
{
    struct text after = *rest;
    if (!take_spelled(&after, name) || !take_qualifiers(function, &after, qualifiers))
        return false;

    /* Names can hold the separator themselves, so only the function can tell where its own ends. */
    if (after.length && !text_starts(after, PATH_SEPARATOR) && !text_starts(after, " {"))
        return false;
    *rest = after;
    return true;
}

static bool take_function(struct functions *functions, function_id id, struct text *rest,
                          unsigned *qualifiers)
{
    const struct function *function = function_at(functions, id);
    const struct text name = function_name(functions, id);
    if (take_named(name, function, rest, qualifiers))
        return true;
    return name.at != function->symbol.at &&
           take_named(function->symbol, function, rest, qualifiers);
}

bool selector_take(struct functions *functions, function_id id, struct text *rest)
{
    unsigned qualifiers;
    return take_function(functions, id, rest, &qualifiers);
}

bool selector_take_as(struct text name, const struct function *function, struct text *rest)
{
    unsigned qualifiers;
    return take_named(name, function, rest, &qualifiers);
}

static bool selects(struct text selector, struct functions *functions, function_id id)
{
    return selector_take(functions, id, &selector) && selector.length == 0;
}

static bool selects_origin(struct text selector, struct origins *origins, function_id id)
{
    const struct text name = origins_name(origins, id);
    return selector_take_as(name, function_at(origins->functions, id), &selector) &&
           selector.length == 0;
}

void selector_select(struct text selector, struct functions *functions, bool *flags)
{
    const uint32_t count = functions_count(functions);
    bool any = false;
    for (function_id id = 0; id < count && !any; id++)
        any = flags[id] && selects(selector, functions, id);

    struct origins origins = {.functions = functions};
    for (function_id id = 0; id < count; id++) {
        if (!flags[id])
            continue;
        flags[id] = any ? selects(selector, functions, id) : selects_origin(selector, &origins, id);
    }
    origins_free(&origins);
}

static struct text take_step(struct text *path)
{
    const char *end = text_find(*path, PATH_SEPARATOR);
    const struct text step = end ? text_between(path->at, end) : *path;
    *path = text_after(*path, step.length);
    text_take(path, PATH_SEPARATOR);
    return step;
}

/* What a step has in common with the name in it, even if that holds what looks like a qualifier. */
static struct text first_word(struct text text)
{
    return text_take_until(&text, ' ');
}

/* For each of the distinct steps, a function of the renaming that it selects; to be freed. */
static function_id *resolve_steps(const struct interner *steps, struct functions *functions,
                                  const struct renaming *renaming)
{
    struct interner words = {0};
    for (size_t step = 0; step < steps->texts.count; step++)
        interner_add(&words, first_word(steps->texts.at[step]));

    function_id *selected = ids_unset(steps->texts.count);
    for (function_id id = 0; id < renaming->count; id++) {
        if (renaming->to[id] == NO_ID ||
            interner_find(&words, first_word(function_name(functions, id))) == NO_ID)
            continue;
        for (size_t step = 0; step < steps->texts.count; step++)
            if (selected[step] == NO_ID && selects(steps->texts.at[step], functions, id))
                selected[step] = id;
    }

    interner_free(&words);
    return selected;
}

void selector_rename(struct buffer *out, struct text path, struct functions *functions,
                     const struct renaming *renaming)
{
    struct interner steps = {0};
    for (struct text rest = path; rest.length;)
        interner_add(&steps, take_step(&rest));
    function_id *selected = resolve_steps(&steps, functions, renaming);

    function_id caller = NO_ID;
    for (struct text rest = path; rest.length;) {
        const bool is_first = rest.at == path.at;
        struct text step = take_step(&rest);
        const function_id id = selected[interner_find(&steps, step)];
        const bool joins = id != NO_ID && renaming_joins(renaming, caller, id);
        caller = id;
        if (joins)
            continue;

        if (!is_first)
            buffer_add_string(out, PATH_SEPARATOR);
        unsigned qualifiers;
        if (id != NO_ID && renaming->to[id] != id &&
            take_function(functions, id, &step, &qualifiers))
            write_qualified(out, functions, renaming->to[id], qualifiers);
        else
            buffer_add(out, step);
    }

    free(selected);
    interner_free(&steps);
}

#include "session/function_choice.h"

#include "names/arguments.h"
#include "query/filter/renaming.h"

enum { MOST_SUGGESTIONS = 5 };

/* What follows the parameters, such as "const", goes with them. */
static void add_without_arguments(struct buffer *out, struct text name)
{
    size_t from = 0;
    struct text arguments;
    while (name_find_arguments(name, from, &arguments)) {
        buffer_add(out, text_between(name.at + from, arguments.at - 1));
        from = (size_t)(text_end(arguments) + 1 - name.at);
    }

    const struct text rest = text_after(name, from);
    if (from == 0 || !text_starts(rest, " "))
        buffer_add(out, rest);
}

static bool ends_in_parts(struct text whole, const char *parts)
{
    return text_drop(&whole, parts) && (whole.length == 0 || strchr(".:/ ", text_end(whole)[-1]));
}

static bool is_short_for(const char *name, struct text full_name)
{
    if (ends_in_parts(full_name, name))
        return true;

    struct buffer bare = {0};
    add_without_arguments(&bare, full_name);
    const bool is_short = ends_in_parts(buffer_text(&bare), name);
    vec_free(&bare);
    return is_short;
}

static bool is_part_of(const char *name, struct text full_name)
{
    return text_find(full_name, name) != NULL;
}

/* The full names on show that `name` could mean, each once. */
static struct interner candidates(const struct profile *shown, const char *name,
                                  bool (*could_mean)(const char *name, struct text full_name))
{
    struct interner names = {0};
    bool *used = profile_functions_used(shown);
    for (function_id id = 0; id < functions_count(shown->functions); id++)
        if (used[id] && could_mean(name, function_name(shown->functions, id)))
            interner_add(&names, function_name(shown->functions, id));
    free(used);
    return names;
}

/* The same for those that a compiler made of `name`, which the screen calls by it. */
static struct interner candidates_by_origin(const struct profile *shown, const char *name)
{
    struct interner names = {0};
    struct renaming origins = renaming_to_origins(shown);
    for (function_id id = 0; id < origins.count; id++) {
        const function_id origin = origins.to[id];
        if (origin != NO_ID && is_short_for(name, function_name(shown->functions, origin)))
            interner_add(&names, function_name(shown->functions, id));
    }
    renaming_free(&origins);
    return names;
}

static char *list_of(const struct interner *names)
{
    struct buffer list = {0};
    for (size_t i = 0; i < MIN(names->texts.count, MOST_SUGGESTIONS); i++)
        buffer_printf(&list, "%s'%.*s'", i ? ", " : "", TEXT_ARG(names->texts.at[i]));
    if (names->texts.count > MOST_SUGGESTIONS)
        buffer_printf(&list, " and %zu more", names->texts.count - MOST_SUGGESTIONS);
    return buffer_string(&list);
}

static void refuse(const struct profile *shown, const char *name, struct error *error)
{
    struct interner similar = candidates(shown, name, is_part_of);
    char *list = list_of(&similar);
    if (similar.texts.count)
        fail(error, "there is no function '%s'; there is %s", name, list);
    else
        fail(error, "there is no function '%s'; --report flat lists the full names", name);
    free(list);
    interner_free(&similar);
}

bool function_choose(const struct analysis *analysis, const char *name, id_vec *out,
                     struct error *error)
{
    analysis_select(analysis, name, out);
    if (out->count)
        return true;

    struct interner meant = candidates(analysis->shown, name, is_short_for);
    if (meant.texts.count == 0) {
        interner_free(&meant);
        meant = candidates_by_origin(analysis->shown, name);
    }

    if (meant.texts.count == 1) {
        analysis_select(analysis, meant.texts.at[0].at, out);
    } else if (meant.texts.count > 1) {
        char *list = list_of(&meant);
        fail(error, "'%s' could be any of %s; give more of the name", name, list);
        free(list);
    }
    interner_free(&meant);

    if (out->count == 0 && !error->message)
        refuse(analysis->shown, name, error);
    return out->count > 0;
}

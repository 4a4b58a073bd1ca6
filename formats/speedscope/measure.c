#include "formats/speedscope/measure.h"

static bool is_separator(char c)
{
    return c == ' ' || c == '_' || c == '-';
}

void measure_add_metric_name(struct buffer *out, struct text measure)
{
    for (size_t i = 0; i < measure.length; i++) {
        char c = measure.at[i];
        if (is_separator(c))
            c = '_';
        else if (c >= 'A' && c <= 'Z')
            c = (char)(c - 'A' + 'a');
        buffer_add_byte(out, c);
    }
}

static bool is_measure_word(struct text word)
{
    static const char *const words[] = {
        "cpu",        "wall",        "clock",   "time",         "real",          "user",
        "system",     "on",          "off",     "self",         "memory",        "heap",
        "bytes",      "space",       "objects", "samples",      "alloc",         "allocated",
        "allocation", "allocations", "freed",   "deallocation", "deallocations", "inuse",
        "live",       "retained",    "peak",    "profile"};

    for (size_t i = 0; i < LENGTH(words); i++)
        if (text_is(word, words[i]))
            return true;
    return false;
}

/* Every word has to be about measuring, as a thread may well be called "cpu-worker". */
static bool names_a_measure(struct text name)
{
    struct buffer plain = {0};
    measure_add_metric_name(&plain, name);

    bool is_measure = plain.count > 0;
    for (struct text rest = buffer_text(&plain); rest.length && is_measure;)
        is_measure = is_measure_word(text_take_until(&rest, '_'));

    vec_free(&plain);
    return is_measure;
}

struct profile_name profile_name_split(struct text name)
{
    static const char link[] = " profile for "; /* Austin's wording */
    const char *found = text_find(name, link);
    if (found)
        return (struct profile_name){text_between(name.at, found),
                                     text_between(found + strlen(link), text_end(name))};

    const char *bracket = text_find_last(name, '(');
    if (bracket && text_ends(name, ")")) {
        const struct text inside = text_between(bracket + 1, text_end(name) - 1);
        if (names_a_measure(inside))
            return (struct profile_name){inside, text_trim(text_between(name.at, bracket))};
    }

    if (names_a_measure(name))
        return (struct profile_name){name, TEXT("")};
    return (struct profile_name){TEXT(""), name};
}

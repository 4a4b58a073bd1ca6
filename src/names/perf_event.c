#include "names/perf_event.h"

#include "base/memory.h"

static bool has_letter(struct text letters, char letter)
{
    return letters.length > 0 && memchr(letters.at, letter, letters.length) != NULL;
}

static bool are_modifiers(struct text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!has_letter(TEXT("ukhIGHpPSDWebR"), text.at[i]))
            return false;
    return true;
}

/* A tracepoint has a colon too, as in "sched:sched_switch". */
static void take_modifiers(struct perf_event_name *name)
{
    const char *colon = text_find_last(name->event, ':');
    if (!colon)
        return;

    const struct text letters = text_between(colon + 1, text_end(name->event));
    if (are_modifiers(letters)) {
        name->modifiers = letters;
        name->event = text_between(name->event.at, colon);
    }
}

static bool is_sampling_term(struct text term)
{
    static const char *const keys[] = {"freq",       "period",    "time",
                                       "call-graph", "max-stack", "stack-size"};
    const struct text key = text_take_until(&term, '=');
    for (size_t i = 0; i < LENGTH(keys); i++)
        if (text_is(key, keys[i]))
            return true;
    return false;
}

static struct text without_sampling_terms(struct text terms)
{
    for (;;) {
        const char *comma = text_find_last(terms, ',');
        if (!comma)
            return is_sampling_term(terms) ? TEXT("") : terms;
        if (!is_sampling_term(text_between(comma + 1, text_end(terms))))
            return terms;
        terms = text_between(terms.at, comma);
    }
}

/* Either "pmu/event,terms/modifiers" or "event/terms/modifiers". */
static void take_slashes(struct perf_event_name *name)
{
    const char *opening = text_find(name->event, "/");
    const char *closing = text_find_last(name->event, '/');
    if (opening == closing)
        return;

    struct text letters = text_between(closing + 1, text_end(name->event));
    text_take(&letters, ":");
    if (!are_modifiers(letters))
        return;

    const struct text before = text_between(name->event.at, opening);
    const struct text inside = without_sampling_terms(text_between(opening + 1, closing));
    name->modifiers = letters;
    name->event = inside.length ? inside : before;
    if (inside.length && !text_is(before, "cpu"))
        name->pmu = before;
}

struct perf_event_name perf_event_name_parse(struct text name)
{
    struct perf_event_name parsed = {.event = name};
    take_slashes(&parsed);
    take_modifiers(&parsed);
    if (text_is(parsed.event, "cpu-cycles"))
        parsed.event = TEXT("cycles");

    const bool in_user = has_letter(parsed.modifiers, 'u');
    const bool in_kernel = has_letter(parsed.modifiers, 'k');
    if (in_user == in_kernel)
        parsed.scope = SCOPE_EVERYWHERE;
    else
        parsed.scope = in_user ? SCOPE_USER : SCOPE_KERNEL;
    return parsed;
}

bool perf_event_is_hybrid(const struct perf_event_name *name)
{
    /* Intel's cpu_core, cpu_atom and cpu_lowpower; Arm's big.LITTLE; Apple's two kinds. */
    return text_starts(name->pmu, "cpu_") || text_starts(name->pmu, "armv") ||
           text_starts(name->pmu, "apple_");
}

bool perf_event_is_time(const struct perf_event_name *name)
{
    return text_is(name->event, "cpu-clock") || text_is(name->event, "task-clock") ||
           text_is(name->event, "offcpu-time");
}

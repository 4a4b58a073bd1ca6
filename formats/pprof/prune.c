#include "formats/pprof/prune.h"

enum verdict { UNTRIED, KEPT, DROPPED };

static pcre2_code *compile(struct pruner *pruner, struct text pattern)
{
    if (pattern.length == 0)
        return NULL;
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)pattern.at, pattern.length,
                                         PCRE2_ANCHORED | PCRE2_ENDANCHORED, &code, &offset, NULL);
    pruner->failed |= !compiled;
    return compiled;
}

void pruner_start(struct pruner *pruner, struct text drop, struct text keep)
{
    *pruner = (struct pruner){0};
    if (drop.length == 0)
        return;
    pruner->drop = compile(pruner, drop);
    pruner->keep = compile(pruner, keep);
    pruner->match = memory_checked(pcre2_match_data_create(1, NULL));
}

/* pprof matches a name without its parameters. */
static struct text without_parameters(struct text name)
{
    text_take(&name, ".");
    for (struct text rest = name; rest.length;) {
        if (text_take(&rest, "(anonymous namespace)") || text_take(&rest, "operator()"))
            continue;
        if (*rest.at == '(')
            return text_between(name.at, rest.at);
        rest = text_after(rest, 1);
    }
    return name;
}

static bool matches(struct pruner *pruner, const pcre2_code *pattern, struct text name)
{
    if (!pattern || pruner->failed)
        return false;
    const int result =
        pcre2_match(pattern, (PCRE2_SPTR)name.at, name.length, 0, 0, pruner->match, NULL);
    pruner->failed |= result < 0 && result != PCRE2_ERROR_NOMATCH;
    return result >= 0;
}

static bool is_dropped(struct pruner *pruner, struct functions *functions, function_id function)
{
    vec_extend(&pruner->verdicts, (size_t)function + 1);
    uint8_t *verdict = &pruner->verdicts.at[function];
    if (*verdict == UNTRIED) {
        const struct text name = without_parameters(function_name(functions, function));
        const bool dropped =
            matches(pruner, pruner->drop, name) && !matches(pruner, pruner->keep, name);
        *verdict = dropped && !pruner->failed ? DROPPED : KEPT;
    }
    return *verdict == DROPPED;
}

size_t pruner_cut(struct pruner *pruner, struct functions *functions, const id_vec *stack)
{
    if (!pruner->drop)
        return 0;
    /* Matches at the very root stay, or nothing would be left of the stack. */
    size_t cut = stack->count;
    while (cut > 0 && is_dropped(pruner, functions, stack->at[cut - 1]))
        cut--;
    while (cut > 0 && !is_dropped(pruner, functions, stack->at[cut - 1]))
        cut--;
    return cut;
}

void pruner_free(struct pruner *pruner)
{
    pcre2_code_free(pruner->drop);
    pcre2_code_free(pruner->keep);
    pcre2_match_data_free(pruner->match);
    vec_free(&pruner->verdicts);
}

#include "formats/folded/doubts.h"

#include "formats/folded/line.h"
#include "formats/folded/path.h"
#include "formats/folded/weight.h"
#include "formats/scan/tally.h"

#include <math.h>

/* A date or a build's number is out of all proportion to the weights. */
enum { OUTLIER_FACTOR = 1000 };

enum verdict {
    VERDICT_STACK,
    VERDICT_TEXT, /* skipped, with a warning */
    VERDICT_TOTAL /* the sum of the other lines, which is skipped and loses nothing */
};

/* What the roots of the sure stacks look like. A line that looks the same is no stranger. */
struct root_style {
    bool has_blanks, has_prose;
};

static bool says_total(struct text name)
{
    return text_starts(name, "total") || text_starts(name, "Total") || text_starts(name, "TOTAL");
}

static bool could_be_text(struct text name)
{
    if (name.length == 0 || folded_is_code(name))
        return false;
    return is_capital(*name.at) || text_find(name, " ") || says_total(name) ||
           folded_is_prose(name);
}

static void note_root(struct doubts *doubts, const struct folded_line *line)
{
    doubts->stacks++;

    /* A root that is shared has been noted. */
    struct text stack = line->stack;
    if (line->shared_frames == 0)
        interner_add(&doubts->roots, folded_take_frame(&stack));
}

bool doubts_hold(struct doubts *doubts, const struct folded_line *line, uint64_t number)
{
    const double value = decimal_to_double(line->weight);
    if (line->has_separator)
        note_root(doubts, line);
    if (line->has_separator || !could_be_text(folded_without_weight(line->stack))) {
        doubts->sure_weight += value;
        doubts->sure_magnitude += fabs(value);
        return false;
    }

    doubts->held_weight += value;
    vec_push(&doubts->lines, (struct doubtful_line){arena_keep(&doubts->arena, line->text), number,
                                                    doubts->stacks});
    return true;
}

static struct root_style style_of_roots(const struct doubts *doubts)
{
    struct root_style style = {0};
    for (size_t i = 0; i < doubts->roots.texts.count; i++) {
        style.has_blanks |= text_find(doubts->roots.texts.at[i], " ") != NULL;
        style.has_prose |= folded_is_prose(doubts->roots.texts.at[i]);
    }
    return style;
}

static enum verdict judge(const struct doubts *doubts, const struct doubtful_line *line,
                          struct root_style style)
{
    struct text stack = line->text;
    struct decimal number = {0};
    weight_take_last(&stack, &number);
    const struct text name = folded_without_weight(stack); /* or the first of two columns */
    if (interner_find(&doubts->roots, stack) != NO_ID ||
        interner_find(&doubts->roots, name) != NO_ID)
        return VERDICT_STACK;

    const double weight = decimal_to_double(number);
    const double rest = doubts->sure_weight + doubts->held_weight - weight;
    if (says_total(name) && (weight == rest || weight == doubts->sure_weight))
        return VERDICT_TOTAL;
    if (folded_is_prose(name) && !style.has_prose)
        return VERDICT_TEXT;

    const bool is_at_edge = line->stacks_above == 0 || line->stacks_above == doubts->stacks;
    if (!is_at_edge || doubts->stacks == 0)
        return VERDICT_STACK;
    if (weight > doubts->sure_magnitude * OUTLIER_FACTOR)
        return VERDICT_TEXT;

    /* One stack says too little of how roots are named. */
    if (doubts->stacks > 1 && text_find(name, " ") && !style.has_blanks)
        return VERDICT_TEXT;
    return VERDICT_STACK;
}

void doubts_resolve(struct doubts *doubts, struct load *load)
{
    const struct root_style style = style_of_roots(doubts);
    struct tally skipped = {0};
    size_t kept = 0;
    for (size_t i = 0; i < doubts->lines.count; i++) {
        const struct doubtful_line line = doubts->lines.at[i];
        const enum verdict verdict = judge(doubts, &line, style);
        if (verdict == VERDICT_TEXT)
            tally_add(&skipped, AT_LINE(line.number));
        if (verdict == VERDICT_STACK)
            doubts->lines.at[kept++] = line;
    }
    doubts->lines.count = kept;

    tally_warn(&skipped, load, "skipped", "line",
               "of text such as a title (--input-format folded counts it as a stack)");
}

void doubts_free(struct doubts *doubts)
{
    vec_free(&doubts->lines);
    arena_free(&doubts->arena);
    interner_free(&doubts->roots);
}

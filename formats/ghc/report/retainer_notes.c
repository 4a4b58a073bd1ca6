#include "formats/ghc/report/retainer_notes.h"

static bool begins_retainer_note(struct text line)
{
    uint64_t census;
    return text_is(line, "Retainer sets created during profiling:") ||
           (text_take(&line, "Retainer Profiling: ") && text_take_unsigned(&line, &census) &&
            text_starts(line, ", at ") && text_ends(line, " seconds"));
}

static bool is_retainer_note(struct text line)
{
    line = text_trim(line);
    return !line.length || begins_retainer_note(line) || text_starts(line, "Max ") ||
           text_starts(line, "Average number of visits") || text_starts(line, "SET ");
}

static bool detect(struct text head)
{
    for (struct text line; text_take_line(&head, &line);)
        if (begins_retainer_note(text_trim(line)))
            return true;
    return false;
}

bool retainer_notes_fill(struct text head)
{
    return head.length >= DETECTION_BYTES && text_find(head, "Retainer ") && detect(head);
}

void retainer_notes_skip(struct input *input)
{
    struct text line;
    bool begun = false;
    while (input_line(input, &line)) {
        if (begun && !is_retainer_note(line)) {
            input_unread_line(input, line);
            return;
        }
        begun |= begins_retainer_note(text_trim(line));
    }
}

const struct format ghc_retainer_format = {
    .name = "ghc-retainer",
    .description = "GHC retainer notes",
    .detect = detect,
    .refusal = "this holds only GHC's retainer notes (+RTS -hr); open the .hp file of the same "
               "run, or add -p for a call tree"};

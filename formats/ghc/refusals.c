/* Files that GHC writes beside its reports, or in their place, and that hold no call tree. */
#include "formats/ghc/run.h"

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

static bool detect_retainer(struct text head)
{
    for (struct text line; text_take_line(&head, &line);)
        if (begins_retainer_note(text_trim(line)))
            return true;
    return false;
}

/* Leaves the first line after the notes unread. */
static void skip_retainer_notes(struct input *input)
{
    struct text line;
    bool begun = false;
    while (input_line(input, &line)) {
        if (begun && !is_retainer_note(line)) {
            input->at = line.at;
            input->line--;
            return;
        }
        begun |= begins_retainer_note(text_trim(line));
    }
}

/* The notes of a long run fill all that detection sees, and a report may still follow them. */
static bool read_after_retainer_notes(struct load *load)
{
    static const struct format *const reports[] = {&ghc_json_format, &ghc_text_format};
    skip_retainer_notes(load->input);
    input_need(load->input, DETECTION_BYTES);
    for (size_t i = 0; i < LENGTH(reports); i++)
        if (reports[i]->detect(input_unread(load->input))) {
            load->document->format = reports[i]->name;
            return reports[i]->read(load);
        }
    return load_fail_at(load, WHOLE_FILE,
                        "this holds only GHC's retainer notes (+RTS -hr); open the .hp file of "
                        "the same run, or add -p for a call tree");
}

const struct format ghc_retainer_format = {.name = "ghc-retainer",
                                           .description = "GHC report after retainer notes",
                                           .kind = "ghc-report",
                                           .detect = detect_retainer,
                                           .read = read_after_retainer_notes};

static bool detect_ticky(struct text head)
{
    for (struct text line; text_take_line(&head, &line);) {
        line = text_trim(line);
        if (text_starts(line, "Entries ") && text_ends(line, " STG Name") &&
            text_find(line, " Alloc"))
            return true;
    }
    return false;
}

const struct format ghc_ticky_format = {
    .name = "ghc-ticky",
    .description = "GHC ticky report",
    .detect = detect_ticky,
    .refusal = "this is a GHC ticky-ticky report (+RTS -r), which has no time and no call tree; "
               "build with -prof and run with +RTS -p"};

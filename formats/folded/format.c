/* Folded stacks have no signature and are tried last, so they are told from prose by their look. */
#include "formats/export/metric_note.h"
#include "formats/folded/folded.h"
#include "formats/folded/line.h"
#include "formats/folded/weight.h"

enum { LONGEST_PREAMBLE = 20 };

struct evidence {
    size_t preamble;  /* the lines before the first that looks like a stack */
    size_t lines;     /* that one and all after it, of which: */
    size_t weighted;  /* end in a number */
    size_t code;      /* and look like code before it */
    size_t separated; /* and have several frames */
};

static void examine(struct evidence *evidence, struct text line, bool cut)
{
    struct decimal weight;
    const bool weighted = cut || weight_take_last(&line, &weight);
    const bool separated = weighted && folded_has_separator(line);
    const bool code = separated || (weighted && !cut && folded_looks_like_name(line));
    if (!code && evidence->lines == 0) {
        evidence->preamble += !weighted || cut;
        return;
    }
    evidence->lines++;
    evidence->weighted += weighted;
    evidence->code += code;
    evidence->separated += separated;
}

static bool detect(struct text head)
{
    const bool more_follows = head.length >= DETECTION_BYTES;
    struct evidence found = {0};
    for (struct text line; text_take_line(&head, &line);) {
        line = text_trim(line);
        if (text_starts(line, METRIC_NOTE_START))
            return true;
        if (found.lines == 0 && memchr(line.at, '\0', line.length))
            return false;
        if (line.length && !folded_is_comment(line) &&
            (found.lines || !folded_is_from_terminal(line)))
            examine(&found, line, more_follows && head.length == 0);
    }
    if (found.separated && (found.separated * 4 >= found.lines || found.weighted == found.lines))
        return found.preamble <= LONGEST_PREAMBLE && found.weighted * 2 >= found.lines;
    const size_t weightless = found.lines - found.weighted;
    return weightless <= MAX(found.lines / 10, 1) && found.code * 2 > found.preamble + found.lines;
}

const struct format folded_format = {.name = "folded",
                                     .description = "folded stacks",
                                     .detect = detect,
                                     .read = folded_read,
                                     .write = folded_write,
                                     .writes_one_metric = true,
                                     .endings = {".folded", ".collapsed"}};

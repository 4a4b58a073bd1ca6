/* Folded stacks have no signature and are tried last, so they are told from prose by their look. */
#include "formats/folded/folded.h"
#include "formats/folded/weight.h"
#include "formats/metric_note.h"

enum { LONGEST_PREAMBLE = 20 };

struct evidence {
    size_t preamble;  /* the lines before the first that looks like a stack */
    size_t lines;     /* that one and all after it, of which: */
    size_t weighted;  /* end in a number */
    size_t code;      /* and look like code before it */
    size_t separated; /* and have several frames */
};

/* In prose a blank follows a semicolon. */
static bool has_separator(struct text stack)
{
    text_take_until(&stack, ';');
    while (stack.length && is_blank(*stack.at))
        text_take_until(&stack, ';');
    return stack.length > 0;
}

/* One word, or a name with arguments or a place; but not a row of numbers. */
static bool looks_like_function(struct text name)
{
    struct decimal first_column;
    weight_take_last(&name, &first_column);
    if (text_ends(name, ")") || text_find(name, "::"))
        return true;
    const struct text word = text_take_word(&name);
    return word.length && !name.length && !is_digit(*word.at) && !text_ends(word, ":") &&
           !text_ends(word, "=");
}

static void examine(struct evidence *evidence, struct text line, bool cut)
{
    struct decimal weight;
    const bool weighted = cut || weight_take_last(&line, &weight);
    const bool separated = weighted && has_separator(line);
    const bool code = separated || (weighted && !cut && looks_like_function(line));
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
        if (line.length && !folded_is_comment(line))
            examine(&found, line, more_follows && head.length == 0);
    }
    if (found.separated)
        return found.preamble <= LONGEST_PREAMBLE && found.weighted * 2 >= found.lines;
    return found.preamble < found.code && found.weighted * 10 >= found.lines * 9 &&
           found.code * 2 > found.lines;
}

const struct format folded_format = {.name = "folded",
                                     .description = "folded stacks",
                                     .detect = detect,
                                     .read = folded_read,
                                     .write = folded_write,
                                     .endings = {".folded", ".collapsed"}};

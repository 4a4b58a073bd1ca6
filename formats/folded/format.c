/* Folded stacks have no signature, and much other text ends its lines in numbers. So a file must
 * show that it is made of stacks. */
#include "formats/export/metric_note.h"
#include "formats/folded/austin.h"
#include "formats/folded/folded.h"
#include "formats/folded/line.h"
#include "formats/folded/path.h"
#include "formats/folded/weight.h"

/* Each stack of several frames makes up for so many lines of other text around the data. */
enum { MARGIN_PER_STACK = 8, WIDEST_MARGIN = 40 };

enum line_shape {
    SHAPE_STACK, /* several frames and a weight */
    SHAPE_NAME,  /* one frame and a weight */
    SHAPE_PROSE, /* the same, but the frame reads like a sentence */
    SHAPE_OTHER
};

struct evidence {
    size_t lines[SHAPE_OTHER + 1]; /* of each shape */
    size_t comments;
    size_t zeros;        /* single frames with no cost, which a profiler would have left out */
    size_t above, below; /* other lines before the first stack or name, and since the last */
    struct text last_root;
};

/* A row of a table or a log begins with a number, a date or an address, and then a blank. */
static bool begins_with_figure(struct text name)
{
    const struct text word = text_take_word(&name);
    return word.length && is_digit(*word.at) && name.length;
}

/* Several words, with commas or numbers among them. */
static bool has_cells(struct text name)
{
    if (!text_find(name, " "))
        return false;
    if (text_find(name, ",") && !text_find(name, "<"))
        return true;

    while (name.length)
        if (is_digit(*text_take_word(&name).at))
            return true;
    return false;
}

/* A stack that begins like a row counts only if the one before it has the same root. */
static enum line_shape shape_of_stack(struct evidence *evidence, struct text stack)
{
    const struct text root = folded_take_frame(&stack);
    const bool is_shared = text_equal(root, evidence->last_root);
    evidence->last_root = root;
    return is_shared || !begins_with_figure(root) ? SHAPE_STACK : SHAPE_OTHER;
}

/* `gap` is what separates the name from its weight. Tables have tabs or padding there. */
static enum line_shape shape_of_name(struct text name, struct text gap)
{
    name = folded_without_weight(name); /* the first of two columns */
    if (folded_is_code(name))
        return SHAPE_NAME;
    if (!text_is(gap, " ") || name.length == 0 || has_cells(name))
        return SHAPE_OTHER;
    return folded_is_prose(name) ? SHAPE_PROSE : SHAPE_NAME;
}

static enum line_shape shape_of(struct evidence *evidence, struct text line)
{
    struct text stack = line;
    struct decimal weight;
    if (!weight_take_last(&stack, &weight))
        return SHAPE_OTHER;
    if (folded_has_separator(stack))
        return shape_of_stack(evidence, stack);

    evidence->zeros += weight.digits == 0;
    const struct text rest = text_after(line, stack.length);
    return shape_of_name(stack, text_between(rest.at, text_trim_left(rest).at));
}

static bool has_data(const struct evidence *evidence)
{
    return evidence->lines[SHAPE_STACK] || evidence->lines[SHAPE_NAME];
}

static void examine(struct evidence *evidence, struct text line)
{
    if (folded_is_comment(line)) {
        evidence->comments++;
        return;
    }
    if (!has_data(evidence) && folded_is_from_terminal(folded_without_weight(line)))
        return;

    const enum line_shape shape = shape_of(evidence, line);
    evidence->lines[shape]++;
    if (shape != SHAPE_OTHER)
        evidence->below = 0;
    else if (has_data(evidence))
        evidence->below++;
    else
        evidence->above++;
}

static bool is_convincing(const struct evidence *evidence)
{
    const size_t stacks = evidence->lines[SHAPE_STACK];
    const size_t names = evidence->lines[SHAPE_NAME];
    const size_t prose = evidence->lines[SHAPE_PROSE];
    const size_t others = evidence->lines[SHAPE_OTHER];
    const size_t margin = evidence->above + evidence->below;

    /* Names with numbers could be a table under its heading, settings among comments, or the
     * counters of /proc. */
    if (stacks == 0) {
        const bool is_list =
            evidence->above || evidence->comments || evidence->zeros > MAX(names / 4, 2);
        return !is_list && others <= 1 && names > MAX(prose, others);
    }

    const size_t inside = others - margin;
    const size_t allowed = stacks * MARGIN_PER_STACK;
    return inside < stacks + names && inside + prose <= allowed &&
           margin <= MIN(allowed, WIDEST_MARGIN);
}

static bool detect(struct text head)
{
    if (austin_detect(head))
        return true;

    const bool is_whole = head.length < DETECTION_BYTES;
    struct evidence evidence = {0};
    for (struct text line; text_take_line(&head, &line);) {
        line = text_trim(line);
        if (text_starts(line, METRIC_NOTE_START))
            return true;
        if (!has_data(&evidence) && memchr(line.at, '\0', line.length))
            return false;

        /* The head may end inside a line, before its weight, and that may be its only line. */
        if (!is_whole && head.length == 0)
            evidence.lines[SHAPE_STACK] += folded_has_separator(line);
        else if (line.length)
            examine(&evidence, line);
    }
    return is_convincing(&evidence);
}

static bool read_stacks(struct load *load)
{
    if (austin_detect(input_unread(load->input)))
        return austin_read(load);
    return folded_read(load);
}

const struct format folded_format = {.name = "folded",
                                     .description = "folded stacks",
                                     .detect = detect,
                                     .read = read_stacks,
                                     .write = folded_write,
                                     .writes_one_metric = true,
                                     .endings = {".folded", ".collapsed"}};

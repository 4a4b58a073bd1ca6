#include "formats/folded/scan.h"

#include "formats/folded/line.h"
#include "formats/folded/path.h"
#include "formats/folded/weight.h"
#include "formats/scan/word_digits.h"

#include <limits.h>

static size_t shared_length(struct text a, struct text b)
{
    const size_t most = MIN(a.length, b.length);
    size_t length = 0;
    for (; length + WORD_BYTES <= most; length += WORD_BYTES) {
        const uint64_t difference = word_at(a.at + length) ^ word_at(b.at + length);
        if (difference)
            return length + (size_t)__builtin_ctzll(difference) / CHAR_BIT;
    }

    while (length < most && a.at[length] == b.at[length])
        length++;
    return length;
}

/* Leaves in `ends` the frames that the stack shares with the last one. */
static void keep_shared_frames(struct folded_scan *scan, struct text stack)
{
    size_t shared = shared_length(scan->last_stack, stack);
    /* A semicolon that ended a frame last time may be inside one, now that a blank follows it. */
    if (shared && text_starts(text_after(stack, shared), " "))
        shared--;

    while (scan->ends.count && *vec_last(&scan->ends) > shared)
        scan->ends.count--;
}

/* folded_take_frame(), with no call for the usual frame. */
static inline struct text take_frame(struct text *stack)
{
    const char *separator = find_byte(stack->at, text_end(*stack), ';');
    if (!separator || separator[1] == ' ')
        return folded_take_frame(stack);

    const struct text frame = text_between(stack->at, separator);
    *stack = text_after(*stack, frame.length + 1);
    return frame;
}

static void split_stack(struct folded_scan *scan, struct folded_line *line)
{
    const struct text stack = line->stack;
    keep_shared_frames(scan, stack);
    line->shared_frames = (uint32_t)scan->ends.count;

    struct text rest = text_after(stack, scan->ends.count ? *vec_last(&scan->ends) : 0);
    while (rest.length) {
        const struct text name = take_frame(&rest);
        if (name.length == 0)
            continue;
        chunk_names_add(&scan->frames, name);
        vec_push(&scan->ends, (uint32_t)(text_end(name) + 1 - stack.at));
    }
    line->own_frames = (uint32_t)scan->ends.count - line->shared_frames;

    scan->last_stack = stack;
    scan->ends.count = line->has_separator && scan->ends.count ? scan->ends.count - 1 : 0;
}

static struct folded_line *add_line(struct folded_scan *scan, struct text text)
{
    vec_push(&scan->lines, (struct folded_line){.text = text, .stack = text});
    struct folded_line *line = vec_last(&scan->lines);
    line->is_comment = folded_is_comment(text);
    if (line->is_comment)
        return line;

    line->has_weight = weight_take_last(&line->stack, &line->weight);
    line->has_separator = folded_has_separator(line->stack);
    if (line->has_weight)
        split_stack(scan, line);
    return line;
}

static void clear(struct folded_scan *scan)
{
    scan->lines.count = scan->ends.count = 0;
    chunk_names_clear(&scan->frames);
    scan->last_stack = TEXT("");
}

void folded_scan_line(struct folded_scan *scan, struct text line)
{
    clear(scan);
    add_line(scan, line);
}

static void scan_chunk(const void *context, struct chunk *chunk)
{
    (void)context;
    struct folded_scan *scan = chunk->result;
    clear(scan);

    for (struct text text; input_line(&chunk->input, &text);) {
        text = text_trim(text);
        if (text.length == 0)
            continue;

        struct folded_line *line = add_line(scan, text);
        line->number = (uint32_t)chunk->input.line;
        line->is_unfinished = chunk->input.line_unfinished;
    }
    chunk_names_number(&scan->frames, chunk->scratch);
}

void folded_scan_free(struct folded_scan *scan)
{
    vec_free(&scan->lines);
    chunk_names_free(&scan->frames);
    vec_free(&scan->ends);
}

static void free_result(void *result)
{
    folded_scan_free(result);
}

/* The first line of a chunk shares no frames with the one before, so very long lines stay together.
 * With a chunk each, ten stacks of up to 100,000 frames take twice as long. */
static const char *find_start(struct text text)
{
    enum { LONG_LINE = 64 << 10, LONGEST_STRETCH = 8 << 20 };
    for (const char *line = text.at;;) {
        const char *next = chunk_start_at_line(text_between(line, text_end(text)));
        if (!next || next - line < LONG_LINE || next - text.at > LONGEST_STRETCH)
            return next;
        line = next;
    }
}

const struct chunk_scanner folded_scanner = {.find_start = find_start,
                                             .scan = scan_chunk,
                                             .result_size = sizeof(struct folded_scan),
                                             .scratch_size = sizeof(struct name_numbering),
                                             .free_result = free_result,
                                             .free_scratch = name_numbering_free};

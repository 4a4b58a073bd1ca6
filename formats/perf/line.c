#include "formats/perf/line.h"

#include "formats/scan/scan.h"

/* Where a number could be either of two fields, the width that perf pads it to tells which. Each
 * width includes the blank before the field. */
enum { PERIOD_WIDTH = 11, ADDRESS_WIDTH = 17 };
enum { LONGEST_COMM = 15, LARGEST_TID = 1 << 22 };

/* In lower case only, as perf prints them, and with no branch. */
static bool is_hex_digit(char c)
{
    return ((unsigned char)(c - '0') < 10) | ((unsigned char)(c - 'a') < 6);
}

static size_t hex_length(struct text text)
{
    size_t length = 0;
    while (length < text.length && is_hex_digit(text.at[length]))
        length++;
    return length;
}

static bool is_time(struct text word)
{
    uint64_t part;
    return text_take_unsigned(&word, &part) && text_take(&word, ".") &&
           text_take_unsigned(&word, &part) && text_is(word, ":");
}

static bool is_cpu(struct text word)
{
    int64_t cpu;
    return text_take(&word, "[") && text_take_integer(&word, &cpu) && text_is(word, "]");
}

static bool is_event(struct text word)
{
    return word.length > 1 && text_ends(word, ":");
}

/* The thread of "tid" or "pid/tid"; empty for any other word. */
static struct text tid_in(struct text word)
{
    struct text after_pid = word;
    int64_t id;
    if (text_take_integer(&after_pid, &id) && text_take(&after_pid, "/"))
        word = after_pid;
    return text_to_integer(word, &id) ? word : TEXT("");
}

/* "comm tid [cpu]" is read from the right, because a comm may hold anything. */
static void parse_thread(struct text text, struct perf_header *header)
{
    struct text shorter = text;
    if (is_cpu(text_take_last_word(&shorter)))
        text = shorter;
    shorter = text;
    header->tid = tid_in(text_take_last_word(&shorter));
    header->comm = text_trim(header->tid.length ? shorter : text);
}

static bool read_period(struct text word, struct perf_header *header)
{
    header->has_period = !text_starts(word, "-") && text_to_integer(word, &header->period);
    if (!header->has_period)
        header->period = 1;
    return header->has_period;
}

static void parse_after_time(struct text text, struct perf_header *header)
{
    struct text after_first = text;
    const struct text first = text_take_word(&after_first);
    struct text after_second = after_first;
    const bool may_be_period =
        is_event(text_take_word(&after_second)) || text.length - after_first.length < ADDRESS_WIDTH;
    if (may_be_period && read_period(first, header))
        text = after_first;
    header->rest = text;
    const struct text event = text_take_word(&text);
    if (is_event(event)) {
        header->event = (struct text){event.at, event.length - 1};
        header->rest = text;
    }
}

static bool parse_timed(struct text line, struct perf_header *header)
{
    for (struct text rest = line; rest.length;) {
        const struct text word = text_take_word(&rest);
        if (!is_time(word))
            continue;
        *header = (struct perf_header){.form = PERF_WITH_TIME, .period = 1};
        parse_thread(text_between(line.at, word.at), header);
        parse_after_time(rest, header);
        /* A comm may look like a time, and then what follows it makes no sense. */
        if (header->tid.length || header->event.length || !header->rest.length)
            return true;
    }
    return false;
}

/* "comm tid [cpu] period", where a lone number is the tid unless it looks like a period. */
static bool parse_untimed(struct text text, struct perf_header *header)
{
    text = text_trim_right(text);
    struct text before = text;
    const struct text last = text_take_last_word(&before);
    before = text_trim_right(before);
    if (read_period(last, header) &&
        (text.length - before.length >= PERIOD_WIDTH || header->period > LARGEST_TID))
        text = before;
    else
        read_period(TEXT(""), header);
    parse_thread(text, header);
    return header->comm.length && header->comm.length <= LONGEST_COMM &&
           (header->tid.length || header->has_period);
}

static bool parse_with_event(struct text line, struct perf_header *header)
{
    enum { MOST_WORDS = LONGEST_COMM / 2 + 5 };
    struct text rest = line;
    for (int words = 0; rest.length && words < MOST_WORDS; words++) {
        const struct text word = text_take_word(&rest);
        *header = (struct perf_header){
            .form = PERF_WITH_EVENT, .event = {word.at, word.length - 1}, .rest = rest};
        if (is_event(word) && parse_untimed(text_between(line.at, word.at), header))
            return true;
    }
    return false;
}

bool perf_parse_header(struct text line, enum perf_form least, struct perf_header *header)
{
    line = text_trim_left(line);
    if (parse_timed(line, header) || (least <= PERF_WITH_EVENT && parse_with_event(line, header)))
        return true;
    *header = (struct perf_header){.form = PERF_BARE};
    return least == PERF_BARE && parse_untimed(line, header);
}

/* The length of what is inside the parentheses that end `text`, which may nest. */
static size_t last_group_length(struct text text)
{
    size_t depth = 0;
    for (size_t i = text.length; i-- > 0;) {
        depth += text.at[i] == ')';
        if (text.at[i] == '(' && --depth == 0)
            return text.length - i - 2;
    }
    return text.length;
}

/* Removes " (library)" from the end, if it is there with that many bytes inside. */
static bool take_library(struct text *text, size_t length, struct text *library)
{
    if (text->length < length + 3)
        return false;
    const struct text field = text_after(*text, text->length - length - 3);
    if (!is_blank(field.at[0]) || field.at[1] != '(')
        return false;
    *library = (struct text){field.at + 2, length};
    text->length -= field.length;
    return true;
}

static struct text without_offset(struct text symbol)
{
    struct text start = symbol;
    while (start.length && is_hex_digit(start.at[start.length - 1]))
        start.length--;
    return text_ends(start, "+0x") ? (struct text){start.at, start.length - 3} : symbol;
}

/* A tab and a padded address, as perf prints it. The loop has no branch, so it is vectorised. */
static bool has_usual_address(struct text line)
{
    if (line.length <= ADDRESS_WIDTH || *line.at != '\t' || line.at[ADDRESS_WIDTH] != ' ')
        return false;
    const char *field = line.at + 1;
    unsigned char others = 0;
    for (size_t i = 0; i < ADDRESS_WIDTH - 1; i++)
        others |= !(is_hex_digit(field[i]) | (field[i] == ' '));
    return !others && line.at[ADDRESS_WIDTH - 1] != ' ';
}

static bool take_address(struct text *line, struct text *address)
{
    if (has_usual_address(*line)) {
        *address = (struct text){line->at, ADDRESS_WIDTH};
        *line = text_after(*line, ADDRESS_WIDTH);
        return true;
    }
    *address = text_take_word(line);
    return address->length && hex_length(*address) == address->length;
}

bool perf_parse_frame(struct text line, struct text likely_library, struct perf_frame *frame)
{
    *frame = (struct perf_frame){0};
    if (!take_address(&line, &frame->address))
        return false;
    if (text_ends(line, ")")) {
        const size_t likely = likely_library.length;
        const bool as_guessed =
            likely < line.length &&
            text_has_prefix(text_after(line, line.length - likely - 1), likely_library);
        if (!as_guessed || !take_library(&line, likely, &frame->library))
            take_library(&line, last_group_length(line), &frame->library);
    }
    frame->symbol = without_offset(text_trim(line));
    return true;
}

/* A tracepoint's text or a data address may come first, so the frame is at the last address. */
bool perf_parse_sampled_frame(struct text rest, struct perf_frame *frame)
{
    const char *start = text_ends(rest, ")") ? rest.at : NULL;
    for (struct text unread = rest; unread.length;) {
        const char *field = unread.at;
        const struct text word = text_take_word(&unread);
        if (hex_length(word) == word.length && unread.at - field >= ADDRESS_WIDTH)
            start = field;
    }
    return start && perf_parse_frame(text_between(start, text_end(rest)), TEXT(""), frame);
}

bool perf_is_annotation(struct text line)
{
    if (text_ends(line, " (inlined)"))
        text_take_last_word(&line);
    line = text_trim(line);
    return text_ends(line, "]") || ends_in_line_number(line) || text_starts(line, "insn:") ||
           text_starts(line, "ilen:");
}

bool perf_is_side_record(struct text line)
{
    return text_starts(line, "PERF_RECORD_") || text_find(line, " PERF_RECORD_");
}

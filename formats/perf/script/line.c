#include "formats/perf/script/line.h"

#include "formats/perf/recorder.h"
#include "formats/scan/scan.h"

#include <assert.h>

/* Where a number could be either of two fields, the width that perf pads it to tells which. Each
 * width includes the blank before the field. */
enum { PERIOD_WIDTH = 11, ADDRESS_WIDTH = 17 };
enum { LONGEST_COMM = 15, LARGEST_TID = 1 << 22 };

/* In lower case only, as perf prints them, and with no branch. */
static bool is_hex_digit(char c)
{
    return ((unsigned char)(c - '0') < 10) | ((unsigned char)(c - 'a') < 6);
}

static bool is_hex_number(struct text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!is_hex_digit(text.at[i]))
            return false;
    return text.length > 0;
}

static bool consists_of(struct text text, const char *letters)
{
    for (size_t i = 0; i < text.length; i++)
        if (!text.at[i] || !strchr(letters, text.at[i]))
            return false;
    return text.length > 0;
}

static bool is_time(struct text word)
{
    uint64_t part;
    return text_take_unsigned(&word, &part) && text_take(&word, ".") &&
           text_take_unsigned(&word, &part) && text_is(word, ":");
}

static bool is_event(struct text word)
{
    return word.length > 1 && text_ends(word, ":");
}

/* Each take_ function removes its field from the end of the text, if it is there. */

static bool take_cpu(struct text *text, struct perf_header *header)
{
    struct text shorter = *text;
    const struct text word = text_take_last_word(&shorter);
    if (word.length < 3 || !text_starts(word, "[") || !text_ends(word, "]"))
        return false;

    int64_t cpu;
    struct text number = {word.at + 1, word.length - 2};
    if (!text_to_integer(number, &cpu))
        return false;

    while (number.length > 1 && *number.at == '0')
        number = text_after(number, 1);
    header->cpu = number;
    *text = shorter;
    return true;
}

/* "tid" or "pid/tid". */
static bool take_ids(struct text *text, struct perf_header *header)
{
    struct text shorter = *text;
    struct text tid = text_take_last_word(&shorter);
    struct text pid = {0};
    if (text_find_last(tid, '/'))
        pid = text_take_until(&tid, '/');

    int64_t id;
    if (!text_to_integer(tid, &id) || (pid.at && !text_to_integer(pid, &id)))
        return false;

    header->pid = pid;
    header->tid = tid;
    *text = shorter;
    return true;
}

static void take_time_of_day(struct text *text)
{
    struct text shorter = *text;
    const struct text time = text_take_last_word(&shorter);
    if (consists_of(time, "0123456789:.") && text_find(time, ":") &&
        consists_of(text_take_last_word(&shorter), "0123456789-"))
        *text = shorter;
}

/* The letters of -F +misc could end a comm too, unless a number comes before them. */
static void take_misc(struct text *text)
{
    struct text shorter = *text;
    if (!consists_of(text_take_last_word(&shorter), "KUHGgMESp"))
        return;

    struct text before = shorter;
    struct perf_header ignored;
    if (take_cpu(&before, &ignored) || take_ids(&before, &ignored))
        *text = shorter;
}

/* What precedes the time is read from the right, because a comm may hold anything. */
static void parse_thread(struct text text, struct perf_header *header)
{
    if (!take_ids(&text, header)) {
        take_time_of_day(&text);
        take_misc(&text);
        take_cpu(&text, header);
        take_ids(&text, header);
    }
    header->comm = text_trim(text);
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
        *header = (struct perf_header){.form = PERF_WITH_TIME, .time = word, .period = 1};
        parse_thread(text_between(line.at, word.at), header);
        parse_after_time(rest, header);
        /* A comm may look like a time, and then what follows it makes no sense. */
        struct perf_frame frame;
        if (header->tid.length || header->event.length || !header->rest.length ||
            perf_parse_sampled_frame(header->rest, &frame))
            return true;
    }
    return false;
}

/* "comm tid [cpu] period", where a lone number is the tid unless it looks like a period. */
static void parse_untimed(struct text text, struct perf_header *header)
{
    text = text_trim_right(text);
    struct text before = text;
    const struct text last = text_take_last_word(&before);
    before = text_trim_right(before);

    /* The first field of a line has no blank before it. */
    const size_t width = text.length - before.length + (before.length == 0);
    if (read_period(last, header) && (width >= PERIOD_WIDTH || header->period > LARGEST_TID))
        text = before;
    else
        read_period(TEXT(""), header);
    parse_thread(text, header);

    if (header->comm.length > LONGEST_COMM)
        header->form = PERF_NO_HEADER;
    else if (!header->comm.length || !(header->tid.length || header->has_period))
        header->form = PERF_LOOSE;
    else
        header->form = header->event.length ? PERF_WITH_EVENT : PERF_BARE;
}

static bool parse_with_event(struct text line, enum perf_form least, struct perf_header *header)
{
    enum { MOST_WORDS = LONGEST_COMM / 2 + 8 };
    struct text rest = line;
    for (int words = 0; rest.length && words < MOST_WORDS; words++) {
        const struct text word = text_take_word(&rest);
        if (!is_event(word))
            continue;

        *header = (struct perf_header){.event = {word.at, word.length - 1}, .rest = rest};
        parse_untimed(text_between(line.at, word.at), header);

        /* "pool: #2" is a comm. */
        if (header->form == PERF_WITH_EVENT ||
            (header->form >= least && text_trim(rest).length == 0))
            return true;
    }
    return false;
}

/* The blanks before the first or last number that is as wide as an address; NULL for none. */
static const char *find_address_field(struct text text, bool wants_last)
{
    const char *found = NULL;
    for (struct text unread = text; unread.length && (wants_last || !found);) {
        const char *field = unread.at;
        const struct text word = text_take_word(&unread);
        if (unread.at - field >= ADDRESS_WIDTH && is_hex_number(word))
            found = field;
    }
    return found;
}

bool perf_parse_header(struct text line, enum perf_form least, struct perf_header *header)
{
    assert(line.at);
    if (parse_timed(line, header))
        return true;
    if (least == PERF_WITH_TIME)
        return false;

    /* An event ends the header. So does an address, since a symbol may look like any field. */
    const char *address = find_address_field(line, false);
    const struct text fields = address ? text_between(line.at, address) : line;
    if (parse_with_event(fields, least, header)) {
        header->rest = text_between(header->rest.at, text_end(line));
        return true;
    }

    /* An address that is the first field has no indent, unlike a frame of a call chain. */
    struct text after_address = line;
    text_take_word(&after_address);
    const bool is_indented =
        text_starts(line, "\t") || line.length - after_address.length > ADDRESS_WIDTH;
    if (address == line.at && is_indented)
        return false;

    *header = (struct perf_header){.rest = text_after(line, fields.length)};
    parse_untimed(fields, header);
    return header->form >= MAX(least, PERF_LOOSE);
}

uint64_t perf_header_time(const struct perf_header *header)
{
    enum { NANOSECOND_DIGITS = 9 };
    struct text rest = header->time;
    uint64_t seconds, fraction;
    if (!text_take_unsigned(&rest, &seconds) || !text_take(&rest, "."))
        return PERF_NO_TIME;

    /* Microseconds, or with --ns nanoseconds. */
    rest.length = MIN(rest.length, NANOSECOND_DIGITS);
    const char *digits = rest.at;
    if (!text_take_unsigned(&rest, &fraction))
        return PERF_NO_TIME;

    const unsigned missing_digits = NANOSECOND_DIGITS - (unsigned)(rest.at - digits);
    return seconds * power_of_ten(NANOSECOND_DIGITS) + fraction * power_of_ten(missing_digits);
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
static inline bool take_library(struct text *text, size_t length, struct text *library)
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

/* Removes "+0x1f" from the end, if it is there. */
static inline bool take_offset(struct text *text, uint64_t *offset)
{
    struct text before = *text;
    while (before.length && is_hex_digit(before.at[before.length - 1]))
        before.length--;

    struct text digits = text_after(*text, before.length);
    if (!text_drop(&before, "+0x") || !take_hexadecimal(&digits, offset))
        return false;

    text->length = before.length;
    return true;
}

/* The loop has no branch, so it is vectorised. */
bool perf_is_usual_frame(struct text line)
{
    if (line.length <= ADDRESS_WIDTH || *line.at != '\t' || line.at[ADDRESS_WIDTH] != ' ')
        return false;

    const char *field = line.at + 1;
    unsigned char others = 0;
    for (size_t i = 0; i < ADDRESS_WIDTH - 1; i++)
        others |= !(is_hex_digit(field[i]) | (field[i] == ' '));
    return !others && line.at[ADDRESS_WIDTH - 1] != ' ';
}

static bool take_address(struct text *line, uint64_t *address)
{
    struct text digits = text_take_word(line);
    return is_hex_number(digits) && take_hexadecimal(&digits, address);
}

bool perf_parse_frame(struct text line, struct perf_frame *frame)
{
    *frame = (struct perf_frame){0};
    if (!take_address(&line, &frame->address))
        return false;

    if (text_ends(line, ")")) {
        take_library(&line, last_group_length(line), &frame->library);

        /* -F +dsoff adds the place in the library. */
        uint64_t ignored;
        if (frame->library.length)
            take_offset(&frame->library, &ignored);
    }

    struct text symbol = text_trim(line);
    frame->has_offset = take_offset(&symbol, &frame->offset);
    frame->symbol.at = symbol.at;
    frame->symbol.length = symbol.length;
    return true;
}

static bool starts_trailer(struct text word)
{
    return text_is(word, "insn:") || text_is(word, "ilen:") || text_is(word, "IPC:") ||
           text_starts(word, "ABI:") || (text_starts(word, "0x") && text_find(word, "/0x"));
}

/* Other fields may follow the last library, or the symbol if no libraries are printed. */
static struct text without_trailer(struct text text)
{
    const char *end = text_end(text);
    bool in_library = false;
    for (struct text unread = text; unread.length;) {
        const struct text word = text_take_word(&unread);
        if (starts_trailer(word))
            return text_trim_right(text_between(text.at, MIN(end, word.at)));

        in_library |= text_starts(word, "(/") || text_starts(word, "([");
        if (in_library && text_ends(word, ")")) {
            end = text_end(word);
            in_library = text_starts(unread, " (deleted)");
        }
    }
    return text_between(text.at, end);
}

/* A tracepoint's text or a data address may come first, so the frame is at the last address. */
bool perf_parse_sampled_frame(struct text rest, struct perf_frame *frame)
{
    if (!text_ends(rest, ")"))
        rest = without_trailer(rest);

    const char *start = find_address_field(rest, true);
    if (!start && text_ends(rest, ")"))
        start = rest.at;
    if (!start || !perf_parse_frame(text_between(start, text_end(rest)), frame))
        return false;

    frame->is_absolute = true;
    return true;
}

bool perf_parse_source_line(struct text line, struct perf_source_line *source)
{
    *source = (struct perf_source_line){.is_inlined = text_ends(line, " (inlined)")};
    if (source->is_inlined)
        text_take_last_word(&line);

    line = text_trim(line);
    if (!ends_in_line_number(line))
        return text_ends(line, "]");

    int64_t number;
    if (text_to_integer(take_last_digits(&line), &number) && number > 0 && number <= UINT32_MAX) {
        source->file = (struct text){line.at, line.length - 1};
        source->line = (uint32_t)number;
    }
    return true;
}

bool perf_is_trailer(struct text line)
{
    struct text rest = line;
    const struct text first = text_take_word(&rest);
    if (starts_trailer(first))
        return true;

    /* A physical address or the size of a page. */
    const bool is_address = line.length - rest.length >= ADDRESS_WIDTH - 1 && is_hex_number(first);
    const bool is_size = is_digit(*first.at) && consists_of(first, "0123456789KMGB");
    return text_is(first, "N/A") || (is_address && rest.length == 0) ||
           (is_size && !is_digit(first.at[first.length - 1]));
}

bool perf_is_aside(struct text line)
{
    const bool is_source = line.length > 1 && line.at[0] == '|' && is_digit(line.at[1]);
    if (is_source || text_starts(line, "PERF_RECORD_"))
        return true;

    /* The quick search rules out nearly every header. */
    return memchr(line.at, 'P', line.length) && text_find(line, " PERF_RECORD_");
}

/* Recognising the output of `perf script`, which has no signature. */
#include "formats/perf/namesakes.h"
#include "formats/perf/script/line.h"
#include "formats/perf/script/locate.h"
#include "formats/perf/script/read.h"

static struct text next_line(struct text following)
{
    struct perf_source_line source;
    for (struct text line; text_take_line(&following, &line);) {
        line = text_trim_right(line);
        const bool is_source = text_starts(line, "  ") && perf_parse_source_line(line, &source) &&
                               !text_find(text_trim(line), " ");
        if (line.length && !is_source)
            return line;
    }
    return TEXT("");
}

static bool has_hexadecimal_letter(uint64_t address)
{
    for (; address; address /= 16)
        if (address % 16 >= 10)
            return true;
    return false;
}

/* A table's padded number and its unit, as in "Cached:   991960 kB", parse as a frame too. */
static bool is_more_than_a_figure(const struct perf_frame *frame)
{
    return text_starts(frame->library, "/") || text_starts(frame->library, "[") ||
           (frame->symbol.length && has_hexadecimal_letter(frame->address));
}

/* Two lines in a row that each end in an address, padded as perf pads it, and a symbol. */
static bool are_lone_frames(const struct perf_header *header, struct text next)
{
    struct perf_frame first, second;
    if (!text_starts(header->rest, " ") || !perf_parse_sampled_frame(header->rest, &first))
        return false;

    struct perf_header following;
    if (next.length == 0 || !perf_parse_header(next, PERF_LOOSE, &following) ||
        following.form != header->form || !perf_parse_sampled_frame(following.rest, &second))
        return false;
    return is_more_than_a_figure(&first) || is_more_than_a_figure(&second);
}

/* The less a header has to be known by, the more the next line must look like a frame. */
static bool starts_sample(struct text line, struct text next)
{
    struct perf_header header;
    struct perf_frame frame;
    if (perf_is_usual_frame(line))
        return true;
    if (!perf_parse_header(line, PERF_LOOSE, &header))
        return false;

    const bool has_time = header.form == PERF_WITH_TIME;
    const bool has_frame = perf_parse_sampled_frame(header.rest, &frame);
    const bool names_event_and_thread = header.event.length && header.tid.length;
    if (has_time && (has_frame || names_event_and_thread || perf_is_aside(line)))
        return true;
    if ((has_frame && names_event_and_thread) || are_lone_frames(&header, next))
        return true;

    if (header.form == PERF_LOOSE || next.length == 0 || !perf_parse_frame(next, &frame))
        return false;

    /* Words, a number and then more columns are a row of a table. */
    if (header.form == PERF_BARE && header.rest.length)
        return false;

    /* "add 5" is a folded stack. */
    double weight;
    return frame.library.length ||
           (is_blank(*next.at) && !text_to_double(text_take_last_word(&next), &weight));
}

static bool detect(struct text head)
{
    /* Other lines will tell, and to parse the deepest folded stacks here took a tenth of their
     * load. */
    enum { LINES_TRIED = 200, LONGEST_LINE_TRIED = 32 << 10 };
    struct text line;
    for (int tried = 0; tried < LINES_TRIED && text_take_line(&head, &line);) {
        line = text_trim_right(line);
        if (line.length == 0 || line.length > LONGEST_LINE_TRIED || text_starts(line, "# "))
            continue;
        if (starts_sample(line, next_line(head)))
            return true;
        tried++;
    }
    return false;
}

const struct format perf_script_format = {.name = "perf-script",
                                          .description = "perf script output",
                                          .kind = "perf",
                                          .detect = detect,
                                          .read = perf_script_read,
                                          .join = namesakes_join,
                                          .locate = perf_locate};

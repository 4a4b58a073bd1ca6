/* Recognising the output of `perf script`, which has no signature. */
#include "formats/perf/line.h"
#include "formats/perf/locate.h"
#include "formats/perf/script.h"

/* The less a header has to be known by, the more the next line must look like a frame. */
static bool starts_sample(struct text line, struct text following)
{
    struct perf_header header;
    struct perf_frame frame;
    if (!perf_parse_header(line, PERF_BARE, &header))
        return false;
    if (header.form == PERF_WITH_TIME && perf_is_side_record(line))
        return true;
    if (header.event.length && header.tid.length &&
        (header.form == PERF_WITH_TIME || perf_parse_sampled_frame(header.rest, &frame)))
        return true;
    struct text next = {0};
    while (next.length == 0 && text_take_line(&following, &next))
        next = text_trim_right(next);
    if (next.length == 0 || !perf_parse_frame(next, TEXT(""), &frame))
        return header.form == PERF_WITH_TIME && perf_parse_sampled_frame(header.rest, &frame);
    double weight;
    return frame.library.length ||
           (is_blank(*next.at) && !text_to_double(text_take_last_word(&next), &weight));
}

static bool detect(struct text head)
{
    enum { LINES_TRIED = 200 };
    struct text line;
    for (int tried = 0; tried < LINES_TRIED && text_take_line(&head, &line);) {
        line = text_trim_right(line);
        if (line.length == 0 || text_starts(line, "# "))
            continue;
        if (starts_sample(line, head))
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
                                          .locate = perf_locate};

#include "formats/perf/script/scan.h"

void perf_opening_complete(struct perf_opening *opening)
{
    opening->time = perf_header_time(&opening->header);
    opening->has_frame = perf_parse_sampled_frame(opening->header.rest, &opening->frame);
}

static void scan_header(struct perf_scan *scan, struct text line, const char *end)
{
    vec_reserve(&scan->openings, scan->openings.count + 1);
    struct perf_opening *opening = &scan->openings.at[scan->openings.count];
    if (!perf_parse_header(line, PERF_WITH_TIME, &opening->header))
        return;

    perf_opening_complete(opening);
    const uint32_t place = (uint32_t)scan->openings.count++;
    vec_push(&scan->passages, (struct perf_passage){line.at, end, 0, place});
}

/* `library` is that of the latest frame which had one. */
static void scan_frame(struct perf_scan *scan, struct text line, const char *end,
                       struct text *library)
{
    vec_reserve(&scan->frames, scan->frames.count + 1);
    struct perf_frame *frame = &scan->frames.at[scan->frames.count];
    if (!perf_parse_usual_frame(line, library, frame))
        return;

    const uint32_t place = (uint32_t)scan->frames.count++;
    struct perf_passage *last = scan->passages.count ? vec_last(&scan->passages) : NULL;
    if (last && last->frame_count && last->end == line.at) {
        last->end = end;
        last->frame_count++;
    } else {
        vec_push(&scan->passages, (struct perf_passage){line.at, end, 1, place});
    }
}

static void scan_chunk(const void *context, struct chunk *chunk)
{
    (void)context;
    struct perf_scan *scan = chunk->result;
    scan->passages.count = scan->openings.count = scan->frames.count = 0;

    struct input *input = &chunk->input;
    struct text library = TEXT("");
    for (struct text line; input_line(input, &line) && !input->line_unfinished;) {
        line = text_trim_right(line);
        if (text_starts(line, "\t"))
            scan_frame(scan, line, input->at, &library);
        else if (line.length)
            scan_header(scan, line, input->at);
    }
}

static void free_result(void *result)
{
    struct perf_scan *scan = result;
    vec_free(&scan->passages);
    vec_free(&scan->openings);
    vec_free(&scan->frames);
}

const struct chunk_scanner perf_scanner = {.find_start = chunk_start_at_line,
                                           .scan = scan_chunk,
                                           .result_size = sizeof(struct perf_scan),
                                           .free_result = free_result};

#include "formats/perf/script/scan.h"

void perf_opening_complete(struct perf_opening *opening)
{
    opening->time = perf_header_time(&opening->header);
    opening->has_frame = perf_parse_sampled_frame(opening->header.rest, &opening->frame);
}

static bool scan_header(struct perf_scan *scan, struct text line, const char *end)
{
    /* Not in place, where each field would wait for memory that another core has read. */
    struct perf_opening opening;
    if (line.length == 0 || !perf_parse_header(line, PERF_WITH_TIME, &opening.header))
        return false;

    perf_opening_complete(&opening);
    const uint32_t place = (uint32_t)vec_push(&scan->openings, opening);
    vec_push(&scan->passages, (struct perf_passage){line.at, end, 0, place});
    return true;
}

static void scan_frame(struct perf_scan *scan, struct text line, const char *end)
{
    const uint32_t place = chunk_names_add(&scan->frames, line);
    const bool goes_on = scan->passages.count > 0 && vec_last(&scan->passages)->frame_count > 0 &&
                         vec_last(&scan->passages)->end == line.at;
    if (!goes_on)
        vec_push(&scan->passages, (struct perf_passage){.start = line.at, .first = place});

    vec_last(&scan->passages)->end = end;
    vec_last(&scan->passages)->frame_count++;
}

static void scan_chunk(const void *context, struct chunk *chunk)
{
    (void)context;
    struct perf_scan *scan = chunk->result;
    scan->passages.count = scan->openings.count = 0;
    chunk_names_clear(&scan->frames);

    struct input *input = &chunk->input;
    bool follows_header = false;
    for (struct text line; input_line(input, &line) && !input->line_unfinished;) {
        const bool is_indented = text_starts(line, "\t");
        if (is_indented && !follows_header)
            scan_frame(scan, line, input->at);
        follows_header = !is_indented && scan_header(scan, text_trim_right(line), input->at);
    }
    chunk_names_number(&scan->frames, chunk->scratch);
}

static void free_result(void *result)
{
    struct perf_scan *scan = result;
    vec_free(&scan->passages);
    vec_free(&scan->openings);
    chunk_names_free(&scan->frames);
}

const struct chunk_scanner perf_scanner = {.find_start = chunk_start_at_line,
                                           .scan = scan_chunk,
                                           .result_size = sizeof(struct perf_scan),
                                           .scratch_size = sizeof(struct name_numbering),
                                           .free_result = free_result,
                                           .free_scratch = name_numbering_free};

/* The text of `perf script`: for each sample a header line, and then its call chain or nothing.
 *
 *     app 4104 [002] 812.003506: 7000 cycles:u:
 *             1ecd decode+0x25 (/usr/bin/app)
 *             11a8 main+0x16 (/usr/bin/app)
 *
 * -F can leave out any field, and people trim and paste the text. So what a line is depends on the
 * lines before it. */
#include "formats/perf/script/read.h"

#include "formats/perf/recorder.h"
#include "formats/perf/script/scan.h"
#include "formats/perf/script/stack.h"
#include "formats/perf/script/threads.h"
#include "formats/scan/tally.h"

enum line_kind {
    LINE_OTHER,
    LINE_BLANK,
    LINE_STUB, /* the indent of a frame, with the end of the file after it */
    LINE_HEADER,
    LINE_FRAME,
    LINE_SOURCE,
    LINE_TRAILER, /* it takes the place of the blank line after a call chain */
};

/* A sample lasts until the next header, because a recording without -g has no blank lines. */
struct open_sample {
    bool is_open;
    bool has_chain; /* frames on lines of their own, which replace the header's frame */
    enum perf_form form;
    struct buffer event;
    struct printed_thread thread;
    uint64_t time;
    bool has_period;
    int64_t period;
    uint64_t line;
};

struct reader {
    struct load *load;
    struct perf_recorder recorder;
    struct perf_threads threads;
    struct perf_stack stack;
    struct open_sample sample;
    enum line_kind previous;
    enum perf_form form;         /* the most telling of the samples so far */
    uint64_t events_with_chains; /* one bit for each metric */
    struct tally unreadable, split, unlisted;
};

static bool has_samples(const struct reader *reader)
{
    return reader->recorder.events.all_samples > 0;
}

static bool has_frames(const struct reader *reader)
{
    return reader->stack.frames.count > 0;
}

static struct text event_name(const struct open_sample *sample)
{
    if (sample->event.count)
        return buffer_text(&sample->event);
    return text_of(sample->has_period ? "period" : "samples");
}

static void add_sample(struct reader *reader)
{
    const struct open_sample *sample = &reader->sample;
    struct perf_recorder *recorder = &reader->recorder;
    const metric_id metric = perf_events_metric(&recorder->events, reader->load->functions,
                                                event_name(sample), sample->has_period);
    if (metric == NO_ID) {
        tally_add(&reader->unlisted, AT_LINE(sample->line));
        return;
    }

    perf_stack_identify(&reader->stack);
    const id_vec *frames = &reader->stack.identified;
    struct stacks *stacks = builder_stacks(&recorder->builder);
    const uint64_t hash = stacks_expect(stacks, TREE_ROOT, frames->at, frames->count);

    const label_set labels =
        perf_threads_labels(&reader->threads, builder_labels(&recorder->builder), &sample->thread);
    perf_recorder_charge(recorder, metric, sample->period);
    const stack_id stack = stacks_add_expected(stacks, hash, TREE_ROOT, frames->at, frames->count);
    perf_recorder_add(recorder, sample->time, labels, stack);

    reader->form = MAX(reader->form, sample->form);
    reader->events_with_chains |= (uint64_t)sample->has_chain << metric;
}

/* Text above the data, such as "Run 2 results:", can pass for a header that has no time. */
static bool data_has_begun(const struct reader *reader)
{
    const struct open_sample *sample = &reader->sample;
    return has_samples(reader) ||
           (sample->is_open && (sample->form == PERF_WITH_TIME || has_frames(reader)));
}

/* Any short line passes for a loose header, so that needs frames or a known event as well. */
static bool is_convincing(const struct reader *reader)
{
    const struct open_sample *sample = &reader->sample;
    return sample->form > PERF_LOOSE || has_frames(reader) ||
           metrics_find(&reader->recorder.events.metrics, buffer_text(&sample->event)) != NO_ID;
}

static void drop_sample(struct reader *reader)
{
    reader->sample.is_open = false;
    reader->stack.frames.count = 0;
}

static void end_sample(struct reader *reader)
{
    if (reader->sample.is_open && data_has_begun(reader)) {
        if (is_convincing(reader))
            add_sample(reader);
        else
            tally_add(&reader->unreadable, AT_LINE(reader->sample.line));
    }
    drop_sample(reader);
}

static void start_sample(struct reader *reader, const struct perf_opening *opening)
{
    end_sample(reader);

    const struct perf_header *header = &opening->header;
    struct open_sample *sample = &reader->sample;
    sample->is_open = true;
    sample->has_chain = false;
    sample->form = header->form;
    sample->has_period = header->has_period;
    sample->period = header->period;
    sample->line = reader->load->input->line;
    sample->event.count = 0;
    buffer_add(&sample->event, header->event);
    sample->time = opening->time;
    printed_thread_set(&sample->thread, header);

    if (opening->has_frame)
        perf_stack_push(&reader->stack, &opening->frame);
    else
        reader->stack.lacks_library = reader->stack.libraries.count > 0;
}

static bool frame_may_follow(const struct reader *reader)
{
    return reader->previous == LINE_HEADER || reader->previous == LINE_FRAME ||
           reader->previous == LINE_SOURCE;
}

/* All the headers of a file have the same fields, so anything less than they have is no header. */
static enum perf_form least_form(const struct reader *reader, struct text line)
{
    if (text_starts(line, "#"))
        return PERF_WITH_TIME;
    if (!data_has_begun(reader))
        return PERF_LOOSE;

    /* Where only the comm is printed, "worker 1" seems to have a number too. */
    const enum perf_form so_far = MAX(reader->form, reader->sample.form);
    return so_far <= PERF_BARE ? PERF_LOOSE : so_far;
}

static bool could_be_something_else(const struct reader *reader, struct text line,
                                    const struct perf_header *header)
{
    if (header->form > PERF_BARE || header->rest.length)
        return false;

    struct perf_frame frame;
    struct perf_source_line source;
    const bool is_frame = perf_parse_frame(line, &frame) && frame.symbol.length;
    const bool is_source = text_starts(line, "  ") && perf_parse_source_line(line, &source);
    return (is_source || (is_frame && header->form == PERF_LOOSE)) && frame_may_follow(reader);
}

/* False if it does not fit the samples before it. */
static bool accept_header(struct reader *reader, const struct perf_opening *opening)
{
    const struct perf_header *header = &opening->header;
    const struct open_sample *last = &reader->sample;
    const bool follows_fragment =
        !has_samples(reader) && last->form <= PERF_LOOSE && header->form > PERF_LOOSE;
    if (follows_fragment) {
        /* The text starts in the middle of a sample. */
        for (size_t i = 0; i < reader->stack.frames.count; i++)
            tally_add(&reader->unreadable, AT_LINE(last->line));
        drop_sample(reader);
    } else if (header->event.length == 0 && data_has_begun(reader)) {
        const bool lacks_period =
            header->form <= PERF_BARE && last->has_period && !header->has_period;
        if (last->event.count > 0 || lacks_period)
            return false;
    }

    start_sample(reader, opening);
    return true;
}

static bool read_header(struct reader *reader, struct text line, const struct perf_opening *scanned)
{
    if (scanned)
        return accept_header(reader, scanned);

    struct perf_opening opening;
    if (!perf_parse_header(line, least_form(reader, line), &opening.header) ||
        could_be_something_else(reader, line, &opening.header))
        return false;

    perf_opening_complete(&opening);
    return accept_header(reader, &opening);
}

static bool chain_has_ended(const struct reader *reader)
{
    return reader->previous == LINE_BLANK || reader->previous == LINE_TRAILER;
}

static bool header_is_due(const struct reader *reader)
{
    return chain_has_ended(reader) || (!reader->sample.has_chain && has_frames(reader));
}

static bool starts_headless_sample(const struct reader *reader, struct text line)
{
    const bool has_headers = reader->form > PERF_NO_HEADER ||
                             (data_has_begun(reader) && reader->sample.form > PERF_NO_HEADER);
    return !has_headers && (!reader->sample.is_open || chain_has_ended(reader)) &&
           perf_is_usual_frame(line);
}

static bool read_frame(struct reader *reader, struct text line)
{
    struct perf_frame frame;
    if (!reader->sample.is_open || !perf_parse_frame(line, &frame))
        return false;

    /* What is left of a damaged header reads as a frame if its comm is "dd" or "cc1". */
    if (header_is_due(reader) && frame.library.length == 0 && *line.at != '\t')
        return false;

    if (!reader->sample.has_chain)
        reader->stack.frames.count = 0;
    else if (chain_has_ended(reader))
        tally_add(&reader->split, AT_LINE(reader->load->input->line));
    reader->sample.has_chain = true;
    perf_stack_push(&reader->stack, &frame);
    return true;
}

static void read_comment(struct reader *reader, struct text comment)
{
    static const struct {
        const char *label, *key;
    } facts[] = {{"# captured on", "date"},
                 {"# cmdline", "command"},
                 {"# hostname", "host"},
                 {"# perf version", "perf_version"}};

    const struct text label = text_trim(text_take_until(&comment, ':'));
    for (size_t i = 0; i < LENGTH(facts); i++)
        if (text_is(label, facts[i].label))
            document_state(reader->load->document, facts[i].key, text_trim(comment));
}

static void skip_line(struct reader *reader, struct text line)
{
    /* If this was a header, the frames under it are nobody's. */
    if (header_is_due(reader))
        end_sample(reader);

    struct perf_frame frame;
    if (data_has_begun(reader) || (perf_parse_frame(line, &frame) && frame.library.length))
        tally_add(&reader->unreadable, AT_LINE(reader->load->input->line));
}

/* An indented line is then a frame if it can be read as one. */
static bool expects_frame(const struct reader *reader)
{
    return frame_may_follow(reader) && reader->events_with_chains && reader->sample.is_open;
}

/* `scanned` is the line as a header, or NULL if it has not been taken apart. */
static enum line_kind read_line(struct reader *reader, struct text line,
                                const struct perf_opening *scanned)
{
    const bool is_indented = text_starts(line, "\t");
    line = text_trim_right(line);
    if (line.length == 0)
        return is_indented && reader->load->input->line_unfinished ? LINE_STUB : LINE_BLANK;

    const bool in_sample = frame_may_follow(reader);
    if (is_indented && expects_frame(reader) && read_frame(reader, line))
        return LINE_FRAME;

    if (perf_is_aside(line))
        return chain_has_ended(reader) ? reader->previous : LINE_OTHER;
    if (in_sample && !is_indented && !header_is_due(reader) && perf_is_trailer(line))
        return LINE_TRAILER;

    static const struct perf_opening headless = {.header = {.form = PERF_NO_HEADER, .period = 1},
                                                 .time = PERF_NO_TIME};
    if (starts_headless_sample(reader, line))
        start_sample(reader, &headless);
    else if (read_header(reader, line, scanned))
        return LINE_HEADER;
    if (read_frame(reader, line))
        return LINE_FRAME;

    struct perf_source_line source;
    if (text_starts(text_trim_left(line), "#")) {
        read_comment(reader, line);
    } else if (in_sample && perf_parse_source_line(line, &source)) {
        perf_stack_annotate(&reader->stack, &source);
        return LINE_SOURCE;
    } else {
        skip_line(reader, line);
    }
    return LINE_OTHER;
}

static void read_lines(struct reader *reader, const char *end, const struct perf_opening *scanned)
{
    struct input *input = reader->load->input;
    for (struct text line; input->at < end && input_line(input, &line);)
        reader->previous = read_line(reader, line, scanned);
}

/* As read_line() would for each of them. It may stop early. */
static void read_frames(struct reader *reader, const struct perf_scan *scan,
                        const struct perf_passage *passage)
{
    if (!expects_frame(reader) || !reader->sample.has_chain)
        return;

    const size_t count =
        perf_stack_push_lines(&reader->stack, &scan->frames, passage->first, passage->frame_count);
    if (count > 0)
        reader->previous = LINE_FRAME;

    struct input *input = reader->load->input;
    input->line += count;
    input->at = passage->end;
    if (count < passage->frame_count)
        input->at = scan->frames.texts.at[passage->first + count].at;
}

/* The text may be in another core's cache. Fetching ahead saves 2% of the time for 457 MB. */
static void read_chunk(struct reader *reader, const struct perf_scan *scan)
{
    enum { LOOK_AHEAD = 4 };
    const size_t count = scan->passages.count;
    for (size_t i = 0; i < count; i++) {
        const struct perf_passage *coming = &scan->passages.at[MIN(i + LOOK_AHEAD, count - 1)];
        __builtin_prefetch(coming->start);
        __builtin_prefetch(coming->end);

        const struct perf_passage *passage = &scan->passages.at[i];
        read_lines(reader, passage->start, NULL);
        if (passage->frame_count)
            read_frames(reader, scan, passage);
        else
            read_lines(reader, passage->end, &scan->openings.at[passage->first]);
    }
    read_lines(reader, reader->load->input->end, NULL);
}

static bool lacks_its_chain(const struct reader *reader)
{
    if (reader->sample.has_chain)
        return false;

    const metric_id metric =
        metrics_find(&reader->recorder.events.metrics, event_name(&reader->sample));
    if (metric == NO_ID)
        return reader->events_with_chains && !has_frames(reader);
    return reader->events_with_chains >> metric & 1;
}

/* A sound file may lack its last blank line and line break, so only a missing field shows a cut. */
static bool last_sample_is_cut(const struct reader *reader)
{
    const struct input *input = reader->load->input;
    if (!reader->sample.is_open || chain_has_ended(reader))
        return false;
    if (input->status->cut_off || reader->previous == LINE_STUB || lacks_its_chain(reader))
        return true;
    return input->line_unfinished && reader->stack.lacks_library;
}

/* With no blank line after it, the last stack may have lost whole frames. It is likely to have if
 * it ends in a function that many other samples show only with a caller. */
static bool last_stack_seems_short(struct reader *reader)
{
    enum { CONVINCING_SAMPLES = 10 };
    if (chain_has_ended(reader) || !reader->sample.has_chain || !has_frames(reader) ||
        reader->recorder.events.all_samples < CONVINCING_SAMPLES)
        return false;

    perf_stack_identify(&reader->stack);
    const uint32_t *sighting_of = reader->recorder.function_of_frame.at;
    const uint32_t outermost = sighting_of[reader->stack.identified.at[0]];

    const struct stacks *stacks = builder_stacks(&reader->recorder.builder);
    bool has_caller = false;
    for (uint32_t index = 0; index < stacks_count(stacks); index++) {
        const stack_id stack = index | STACK_HAS_FRAMES;
        if (sighting_of[stack_frame(stacks, stack, 0)] == outermost)
            return false;
        for (size_t level = stack_depth(stacks, stack); level-- > 1 && !has_caller;)
            has_caller = sighting_of[stack_frame(stacks, stack, level)] == outermost;
    }
    return has_caller;
}

static void end_last_sample(struct reader *reader)
{
    /* Its next frames may be about to be written. */
    const bool may_go_on = reader->sample.is_open && !chain_has_ended(reader) &&
                           (reader->sample.has_chain || !has_frames(reader));
    if (reader->load->input->status->is_growing && may_go_on)
        return;

    if (last_sample_is_cut(reader)) {
        load_warn(reader->load, "left out the last sample, which is cut off");
        return;
    }

    if (last_stack_seems_short(reader))
        load_warn(reader->load,
                  "the file seems to be cut off here, before the last sample's outer frames");
    end_sample(reader);
}

static void name_frames(struct reader *reader)
{
    function_id *final = perf_stack_resolve(&reader->stack);

    id_vec *function_of_frame = &reader->recorder.function_of_frame;
    for (size_t frame = 0; frame < function_of_frame->count; frame++)
        function_of_frame->at[frame] = final[function_of_frame->at[frame]];
    free(final);
}

static bool finish(struct reader *reader)
{
    struct load *load = reader->load;
    end_last_sample(reader);
    if (!has_samples(reader))
        return load_fail_at(load, WHOLE_FILE, "there is no whole sample in this recording");

    tally_warn(&reader->unreadable, load, "skipped", "line", "with no sample or frame to read");
    tally_warn(&reader->split, load, "ignored", "blank line",
               "inside a stack, where a sample's header may be missing");
    tally_warn(&reader->unlisted, load, "left out", "sample", "of events beyond the first 32");

    name_frames(reader);
    return perf_recorder_finish(&reader->recorder);
}

static void free_known_frames(void *known)
{
    known_frames_free(known);
}

bool perf_script_read(struct load *load)
{
    struct known_frames *known = load_recall(load, sizeof *known, free_known_frames);
    struct reader reader = {.load = load, .stack = {.recorder = &reader.recorder, .known = known}};
    perf_recorder_start(&reader.recorder, load);

    struct chunks *chunks = chunks_open(load->input, &perf_scanner, NULL);
    for (const struct chunk *chunk; (chunk = chunks_next(chunks));)
        read_chunk(&reader, chunk->result);
    chunks_close(chunks);
    const bool read = finish(&reader);

    perf_recorder_free(&reader.recorder);
    perf_threads_free(&reader.threads);
    perf_stack_free(&reader.stack);
    vec_free(&reader.sample.event);
    printed_thread_free(&reader.sample.thread);
    return read;
}

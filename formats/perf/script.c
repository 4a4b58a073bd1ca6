#include "formats/perf/script.h"

#include "formats/perf/stack.h"
#include "formats/scan/tally.h"

/* A stub is the indent of a frame, with the end of the file after it. */
enum line_kind { LINE_OTHER, LINE_BLANK, LINE_STUB, LINE_HEADER, LINE_FRAME };

/* A sample lasts until the next header, because a recording without -g has no blank lines. */
struct sample {
    bool open;
    bool has_chain; /* frames on lines of their own, which replace the header's frame */
    enum perf_form form;
    struct buffer event, thread;
    bool has_period;
    int64_t period;
    uint64_t line;
};

struct charge {
    uint32_t thread;
    metric_id metric;
    int64_t period;
};

struct reader {
    struct load *load;
    struct builder builder;
    struct perf_stack stack;
    struct sample sample;
    struct stack_batch batch;
    struct charge charges[BATCH_STACKS]; /* for the stacks in the batch */
    enum line_kind previous;
    enum perf_form form; /* of the samples so far; anything less is not a header */
    bool has_chains;
    bool frame_lacks_library; /* the latest one, though earlier frames had one */
    int64_t samples[METRIC_LIMIT];
    struct tally unreadable, split, unlisted;
};

static bool is_clock(struct text event)
{
    return text_starts(event, "cpu-clock") || text_starts(event, "task-clock");
}

static metric_id metric_of_sample(struct reader *reader)
{
    const struct sample *sample = &reader->sample;
    struct text name = buffer_text(&sample->event);
    if (name.length == 0)
        name = text_of(sample->has_period ? "period" : "samples");
    const metric_id known = metrics_find(&reader->builder.metrics, name);
    if (known != NO_ID || memchr(name.at, '\0', name.length))
        return known;
    struct metric metric = {.name = functions_keep(reader->load->functions, name),
                            .unit = sample->has_period ? "count" : "samples"};
    if (sample->has_period && is_clock(name)) {
        metric.unit = "nanoseconds";
        metric.nanoseconds = 1;
    }
    return builder_add_metric(&reader->builder, &metric);
}

static bool has_samples(const struct reader *reader)
{
    return reader->builder.metrics.count > 0;
}

static void build_batch(struct reader *reader)
{
    const size_t count = stack_batch_build(&reader->batch, &reader->builder);
    for (size_t i = 0; i < count; i++) {
        const struct charge *charge = &reader->charges[i];
        builder_add_in_thread(&reader->builder, charge->thread, reader->batch.leaf[i],
                              charge->metric, charge->period);
    }
}

static void add_sample(struct reader *reader)
{
    const struct sample *sample = &reader->sample;
    const metric_id metric = metric_of_sample(reader);
    if (metric == NO_ID) {
        tally_add(&reader->unlisted, AT_LINE(sample->line));
        return;
    }
    const uint32_t thread = builder_thread(&reader->builder, buffer_text(&sample->thread));
    reader->charges[perf_stack_move(&reader->stack, &reader->batch)] =
        (struct charge){thread, metric, sample->period};
    if (stack_batch_is_full(&reader->batch))
        build_batch(reader);
    reader->samples[metric]++;
    reader->form = MAX(reader->form, sample->form);
    reader->has_chains |= sample->has_chain;
}

/* Text above the data, such as "Run 2 results:", can pass for a header that has no time. */
static bool data_has_begun(const struct reader *reader)
{
    const struct sample *sample = &reader->sample;
    return has_samples(reader) || (sample->open && (sample->form == PERF_WITH_TIME ||
                                                    !perf_stack_is_empty(&reader->stack)));
}

static void end_sample(struct reader *reader)
{
    if (reader->sample.open && data_has_begun(reader))
        add_sample(reader);
    reader->sample.open = false;
    perf_stack_clear(&reader->stack);
}

static void push_frame(struct reader *reader, const struct perf_frame *frame)
{
    reader->frame_lacks_library = frame->library.length == 0 && reader->stack.library.count > 0;
    perf_stack_push(&reader->stack, frame);
}

static void start_sample(struct reader *reader, const struct perf_header *header)
{
    struct sample *sample = &reader->sample;
    *sample = (struct sample){.open = true,
                              .form = header->form,
                              .event = sample->event,
                              .thread = sample->thread,
                              .has_period = header->has_period,
                              .period = header->period,
                              .line = reader->load->input->line};
    sample->event.count = sample->thread.count = 0;
    buffer_add(&sample->event, header->event);
    buffer_add(&sample->thread, header->comm);
    if (header->comm.length && header->tid.length)
        buffer_add_byte(&sample->thread, ' ');
    buffer_add(&sample->thread, header->tid);
    struct perf_frame frame;
    if (perf_parse_sampled_frame(header->rest, &frame))
        push_frame(reader, &frame);
    else
        reader->frame_lacks_library = reader->stack.library.count > 0;
}

static bool read_header(struct reader *reader, struct text line)
{
    struct perf_header header;
    const enum perf_form so_far =
        data_has_begun(reader) ? MAX(reader->form, reader->sample.form) : PERF_BARE;
    if (!perf_parse_header(line, text_starts(line, "#") ? PERF_WITH_TIME : so_far, &header))
        return false;
    if (header.event.length == 0 && reader->sample.event.count > 0 && data_has_begun(reader))
        return false;
    end_sample(reader);
    start_sample(reader, &header);
    return true;
}

static bool header_is_due(const struct reader *reader)
{
    return reader->previous == LINE_BLANK ||
           (!reader->sample.has_chain && reader->stack.frames.count > 0);
}

static bool read_frame(struct reader *reader, struct text line)
{
    struct perf_frame frame;
    if (!reader->sample.open ||
        !perf_parse_frame(line, buffer_text(&reader->stack.library), &frame))
        return false;
    /* What is left of a damaged header reads as a frame if its comm is "dd" or "cc1". */
    if (header_is_due(reader) && frame.library.length == 0 && *line.at != '\t')
        return false;
    if (!reader->sample.has_chain)
        perf_stack_clear(&reader->stack);
    else if (reader->previous == LINE_BLANK)
        tally_add(&reader->split, AT_LINE(reader->load->input->line));
    reader->sample.has_chain = true;
    push_frame(reader, &frame);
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
    if (data_has_begun(reader) ||
        (perf_parse_frame(line, TEXT(""), &frame) && frame.library.length))
        tally_add(&reader->unreadable, AT_LINE(reader->load->input->line));
}

static enum line_kind read_line(struct reader *reader, struct text line)
{
    const bool indented = text_starts(line, "\t");
    line = text_trim_right(line);
    if (line.length == 0)
        return indented && reader->load->input->line_unfinished ? LINE_STUB : LINE_BLANK;
    const bool expects_frame = reader->previous == LINE_FRAME || reader->previous == LINE_HEADER;
    if (indented && expects_frame && reader->has_chains && read_frame(reader, line))
        return LINE_FRAME;
    if (perf_is_side_record(line))
        return LINE_OTHER;
    if (read_header(reader, line))
        return LINE_HEADER;
    if (read_frame(reader, line))
        return LINE_FRAME;
    if (text_starts(text_trim_left(line), "#"))
        read_comment(reader, line);
    else if (!expects_frame || !perf_is_annotation(line))
        skip_line(reader, line);
    return LINE_OTHER;
}

/* A sound file may lack its last blank line and line break, so only a missing field shows a cut. */
static bool last_sample_is_cut(const struct reader *reader)
{
    const struct input *input = reader->load->input;
    if (!reader->sample.open || reader->previous == LINE_BLANK)
        return false;
    if (input->status->cut_off || reader->previous == LINE_STUB ||
        (reader->has_chains && !reader->sample.has_chain))
        return true;
    return input->line_unfinished && reader->frame_lacks_library;
}

/* With no blank line after it, the last stack may have lost whole frames. It is likely to have if
 * it ends in a function that many other samples show only with a caller. */
static bool last_stack_seems_short(struct reader *reader)
{
    enum { CONVINCING_SAMPLES = 10 };
    const struct builder *builder = &reader->builder;
    const struct perf_stack *stack = &reader->stack;
    if (reader->previous == LINE_BLANK || !reader->sample.has_chain || stack->inlined.count ||
        stack->frames.count == 0 || reader->samples[0] < CONVINCING_SAMPLES)
        return false;
    build_batch(reader);
    bool has_caller = false;
    for (node_id node = 0; node < builder->count; node++) {
        if (builder->function[node] != *vec_last(&stack->frames))
            continue;
        if (builder->parent[node] == TREE_ROOT)
            return false;
        has_caller = true;
    }
    return has_caller;
}

static void end_last_sample(struct reader *reader)
{
    if (last_sample_is_cut(reader)) {
        load_warn(reader->load, "left out the last sample, which is cut off");
        return;
    }
    if (last_stack_seems_short(reader))
        load_warn(reader->load,
                  "the file seems to be cut off here, before the last sample's outer frames");
    end_sample(reader);
}

static void describe_metrics(struct reader *reader)
{
    struct metrics *metrics = &reader->builder.metrics;
    int64_t all = 0;
    for (metric_id metric = 0; metric < metrics->count; metric++) {
        const int64_t samples = reader->samples[metric];
        const uint64_t mean_period = reader->builder.magnitude[metric] / (uint64_t)samples;
        metrics->at[metric].per_sample = (int64_t)MAX(mean_period, 1);
        if (samples > reader->samples[metrics->preferred])
            metrics->preferred = metric;
        all += samples;
    }
    document_state_number(reader->load->document, "samples", all);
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
    build_batch(reader);
    describe_metrics(reader);
    perf_stack_name_nodes(&reader->stack, &reader->builder);
    load->document->profile = builder_finish(&reader->builder, load->error);
    return load->document->profile != NULL;
}

bool perf_script_read(struct load *load)
{
    struct reader reader = {.load = load, .stack.binaries = &load->document->binaries};
    builder_start(&reader.builder, load->functions, NULL);
    load->document->title = "perf";
    for (struct text line; input_line(load->input, &line);)
        reader.previous = read_line(&reader, line);
    const bool read = finish(&reader);
    builder_discard(&reader.builder);
    perf_stack_free(&reader.stack);
    stack_batch_free(&reader.batch);
    vec_free(&reader.sample.event);
    vec_free(&reader.sample.thread);
    return read;
}

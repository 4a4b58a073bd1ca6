/*  Austin 2          P12;T7f1c;main (app.py);L3 300
 *  Austin 2 --full   P12;T7f1c;main (app.py);L3 300 4096 -1024     time, allocated, freed
 *  Austin 3 --full   P12;T0:12;app.py:main:3 300,0,4096            time, idle, change in memory */
#include "formats/folded/austin.h"

#include "formats/export/metric_note.h"
#include "formats/folded/line.h"
#include "formats/folded/path.h"
#include "formats/scan/tally.h"
#include "model/builder.h"

enum layout { LAYOUT_NONE, LAYOUT_ONE_FIGURE, LAYOUT_FULL_2, LAYOUT_FULL_3 };

/* Each layout has the first few of these. With one figure, the file does not say what it is. */
enum { TIME, ALLOCATED, FREED, CPU, MOST_METRICS };

struct austin_sample {
    struct text stack;
    int64_t values[MOST_METRICS];
};

static struct metrics metrics_of(enum layout layout)
{
    if (layout == LAYOUT_ONE_FIGURE)
        return (struct metrics){.at = {{.name = "weight", .unit = "count"}}, .count = 1};
    return (struct metrics){
        .at = {[TIME] = {.name = "time", .unit = "microseconds", .nanoseconds = 1000},
               [ALLOCATED] = {.name = "alloc", .unit = "bytes"},
               [FREED] = {.name = "freed", .unit = "bytes"},
               [CPU] = {.name = "cpu", .unit = "microseconds", .nanoseconds = 1000}},
        .count = layout == LAYOUT_FULL_3 ? MOST_METRICS : CPU};
}

static bool begins_with_thread(struct text line)
{
    uint64_t process;
    return text_take(&line, "P") && text_take_unsigned(&line, &process) && text_take(&line, ";T");
}

static bool is_line_number(struct text frame)
{
    int64_t number;
    return text_take(&frame, "L") && text_to_integer(frame, &number);
}

static bool parse_joined_figures(struct text figures, int64_t *values)
{
    int64_t idle, memory;
    if (!text_to_integer(text_take_until(&figures, ','), &values[TIME]) ||
        !text_to_integer(text_take_until(&figures, ','), &idle) ||
        !text_to_integer(figures, &memory))
        return false;

    values[CPU] = idle ? 0 : values[TIME];
    values[ALLOCATED] = MAX(memory, 0);
    values[FREED] = MAX(-memory, 0);
    return true;
}

static enum layout parse_sample(struct text line, struct austin_sample *sample)
{
    if (!begins_with_thread(line))
        return LAYOUT_NONE;

    int64_t *values = sample->values;
    const struct text last = text_take_last_word(&line);
    sample->stack = text_trim_right(line);
    if (parse_joined_figures(last, values))
        return LAYOUT_FULL_3;

    int64_t figure;
    if (!text_to_integer(last, &figure))
        return LAYOUT_NONE;
    if (!text_to_integer(text_take_last_word(&line), &values[ALLOCATED])) {
        values[0] = figure;
        return LAYOUT_ONE_FIGURE;
    }

    if (!text_to_integer(text_take_last_word(&line), &values[TIME]))
        return LAYOUT_NONE;
    values[FREED] = MAX(figure, -figure);
    sample->stack = text_trim_right(line);
    return LAYOUT_FULL_2;
}

/* The layout of the first sample that is not plain folded stacks. */
static enum layout layout_of(struct text head)
{
    for (struct text line; text_take_line(&head, &line);) {
        struct austin_sample sample = {0};
        const enum layout layout = parse_sample(text_trim(line), &sample);
        if (layout == LAYOUT_NONE && folded_has_separator(line))
            return LAYOUT_NONE;
        if (layout == LAYOUT_FULL_2 || layout == LAYOUT_FULL_3)
            return layout;
        if (layout == LAYOUT_ONE_FIGURE && is_line_number(folded_last_frame(sample.stack)))
            return layout;
    }
    return LAYOUT_NONE;
}

bool austin_detect(struct text head)
{
    return !text_find(head, METRIC_NOTE_START) && layout_of(head) != LAYOUT_NONE;
}

/* As a frame, "L3" would take the self cost of every function that has a third line. */
static void find_frames(struct functions *functions, struct text stack, id_vec *frames)
{
    frames->count = 0;
    while (stack.length) {
        const struct text frame = folded_take_frame(&stack);
        if (frame.length && !is_line_number(frame))
            vec_push(frames, functions_add_named(functions, frame));
    }
}

bool austin_read(struct load *load)
{
    struct input *input = load->input;
    const enum layout layout = layout_of(input_unread(input));
    const struct metrics metrics = metrics_of(layout);
    struct builder builder;
    builder_start(&builder, load->functions, &metrics);

    id_vec frames = {0};
    struct tally skipped = {0};
    bool in_data = false;
    for (struct text line; input_line(input, &line);) {
        line = text_trim(line);
        if (line.length == 0 || folded_is_comment(line))
            continue;

        struct austin_sample sample = {0};
        const bool is_cut = input->line_unfinished && input->status->cut_off;
        in_data |= begins_with_thread(line);
        if (is_cut || parse_sample(line, &sample) != layout) {
            if (in_data)
                tally_add(&skipped, AT_LINE(input->line));
            continue;
        }

        find_frames(load->functions, sample.stack, &frames);
        const node_id node = builder_stack(&builder, frames.at, frames.count);
        for (metric_id metric = 0; metric < metrics.count; metric++)
            builder_add(&builder, node, metric, sample.values[metric]);
    }
    vec_free(&frames);

    tally_warn(&skipped, load, "skipped", "line", "without Austin's figures");
    load->document->title = "Austin";
    load->document->profile = builder_finish(&builder, load->error);
    return load->document->profile != NULL;
}

#include "formats/dumps/dump.h"

#include "formats/scan/scan.h"

static const struct dialect *const dialects[] = {&bpftrace_dialect, &bcc_dialect,
                                                 &dtrace_dialect,   &macos_dialect,
                                                 &jstack_dialect,   &goroutine_dialect};

static const struct dialect *dialect_of(const char *format)
{
    size_t i = 0;
    while (i + 1 < LENGTH(dialects) && strcmp(dialects[i]->format, format) != 0)
        i++;
    assert(strcmp(dialects[i]->format, format) == 0);
    return dialects[i];
}

bool dump_read(struct load *load)
{
    const struct dialect *dialect = dialect_of(load->document->format);
    struct dump dump = {.load = load, .state = memory_zeroed(1, dialect->state_size)};
    builder_start(&dump.builder, load->functions, NULL);
    builder_add_metric(&dump.builder,
                       &(struct metric){.name = "samples", .unit = "samples", .per_sample = 1});

    for (struct text line; input_line(load->input, &line);)
        dialect->take_line(&dump, text_trim_right(line));
    if (dialect->finish)
        dialect->finish(&dump);
    if (dump.functions.count)
        dump_drop_stack(&dump);
    tally_warn(&dump.dropped, load, "skipped", "stack", "for being cut off or damaged");

    if (builder_samples(&dump.builder)->count > 0)
        load->document->profile = builder_finish(&dump.builder, load->error);
    else
        load_fail_at(load, WHOLE_FILE, "there is no whole stack with a count");

    builder_discard(&dump.builder);
    free(dump.state);
    vec_free(&dump.functions);
    vec_free(&dump.frames);
    vec_free(&dump.labels);
    vec_free(&dump.scratch);
    return load->document->profile != NULL;
}

bool dump_has_line(struct text head, bool (*test)(struct text line, struct text following))
{
    for (struct text line; text_take_line(&head, &line);)
        if (line.length && test(text_trim_right(line), head))
            return true;
    return false;
}

void dump_add_frame(struct dump *dump, const struct dump_frame *frame)
{
    struct functions *functions = dump->load->functions;
    const struct function function = {
        .symbol = frame->name, .module = frame->module, .location = frame->file};
    vec_push(&dump->functions, functions_add(functions, &function));

    struct frame place = {0};
    if (frame->file.length && frame->line > 0 && frame->line <= UINT32_MAX) {
        place.file = functions_keep(functions, frame->file);
        place.line = (uint32_t)frame->line;
        dump->has_lines = true;
    }
    vec_push(&dump->frames, stacks_add_frame(builder_stacks(&dump->builder), &place));
}

static void reverse_frames(struct dump *dump, size_t first, size_t count)
{
    if (count > 0) {
        ids_reverse(dump->functions.at + first, count);
        ids_reverse(dump->frames.at + first, count);
    }
}

void dump_move_to_leaf(struct dump *dump, size_t first)
{
    const size_t depth = dump->functions.count;
    reverse_frames(dump, 0, first);
    reverse_frames(dump, first, depth - first);
    reverse_frames(dump, 0, depth);
}

void dump_add_label(struct dump *dump, struct text key, struct text value)
{
    enum { LABEL_LIMIT = 64 };
    const label_id label = labels_add(builder_labels(&dump->builder), key, value);
    for (size_t i = 0; i < dump->labels.count; i++)
        if (dump->labels.at[i] == label)
            return;

    if (dump->labels.count < LABEL_LIMIT)
        vec_push(&dump->labels, label);
}

void dump_charge(struct dump *dump, metric_id metric, int64_t count)
{
    struct builder *builder = &dump->builder;
    const size_t depth = dump->functions.count;
    reverse_frames(dump, 0, depth);
    const node_id node = builder_stack(builder, dump->functions.at, depth);
    const stack_id stack =
        stacks_add(builder_stacks(builder), node, dump->frames.at, dump->has_lines ? depth : 0);
    reverse_frames(dump, 0, depth);

    int64_t values[METRIC_LIMIT] = {0};
    values[metric] = count;
    const label_set labels =
        labels_set(builder_labels(builder), dump->labels.at, dump->labels.count);
    builder_add_sample(builder, (struct sample){NO_TIME, stack, labels}, values);
    dump->last_count = count;
}

void dump_end_stack(struct dump *dump, int64_t count)
{
    dump_charge(dump, 0, count);
    dump_clear_stack(dump);
}

void dump_drop_stack(struct dump *dump)
{
    tally_add(&dump->dropped, AT_LINE(dump->load->input->line));
    dump_clear_stack(dump);
}

void dump_clear_stack(struct dump *dump)
{
    dump->functions.count = dump->frames.count = dump->labels.count = 0;
    dump->has_lines = false;
}

bool dump_count_is_cut(const struct dump *dump, int64_t count)
{
    return dump->load->input->line_unfinished && count < dump->last_count;
}

struct text name_without_offset(struct text name)
{
    const char *plus = text_find_last(name, '+');
    if (!plus || plus == name.at)
        return name;

    uint64_t offset;
    struct text digits = text_between(plus + 1, text_end(name));
    const bool is_number = text_take(&digits, "0x") ? take_hexadecimal(&digits, &offset)
                                                    : text_take_unsigned(&digits, &offset);
    return is_number && digits.length == 0 ? text_between(name.at, plus) : name;
}

#include "formats/export/metric_note.h"
#include "formats/folded/folded.h"
#include "formats/folded/line.h"
#include "formats/folded/path.h"
#include "formats/folded/weight.h"
#include "formats/scan/tally.h"
#include "model/stack_batch.h"

static const struct metric plain_weight = {.name = "weight", .unit = "count"};

/* "main;worker 1 25" is a comparison only if every line ends in two numbers. While that may be
 * so, the last frame of each line waits here with its numbers. */
struct undecided {
    id_vec parents;
    struct buffer leaves; /* a line for each parent */
};

struct reader {
    struct load *load;
    struct builder builder, baseline;
    struct folded_path path;
    struct stack_batch batch;
    struct decimal weights[BATCH_STACKS]; /* of the stacks in the batch */
    struct undecided undecided;
    bool one_column; /* for certain */
    bool overflowed;
    uint64_t stacks;
    struct tally weightless;
    VEC(struct decimal) stated_totals; /* one for each export that the file is made of */
};

static void add_weight(struct reader *reader, struct builder *builder, node_id node,
                       struct decimal weight)
{
    reader->overflowed |= !weight_add(builder, node, weight);
}

static void build_batch(struct reader *reader)
{
    const size_t count = stack_batch_build(&reader->batch, &reader->builder);
    for (size_t i = 0; i < count; i++)
        add_weight(reader, &reader->builder, reader->batch.leaf[i], reader->weights[i]);
}

static void add_stack(struct reader *reader, struct text stack, struct decimal weight)
{
    const id_vec *frames = &reader->path.frames;
    folded_path_set(&reader->path, reader->load->functions, stack);
    reader->weights[stack_batch_add(&reader->batch, frames->at, frames->count)] = weight;
    if (stack_batch_is_full(&reader->batch))
        build_batch(reader);
}

/* The baseline's nodes are copies, so that one id serves both trees. */
static void add_to_baseline(struct reader *reader, node_id node, struct decimal weight)
{
    const struct builder *original = &reader->builder;
    for (node_id next = reader->baseline.count; next < original->count; next++)
        builder_append(&reader->baseline, original->parent[next], original->function[next]);
    add_weight(reader, &reader->baseline, node, weight);
}

static void decide(struct reader *reader, bool two_columns)
{
    struct text leaves = buffer_text(&reader->undecided.leaves);
    for (size_t i = 0; i < reader->undecided.parents.count; i++) {
        struct text leaf = text_take_until(&leaves, '\n');
        struct decimal before = {0}, after = {0};
        weight_take_last(&leaf, &after);
        if (two_columns)
            weight_take_last(&leaf, &before);
        node_id node = reader->undecided.parents.at[i];
        if (leaf.length)
            node = builder_child(&reader->builder, node,
                                 functions_add_named(reader->load->functions, leaf));
        add_weight(reader, &reader->builder, node, after);
        if (two_columns)
            add_to_baseline(reader, node, before);
    }
    vec_free(&reader->undecided.parents);
    vec_free(&reader->undecided.leaves);
    reader->one_column = !two_columns;
}

static void postpone(struct reader *reader, struct text line)
{
    const char *separator = text_find_last(line, ';');
    const struct text callers = text_between(line.at, separator ? separator + 1 : line.at);
    folded_path_set(&reader->path, reader->load->functions, callers);
    const node_id parent =
        builder_stack(&reader->builder, reader->path.frames.at, reader->path.frames.count);
    vec_push(&reader->undecided.parents, parent);
    buffer_add(&reader->undecided.leaves, text_after(line, callers.length));
    buffer_add_byte(&reader->undecided.leaves, '\n');
}

static void read_comment(struct reader *reader, struct text comment)
{
    struct metrics *metrics = &reader->builder.metrics;
    struct decimal total;
    if (reader->stacks == 0 &&
        metric_note_read(comment, reader->load->functions, &metrics->at[0], &metrics->estimate)) {
        reader->one_column = true;
    } else if (text_take(&comment, FOLDED_TOTAL_START)) {
        comment = text_take_until(&comment, ')');
        if (weight_take_last(&comment, &total))
            vec_push(&reader->stated_totals, total);
    }
}

/* A line with several frames and no weight is damage, wherever it is. */
static bool is_preamble(struct text line, bool weighted)
{
    return folded_is_from_terminal(line) || (!weighted && !folded_has_separator(line));
}

/* A last line with no line break is common, so only other evidence shows it to be cut. */
static bool is_cut(const struct reader *reader, bool two_columns)
{
    const struct input *input = reader->load->input;
    return input->line_unfinished &&
           (input->status->cut_off || (!two_columns && reader->undecided.parents.count > 1));
}

static void read_stack(struct reader *reader, struct text line)
{
    struct text stack = line;
    struct decimal weight, other;
    const bool weighted = weight_take_last(&stack, &weight);
    if (reader->stacks == 0 && !reader->one_column && is_preamble(line, weighted))
        return;
    struct text shorter = stack;
    const bool two_columns = weighted && !reader->one_column && weight_take_last(&shorter, &other);
    if (is_cut(reader, two_columns)) {
        load_warn(reader->load, "skipped the last line, which is cut off");
        return;
    }
    if (!weighted) {
        tally_add(&reader->weightless, AT_LINE(reader->load->input->line));
        return;
    }
    reader->stacks++;
    if (two_columns) {
        postpone(reader, line);
        return;
    }
    if (!reader->one_column)
        decide(reader, false);
    add_stack(reader, stack, weight);
}

static void check_total(const struct reader *reader, const struct profile *profile)
{
    const unsigned decimals = profile->metrics.at[0].decimals;
    int64_t stated = 0, part;
    for (size_t i = 0; i < reader->stated_totals.count; i++)
        if (decimal_scale(reader->stated_totals.at[i], (int)decimals, &part))
            stated = saturating_add(stated, part);
    if (reader->stated_totals.count == 0 || stated == profile_total(profile, 0))
        return;
    struct buffer message = {0};
    buffer_add_string(&message, "the weights add up to ");
    buffer_add_fixed(&message, profile_total(profile, 0), decimals);
    buffer_add_string(&message, ", but the file states a total of ");
    buffer_add_fixed(&message, stated, decimals);
    load_warn_at(reader->load, WHOLE_FILE, "%s: it is cut off or edited", buffer_string(&message));
    vec_free(&message);
}

static bool finish(struct reader *reader)
{
    struct load *load = reader->load;
    if (!reader->one_column && reader->stacks == 0)
        return load_fail_at(load, WHOLE_FILE,
                            "not in the format of folded stacks: no line ends in a weight");
    if (!reader->one_column)
        decide(reader, true);
    build_batch(reader);
    if (reader->overflowed)
        return load_fail_at(load, WHOLE_FILE,
                            "the weights overflow 64 bits when they are added up");
    tally_warn(&reader->weightless, load, "skipped", "line", "with no weight");
    load->document->profile = builder_finish(&reader->builder, load->error);
    if (!load->document->profile)
        return false;
    check_total(reader, load->document->profile);
    if (!reader->one_column)
        load->document->baseline = builder_finish(&reader->baseline, load->error);
    return reader->one_column || load->document->baseline;
}

bool folded_read(struct load *load)
{
    const struct metrics metrics = {.at = {plain_weight}, .count = 1};
    struct reader reader = {.load = load};
    builder_start(&reader.builder, load->functions, &metrics);
    builder_start(&reader.baseline, load->functions, &metrics);
    for (struct text line; !reader.overflowed && input_line(load->input, &line);) {
        line = text_trim(line);
        if (folded_is_comment(line))
            read_comment(&reader, line);
        else if (line.length)
            read_stack(&reader, line);
    }
    const bool read = finish(&reader);
    builder_discard(&reader.builder);
    builder_discard(&reader.baseline);
    folded_path_free(&reader.path);
    stack_batch_free(&reader.batch);
    vec_free(&reader.undecided.parents);
    vec_free(&reader.undecided.leaves);
    vec_free(&reader.stated_totals);
    return read;
}

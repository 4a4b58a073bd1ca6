#include "formats/export/metric_note.h"
#include "formats/folded/doubts.h"
#include "formats/folded/folded.h"
#include "formats/folded/line.h"
#include "formats/folded/path.h"
#include "formats/folded/scan.h"
#include "formats/folded/weight.h"
#include "formats/scan/tally.h"
#include "model/stack_batch.h"

/* The callers of a line's last frame, in each of the two trees. */
struct parents {
    node_id profile, baseline;
};

/* "main;worker 1 25" is a comparison only if every line ends in two numbers. While that may be
 * so, the last frame of each line waits here with its numbers. */
struct undecided {
    VEC(struct parents) parents;
    struct buffer leaves; /* a line for each of them */
};

struct reader {
    struct load *load;
    struct weighted_tree profile, baseline;
    const struct folded_scan *scan; /* that holds the line in hand */
    size_t next_frame;              /* the first of that line's own frames in it */
    id_vec frames;                  /* the functions of the last line that was counted */
    struct stack_batch batch;
    struct decimal weights[BATCH_STACKS]; /* of the stacks in the batch */
    struct undecided undecided;
    struct doubts doubts;
    bool one_column; /* for certain */
    bool is_export;  /* of proftui's own */
    bool in_data;    /* past any text above the stacks */
    bool overflowed;
    struct tally weightless;
    VEC(struct decimal) stated_totals; /* one for each export that the file is made of */
};

static void add_weight(struct reader *reader, struct weighted_tree *tree, node_id node,
                       struct decimal weight)
{
    reader->overflowed |= !weighted_tree_add(tree, node, weight);
}

static void build_batch(struct reader *reader)
{
    const size_t count = stack_batch_build(&reader->batch, &reader->profile.builder);
    for (size_t i = 0; i < count; i++)
        add_weight(reader, &reader->profile, reader->batch.leaf[i], reader->weights[i]);
}

/* Makes `frames` those of the line in hand, less `left_out` at the leaf's end. */
static void find_functions(struct reader *reader, const struct folded_line *line, size_t left_out)
{
    const size_t count = line->own_frames - left_out;
    id_vec *frames = &reader->frames;
    assert(line->shared_frames <= frames->count);
    frames->count = line->shared_frames + count;
    vec_reserve(frames, frames->count);

    for (size_t i = 0; i < count; i++)
        frames->at[line->shared_frames + i] = chunk_names_function(
            reader->load->functions, &reader->scan->frames, reader->next_frame + i);
}

static void add_stack(struct reader *reader, const struct folded_line *line)
{
    const id_vec *frames = &reader->frames;
    find_functions(reader, line, 0);
    reader->weights[stack_batch_add(&reader->batch, frames->at, frames->count)] = line->weight;
    if (stack_batch_is_full(&reader->batch))
        build_batch(reader);
}

static void add_leaf(struct reader *reader, struct weighted_tree *tree, node_id parent,
                     struct text leaf, struct decimal weight)
{
    node_id node = parent;
    if (leaf.length)
        node = builder_child(&tree->builder, parent,
                             functions_add_named(reader->load->functions, leaf));
    add_weight(reader, tree, node, weight);
}

static void decide(struct reader *reader, bool two_columns)
{
    struct text leaves = buffer_text(&reader->undecided.leaves);
    for (size_t i = 0; i < reader->undecided.parents.count; i++) {
        const struct parents parents = reader->undecided.parents.at[i];
        struct text leaf = text_take_until(&leaves, '\n');
        struct decimal before = {0}, after = {0};
        weight_take_last(&leaf, &after);
        if (two_columns) {
            weight_take_last(&leaf, &before);
            add_leaf(reader, &reader->baseline, parents.baseline, leaf, before);
        }
        add_leaf(reader, &reader->profile, parents.profile, leaf, after);
    }

    vec_free(&reader->undecided.parents);
    vec_free(&reader->undecided.leaves);
    reader->one_column = !two_columns;
}

static void postpone(struct reader *reader, const struct folded_line *line)
{
    const struct text leaf = folded_last_frame(line->text);
    const id_vec *callers = &reader->frames;
    find_functions(reader, line, 1);

    const struct parents parents = {
        builder_stack(&reader->profile.builder, callers->at, callers->count),
        builder_stack(&reader->baseline.builder, callers->at, callers->count)};
    vec_push(&reader->undecided.parents, parents);
    buffer_add(&reader->undecided.leaves, leaf);
    buffer_add_byte(&reader->undecided.leaves, '\n');
}

static bool may_have_two_columns(const struct reader *reader, struct text stack)
{
    struct decimal before;
    return !reader->one_column && weight_take_last(&stack, &before);
}

static void count_line(struct reader *reader, const struct folded_line *line)
{
    reader->in_data = true;
    if (may_have_two_columns(reader, line->stack)) {
        postpone(reader, line);
        return;
    }
    if (!reader->one_column)
        decide(reader, false);
    add_stack(reader, line);
}

static void read_comment(struct reader *reader, struct text comment)
{
    struct weighted_tree *tree = &reader->profile;
    struct decimal total;
    if (!reader->in_data &&
        metric_note_read(comment, reader->load->functions, &tree->metric, &tree->estimate)) {
        reader->one_column = true;
        reader->is_export = true;
    } else if (text_take(&comment, FOLDED_TOTAL_START)) {
        comment = text_take_until(&comment, ')');
        if (weight_take_last(&comment, &total))
            vec_push(&reader->stated_totals, total);
    }
}

/* A line with several frames and no weight is damage, wherever it is. */
static bool is_preamble(const struct folded_line *line)
{
    return folded_is_from_terminal(line->stack) || (!line->has_weight && !line->has_separator);
}

/* A last line with no line break is common, so only other evidence shows it to be cut. */
static bool is_cut(const struct reader *reader, const struct folded_line *line)
{
    if (!line->is_unfinished)
        return false;
    const bool lacks_column =
        reader->undecided.parents.count > 1 && !may_have_two_columns(reader, line->stack);
    return reader->load->input->status->cut_off || lacks_column;
}

static void read_stack(struct reader *reader, const struct folded_line *line)
{
    struct load *load = reader->load;
    if (!reader->in_data && !reader->is_export && is_preamble(line))
        return;

    if (is_cut(reader, line))
        load_warn(load, "skipped the last line, which is cut off");
    else if (!line->has_weight)
        tally_add(&reader->weightless, AT_LINE(load->input->line));
    else if (!doubts_hold(&reader->doubts, line, load->input->line))
        count_line(reader, line);
}

static void read_chunk(struct reader *reader, const struct chunk *chunk)
{
    const struct folded_scan *scan = chunk->result;
    reader->scan = scan;
    reader->next_frame = 0;

    for (size_t i = 0; i < scan->lines.count && !reader->overflowed; i++) {
        const struct folded_line *line = &scan->lines.at[i];
        reader->load->input->line = chunk->lines_before + line->number;
        if (line->is_comment)
            read_comment(reader, line->text);
        else
            read_stack(reader, line);
        reader->next_frame += line->own_frames;
    }
}

/* An export's own total tells whether the doubtful lines are part of it. */
static bool states_more_than_is_sure(const struct reader *reader)
{
    double stated = 0;
    for (size_t i = 0; i < reader->stated_totals.count; i++)
        stated += decimal_to_double(reader->stated_totals.at[i]);
    return stated != reader->doubts.sure_weight;
}

static void count_doubtful_lines(struct reader *reader)
{
    struct doubts *doubts = &reader->doubts;
    const bool is_forced = reader->load->options->format != NULL;
    if (!is_forced && !(reader->is_export && states_more_than_is_sure(reader)))
        doubts_resolve(doubts, reader->load);

    struct buffer padded = {0};
    struct folded_scan scan = {0};
    reader->scan = &scan;
    reader->next_frame = 0;
    for (size_t i = 0; i < doubts->lines.count; i++) {
        padded.count = 0;
        buffer_add(&padded, doubts->lines.at[i].text);
        memset(buffer_room(&padded, INPUT_PADDING), 0, INPUT_PADDING);

        folded_scan_line(&scan, buffer_text(&padded));
        count_line(reader, &scan.lines.at[0]);
    }
    reader->scan = NULL;
    folded_scan_free(&scan);
    vec_free(&padded);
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
    count_doubtful_lines(reader);
    if (!reader->in_data && !reader->is_export)
        return load_fail_at(load, WHOLE_FILE,
                            "not in the format of folded stacks: no line ends in a weight");

    if (!reader->one_column)
        decide(reader, true);
    build_batch(reader);
    if (reader->overflowed)
        return load_fail_at(load, WHOLE_FILE,
                            "the weights overflow 64 bits when they are added up");

    tally_warn(&reader->weightless, load, "skipped", "line", "with no weight");
    load->document->profile = weighted_tree_finish(&reader->profile, load->error);
    if (!load->document->profile)
        return false;
    check_total(reader, load->document->profile);

    if (!reader->one_column)
        load->document->baseline = weighted_tree_finish(&reader->baseline, load->error);
    return reader->one_column || load->document->baseline;
}

bool folded_read(struct load *load)
{
    struct reader reader = {.load = load};
    weighted_tree_start(&reader.profile, load->functions);
    weighted_tree_start(&reader.baseline, load->functions);

    struct chunks *chunks = chunks_open(load->input, &folded_scanner, NULL);
    for (const struct chunk *chunk; !reader.overflowed && (chunk = chunks_next(chunks));)
        read_chunk(&reader, chunk);
    chunks_close(chunks);
    const bool read = finish(&reader);

    doubts_free(&reader.doubts);
    builder_discard(&reader.profile.builder);
    builder_discard(&reader.baseline.builder);
    vec_free(&reader.frames);
    stack_batch_free(&reader.batch);
    vec_free(&reader.undecided.parents);
    vec_free(&reader.undecided.leaves);
    vec_free(&reader.stated_totals);
    return read;
}

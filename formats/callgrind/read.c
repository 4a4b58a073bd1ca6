/* Callgrind's format, which cachegrind, Xdebug and several converters write too. */
#include "formats/callgrind/reader.h"

static bool detect(struct text head)
{
    enum { MOST_LINES = 200 };
    bool has_events = false, has_other_key = false;
    struct text line;
    for (int number = 0; number < MOST_LINES && text_take_line(&head, &line); number++) {
        has_events |= text_starts(line, "events:");
        has_other_key |= text_starts(line, "fn=") || text_starts(line, "positions:") ||
                         text_starts(line, "cmd:") || text_starts(line, "summary:");
        if (text_is(line, "# callgrind format") || (has_events && has_other_key))
            return true;
    }
    return false;
}

static void note_damage(struct callgrind_reader *reader)
{
    tally_add(&reader->damaged, AT_LINE(reader->load->input->line));
}

static bool is_cost_line(struct text line)
{
    return is_digit(*line.at) || *line.at == '+' || *line.at == '-' || *line.at == '*';
}

/* Whatever precedes the events: line, such as a shell prompt, is no damage. */
static bool read_other_line(struct callgrind_reader *reader, struct text line)
{
    struct text key = {line.at, 0};
    while (key.length < line.length && key.at[key.length] >= 'a' && key.at[key.length] <= 'z')
        key.length++;
    struct text value = text_after(line, key.length);
    if (key.length && text_take(&value, ":"))
        return callgrind_read_header(reader, key, value);
    if (!reader->header.has_events || text_starts(line, "#") || text_starts(line, "===="))
        return true;
    if (!text_take(&value, "=") || !callgrind_read_setting(reader, key, value))
        note_damage(reader);
    return true;
}

/* Where the file should have gone on, the last number of an unfinished line may be cut short. */
static bool is_cut_off(const struct callgrind_reader *reader)
{
    return reader->load->input->line_unfinished &&
           (callgrind_has_footer(&reader->header) ||
            (reader->sums.may_be_tree && !reader->has_main));
}

static bool read_lines(struct callgrind_reader *reader)
{
    struct input *input = reader->load->input;
    for (struct text line; input_line(input, &line);) {
        line = text_trim_left(line);
        if (line.length == 0)
            continue;
        if (!is_cost_line(line) || !reader->header.has_events) {
            if (!read_other_line(reader, line))
                return false;
        } else if (!is_cut_off(reader) && !callgrind_read_cost_line(reader, line)) {
            note_damage(reader);
        }
    }
    if (reader->pending_calls >= 0 && !callgrind_has_footer(&reader->header))
        load_warn(reader->load, "the file is cut off: the cost of its last call is missing");
    return reader->header.has_events || load_fail(reader->load, "there is no events: line");
}

/* Xdebug's {main} block lists every call that has no caller yet, and a summary follows it. This
 * looks at the block while it is still open. */
static void check_main(const struct callgrind_reader *reader)
{
    const struct sums *sums = &reader->sums;
    if (sums->may_be_tree && reader->in_first_main && reader->header.summary == 0 &&
        sums->block_callees.count < sums->invocations.pending.count)
        load_warn(reader->load,
                  "the file is cut off: %zu of the calls that {main} made are missing",
                  sums->invocations.pending.count - sums->block_callees.count);
}

static void warn_of_losses(const struct callgrind_reader *reader)
{
    const struct tally undefined = {.count = reader->objects.undefined + reader->files.undefined +
                                             reader->functions.undefined};
    tally_warn(&reader->damaged, reader->load, "skipped", "damaged line", "");
    tally_warn(&undefined, reader->load, "gave only a number to", "name",
               "whose definition is missing");
    callgrind_check_end(reader);
}

static bool read_callgrind(struct load *load)
{
    struct callgrind_reader reader = {
        .load = load,
        .header = {.position_count = 1, .address_column = POSITION_LIMIT},
        .object = NO_ID,
        .function_file = NO_ID,
        .file = NO_ID,
        .callee = {NO_ID, NO_ID, NO_ID},
        .pending_calls = -1};
    if (read_lines(&reader)) {
        check_main(&reader);
        callgrind_add_deferred_calls(&reader);
        sums_end_block(&reader.sums);
        warn_of_losses(&reader);
        load->document->profile = sums_finish(&reader.sums, load->error);
    }
    sums_free(&reader.sums);
    name_table_free(&reader.objects);
    name_table_free(&reader.files);
    name_table_free(&reader.functions);
    vec_free(&reader.resolutions);
    deferred_free(&reader.deferred);
    return load->document->profile != NULL;
}

const struct format callgrind_format = {.name = "callgrind",
                                        .description = "callgrind profile",
                                        .detect = detect,
                                        .read = read_callgrind};

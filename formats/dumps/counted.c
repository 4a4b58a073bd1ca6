/* bcc's tools and DTrace both print indented frames, and then their count on a line of its own:
 *
 *     checksum                         shop`checksum+0x54
 *     main                             shop`main+0x60
 *     -                shop (4100)      41
 *         41 */
#include "formats/dumps/dump.h"
#include "formats/scan/scan.h"

static bool is_count(struct text line, int64_t *count)
{
    return line.length && is_blank(*line.at) && text_to_integer(text_trim(line), count);
}

static bool starts_with_count(struct text lines)
{
    struct text line;
    int64_t count;
    while (text_take_line(&lines, &line))
        if (text_trim(line).length)
            return is_count(line, &count);
    return false;
}

/* Returns false for an indented line that is no count. */
static bool take_common_line(struct dump *dump, struct text line)
{
    int64_t count;
    if (line.length && !is_blank(*line.at)) {
        if (dump->functions.count)
            dump_drop_stack(dump);
        dump_clear_stack(dump);
    } else if (is_count(line, &count)) {
        if (dump_count_is_cut(dump, count))
            dump_drop_stack(dump);
        else
            dump_end_stack(dump, count);
    } else if (line.length) {
        return false;
    }
    return true;
}

/* "-   comm (pid)", or from stackcount, which indents its frames less, "comm [pid]". */
static bool parse_task(struct text line, struct text *command, struct text *process)
{
    const bool is_bracketed = text_starts(line, "    ") && text_ends(line, "]");
    line = text_trim_left(line);
    if (!is_bracketed && !text_take(&line, "- "))
        return false;
    if (!text_drop(&line, is_bracketed ? "]" : ")"))
        return false;

    *process = take_last_digits(&line);
    if (process->length == 0 || !text_drop(&line, is_bracketed ? " [" : " ("))
        return false;

    *command = text_trim(line);
    return true;
}

/* With -a, and in old versions, sixteen columns of address come first. */
static struct text without_address(struct text frame)
{
    enum { ADDRESS_COLUMNS = 16 };
    struct text rest = frame;
    uint64_t address;
    text_take(&rest, "0x");
    if (!take_hexadecimal(&rest, &address) || !text_starts(rest, " "))
        return frame;

    rest = text_trim_left(rest);
    return frame.length - rest.length > ADDRESS_COLUMNS ? rest : frame;
}

static void take_bcc_line(struct dump *dump, struct text line)
{
    if (text_starts(line, "Tracing off-CPU time (us)"))
        builder_metrics(&dump->builder)->at[0] =
            (struct metric){.name = "time", .unit = "microseconds", .nanoseconds = 1000};
    if (text_starts(line, "WARNING: ") && text_find(line, "could not be displayed"))
        load_warn(dump->load, "bcc lost some stacks; --stack-storage-size makes room for more");

    /* What stands above the banner is no stack, however it is indented. */
    if (text_ends(line, "Hit Ctrl-C to end.") || text_starts(line, "Sampling at "))
        dump_clear_stack(dump);

    /* No stack of bcc's has a blank line in it. */
    if (line.length == 0 && dump->functions.count)
        dump_drop_stack(dump);
    if (take_common_line(dump, line))
        return;

    /* With -d, "--" stands between the kernel's frames and the program's. */
    struct text command, process;
    const struct text name = name_without_offset(without_address(text_trim_left(line)));
    if (parse_task(line, &command, &process)) {
        dump_add_label(dump, LABEL_THREAD, command);
        dump_add_label(dump, LABEL_PROCESS, process);
    } else if (!text_is(name, "--")) {
        dump_add_frame(dump, &(struct dump_frame){.name = name});
    }
}

static bool is_from_bcc(struct text line, struct text following)
{
    struct text command, process;
    if (text_starts(line, "Tracing ") && text_find(line, " functions for \""))
        return text_ends(line, "Hit Ctrl-C to end.");
    return text_starts(line, "    -  ") && parse_task(line, &command, &process) &&
           starts_with_count(following);
}

static bool detect_bcc(struct text head)
{
    return dump_has_line(head, is_from_bcc);
}

/* "  1  70211   :tick-10s", which says what probe printed the stacks below. */
static bool names_probe(struct text line)
{
    int64_t processor, probe;
    return text_to_integer(text_take_word(&line), &processor) &&
           text_to_integer(text_take_word(&line), &probe) && text_find(line, ":");
}

static bool is_dtrace_frame(struct text line)
{
    uint64_t address;
    struct text word = text_take_word(&line);
    const char *mark = text_find(word, "`");
    if (mark)
        return mark > word.at && mark + 1 < text_end(word);
    return text_take(&word, "0x") && take_hexadecimal(&word, &address) &&
           word.length + line.length == 0;
}

struct dtrace {
    bool is_in_histogram;
};

/* Keys that are no stacks, such as execname, are indented by two. After the last of them, or where
 * the stack is empty, the count is on the same line. */
static void take_dtrace_keys(struct dump *dump, struct text line)
{
    struct text keys = line;
    int64_t count;
    const bool ends_stack = text_to_integer(text_take_last_word(&keys), &count) &&
                            dump->functions.count > 0 && text_trim(keys).length > 0;

    dump_add_label(dump, LABEL_THREAD, text_trim(ends_stack ? keys : line));
    if (ends_stack)
        dump_end_stack(dump, count);
}

static void take_dtrace_line(struct dump *dump, struct text line)
{
    struct dtrace *state = dump->state;
    if (text_find(line, "- Distribution -")) {
        dump_drop_stack(dump);
        state->is_in_histogram = true;
    }
    if (text_starts(text_trim_left(line), "dtrace: ")) {
        if (text_find(line, " drop"))
            load_warn(dump->load, "DTrace dropped some data; -x aggsize=64m makes room for more");
        return;
    }

    /* What stands above the header is no stack, however it is indented. */
    if (text_ends(line, " FUNCTION:NAME")) {
        dump_clear_stack(dump);
        return;
    }

    state->is_in_histogram &= line.length > 0;
    if (line.length == 0 && dump->functions.count == 0)
        dump_clear_stack(dump);
    if (state->is_in_histogram || names_probe(line) || take_common_line(dump, line))
        return;

    if (!is_dtrace_frame(line) && !text_starts(line, "    ")) {
        take_dtrace_keys(dump, line);
        return;
    }

    struct dump_frame frame = {.name = text_trim_left(line)};
    if (is_dtrace_frame(line) && text_find(line, "`"))
        frame.module = text_take_until(&frame.name, '`');
    frame.name = name_without_offset(frame.name);
    dump_add_frame(dump, &frame);
}

/* A column of addresses is not enough to go by, unless it is indented as DTrace does it. */
static bool is_from_dtrace(struct text line, struct text following)
{
    const bool may_be_frame =
        text_starts(line, "              0x") || (text_starts(line, "  ") && text_find(line, "`"));
    return may_be_frame && is_dtrace_frame(line) && starts_with_count(following);
}

static bool detect_dtrace(struct text head)
{
    return dump_has_line(head, is_from_dtrace);
}

const struct dialect bcc_dialect = {.format = "bcc", .take_line = take_bcc_line};
const struct format bcc_format = {
    .name = "bcc", .description = "bcc stacks", .detect = detect_bcc, .read = dump_read};

const struct dialect dtrace_dialect = {
    .format = "dtrace", .state_size = sizeof(struct dtrace), .take_line = take_dtrace_line};
const struct format dtrace_format = {
    .name = "dtrace", .description = "DTrace stacks", .detect = detect_dtrace, .read = dump_read};

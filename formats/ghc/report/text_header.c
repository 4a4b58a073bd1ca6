#include "formats/ghc/report/text_header.h"

#include "formats/ghc/report/notes.h"
#include "formats/ghc/report/text_table.h"

#include <ctype.h>

enum { LONGEST_COMMAND = 4 << 20 };

bool ghc_is_title(struct text line)
{
    const char *title = text_find(line, REPORT_TITLE);
    return title &&
           text_starts(text_trim_left(text_between(title + strlen(REPORT_TITLE), text_end(line))),
                       "(Final)");
}

/* Takes `token` and the blanks around it. */
static bool take_token(struct text *text, const char *token)
{
    *text = text_trim_left(*text);
    const bool taken = text_take(text, token);
    *text = text_trim_left(*text);
    return taken;
}

static bool take_count(struct text *text, int64_t *count)
{
    return !text_starts(*text, "-") && text_take_integer(text, count);
}

/* "total time  = 0.25 secs   (251 ticks @ 1000 us, 1 processor)"; up to GHC 7.2, "@ 20 ms)". */
static bool read_total_time(struct text line, struct ghc_run *run)
{
    int64_t ticks;
    double interval;
    if (!take_token(&line, "total time") || !take_token(&line, "="))
        return false;
    text_take_until(&line, '(');
    if (!take_count(&line, &ticks) || !take_token(&line, "ticks") || !take_token(&line, "@") ||
        !text_to_double(text_take_word(&line), &interval) || interval < 0)
        return false;
    const bool in_milliseconds = take_token(&line, "ms");
    if (!in_milliseconds && !take_token(&line, "us"))
        return false;
    run->total[GHC_TIME] = ticks;
    round_to_integer(interval * (in_milliseconds ? 1e6 : 1e3), &run->tick_nanoseconds);
    if (take_token(&line, ","))
        take_count(&line, &run->processors);
    return true;
}

/* "total alloc = 953,580,904 bytes  (excludes profiling overheads)" */
static bool read_total_alloc(struct text line, struct ghc_run *run)
{
    if (!take_token(&line, "total alloc") || !take_token(&line, "="))
        return false;

    struct buffer digits = {0};
    for (struct text groups = text_take_word(&line); groups.length;)
        buffer_add(&digits, text_take_until(&groups, ','));

    int64_t bytes;
    struct text number = buffer_text(&digits);
    const bool read = take_token(&line, "bytes") && take_count(&number, &bytes) && !number.length;
    if (read)
        run->total[GHC_ALLOC] = bytes;
    vec_free(&digits);
    return read;
}

static void state_command(struct document *document, struct text command, struct ghc_run *run)
{
    while (command.length && isspace((unsigned char)text_end(command)[-1]))
        command.length--;
    const char *flags = text_find(command, " +RTS"), *mark = text_find(command, NOTES_MARK);
    struct text words = command;
    document_state(document, "program",
                   flags ? text_between(command.at, flags) : text_take_word(&words));
    document_state(document, "command", command);
    if (mark) {
        const struct text notes = text_between(mark + strlen(NOTES_MARK), text_end(command));
        run->notes = ghc_notes_accept(cJSON_ParseWithLength(notes.at, notes.length));
    }
}

static void read_title(struct load *load)
{
    struct text line;
    while (input_line(load->input, &line)) {
        if (!ghc_is_title(line))
            continue;

        const struct text date = text_trim(text_between(line.at, text_find(line, REPORT_TITLE)));
        if (date.length)
            document_state(load->document, "date", date);
        return;
    }
}

static bool begins_table(struct text line)
{
    struct ghc_columns columns;
    return ghc_read_heading(text_trim_left(line), &columns) || ghc_is_overheading(line) ||
           ghc_infer_columns(line, &columns);
}

/* An argument may hold line breaks, so the command is all between the title and the totals. */
static void extend_command(struct buffer *command, struct text line)
{
    if (command->count >= LONGEST_COMMAND)
        return;

    buffer_add(command, command->count ? line : text_trim_left(line));
    if (command->count)
        buffer_add_byte(command, '\n');
}

/* With no title above it, only the runtime's flags tell the command from other text. */
static void find_command(struct buffer *command, struct text line)
{
    if (!text_find(line, " +RTS") || !text_find(line, " -RTS"))
        return;

    command->count = 0;
    buffer_add(command, text_trim_left(line));
}

void ghc_read_header(struct load *load, bool has_title, struct ghc_run *run)
{
    if (has_title)
        read_title(load);

    struct buffer command = {0};
    struct text line;
    while (input_line(load->input, &line)) {
        if (read_total_time(line, run) || read_total_alloc(line, run))
            continue;
        if (begins_table(line)) {
            input_unread_line(load->input, line);
            break;
        }
        if (run->total[GHC_TIME] != NOT_STATED || run->total[GHC_ALLOC] != NOT_STATED)
            continue;

        if (has_title)
            extend_command(&command, line);
        else
            find_command(&command, line);
    }

    if (command.count)
        state_command(load->document, buffer_text(&command), run);
    vec_free(&command);
}

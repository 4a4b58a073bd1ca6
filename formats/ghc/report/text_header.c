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
    struct text number = buffer_text(&digits);
    const bool read =
        take_token(&line, "bytes") && take_count(&number, &run->total[GHC_ALLOC]) && !number.length;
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

/* An argument may hold line breaks, so the command is all that stands before the totals. */
static bool read_command_and_time(struct load *load, struct ghc_run *run)
{
    struct buffer command = {0};
    struct text line;
    while (command.count < LONGEST_COMMAND && input_line(load->input, &line) &&
           !read_total_time(line, run)) {
        buffer_add(&command, command.count ? line : text_trim_left(line));
        if (command.count)
            buffer_add_byte(&command, '\n');
    }
    if (command.count)
        state_command(load->document, buffer_text(&command), run);
    vec_free(&command);
    return run->total[GHC_TIME] != NOT_STATED;
}

bool ghc_read_header(struct load *load, struct ghc_run *run)
{
    struct text line;
    do
        if (!input_line(load->input, &line))
            return load_fail_at(load, WHOLE_FILE, "no line says \"" REPORT_TITLE "\"");
    while (!ghc_is_title(line));
    const struct text date = text_trim(text_between(line.at, text_find(line, REPORT_TITLE)));
    if (date.length)
        document_state(load->document, "date", date);
    if (!read_command_and_time(load, run))
        return load_fail(load, "the report is cut off or damaged: it has no total time");
    while (input_line(load->input, &line))
        if (read_total_alloc(line, run))
            return true;
    return load_fail(load, "the report is cut off or damaged: it has no total allocation");
}

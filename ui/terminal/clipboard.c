#include "ui/terminal/clipboard.h"

#include "base/output.h"
#include "base/process.h"
#include "ui/terminal/pen.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    LONGEST_COPY = 74000, /* xterm takes 100,000 bytes of base64 */
    SCREEN_PIECE = 200    /* old releases of screen cut a control string at 256 bytes */
};

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

static bool terminal_name_starts(const char *prefix)
{
    const char *name = getenv("TERM");
    return name && text_starts(text_of(name), prefix);
}

static bool pipe_into(const char *const *arguments, struct text text)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;

    const struct process_setup setup = {arguments, ends[0], NO_STREAM, NO_STREAM};
    pid_t process;
    const bool started = process_start(&setup, &process) == 0;
    close(ends[0]);

    struct output output = {.descriptor = ends[1]};
    buffer_add(&output.buffer, text);
    const bool written = output_finish(&output);
    close(ends[1]);
    return started && process_succeeds(process) && written;
}

/* By default tmux ignores OSC 52 from a program (set-clipboard is "external"), but sends it itself
 * for a buffer that is loaded with -w. Before release 3.2 there is no -w. */
static bool copy_with_tmux(struct text text)
{
    return pipe_into((const char *[]){"tmux", "load-buffer", "-w", "-", NULL}, text) ||
           pipe_into((const char *[]){"tmux", "load-buffer", "-", NULL}, text);
}

static void add_base64(struct buffer *out, struct text text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < text.length; at += 3) {
        const size_t count = MIN(text.length - at, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++)
            group |= (uint32_t)(unsigned char)text.at[at + i] << (16 - 8 * i);

        for (size_t i = 0; i <= count; i++)
            buffer_add_byte(out, digits[group >> (18 - 6 * i) & 63]);
        buffer_repeat(out, '=', 3 - count);
    }
}

/* screen drops OSC 52, but hands the contents of a device control string to its terminal. */
static void add_wrapped_for_screen(struct buffer *out, struct text sequence)
{
    while (sequence.length) {
        const struct text piece = {sequence.at, MIN(sequence.length, SCREEN_PIECE)};
        buffer_printf(out, "\033P%.*s\033\\", (int)piece.length, piece.at);
        sequence = text_after(sequence, piece.length);
    }
}

static enum clipboard_outcome copy_with_osc52(struct text text)
{
    struct buffer sequence = {0};
    buffer_add_string(&sequence, "\033]52;c;");
    add_base64(&sequence, text);
    buffer_add_byte(&sequence, '\a');

    /* ssh passes on only TERM, and tmux may call itself screen too. Each ignores the other's form,
     * so both are sent. */
    const bool in_screen = is_set("STY");
    const bool may_be_screen = in_screen || terminal_name_starts("screen");
    struct output output = {.descriptor = STDOUT_FILENO};
    if (!in_screen)
        buffer_add(&output.buffer, buffer_text(&sequence));
    if (may_be_screen)
        add_wrapped_for_screen(&output.buffer, buffer_text(&sequence));
    output_finish(&output);
    vec_free(&sequence);

    if (in_screen || !(may_be_screen || terminal_name_starts("tmux")))
        return CLIPBOARD_SENT;
    /* screen prints the end of a plain sequence that is too long for it. */
    screen_repaint();
    return CLIPBOARD_SENT_TO_FAR;
}

enum clipboard_outcome clipboard_copy(struct text text)
{
    if (is_set("TMUX") && copy_with_tmux(text))
        return CLIPBOARD_IN_TMUX;
    if (text.length > LONGEST_COPY)
        return CLIPBOARD_TOO_LONG;
    return copy_with_osc52(text);
}

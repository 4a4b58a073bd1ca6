#include "ui/widgets/prompt.h"

#include "base/escape.h"
#include "ui/terminal/busy.h"

#include <limits.h>
#include <wchar.h>

void prompt_open(struct prompt *prompt, const struct prompt_class *class, const char *label,
                 struct text text)
{
    /* The text may be the prompt's own. */
    struct buffer fresh = {0};
    buffer_add(&fresh, text);
    buffer_string(&fresh);
    vec_free(&prompt->text);
    prompt->text = fresh;
    prompt->class = class;
    prompt->label = label;
    prompt->caret = text.length;
    prompt->is_changed = false;
    prompt->note.count = 0;
    prompt->error_at = SIZE_MAX;
    completions_free(&prompt->completions);
}

void prompt_free(struct prompt *prompt)
{
    vec_free(&prompt->text);
    vec_free(&prompt->note);
    completions_free(&prompt->completions);
}

/* The start of the character before or after the caret. */
static size_t neighbour(const struct prompt *prompt, int direction)
{
    size_t at = prompt->caret;
    while (direction < 0 ? at > 0 : at < prompt->text.count) {
        at += (size_t)direction;
        if (at == prompt->text.count || (prompt->text.at[at] & 0xc0) != 0x80)
            break;
    }
    return at;
}

static size_t word_start(const struct prompt *prompt)
{
    size_t at = prompt->caret - (prompt->caret > 0);
    while (at > 0 && !strchr(" ./|", prompt->text.at[at - 1]))
        at--;
    return at;
}

static void replace(struct prompt *prompt, size_t from, size_t to, struct text with)
{
    struct buffer *text = &prompt->text;
    buffer_room(text, with.length);
    memmove(text->at + from + with.length, text->at + to, text->count - to);
    memcpy(text->at + from, with.at, with.length);
    text->count += with.length - (to - from);
    prompt->caret = from + with.length;
    prompt->is_changed = true;
}

static void insert(struct prompt *prompt, key_code key)
{
    char bytes[MB_LEN_MAX];
    const size_t length = key < FIRST_SPECIAL_KEY && !character_is_unsafe(key)
                              ? wcrtomb(bytes, (wchar_t)key, &(mbstate_t){0})
                              : 0;
    if (length && length != (size_t)-1)
        replace(prompt, prompt->caret, prompt->caret, (struct text){bytes, length});
}

/* The list stays as it is, so that the next step goes on in it. */
static void take_completion(struct prompt *prompt, int direction)
{
    struct completions *completions = &prompt->completions;
    if (completions->all.count == 0)
        return;

    replace(prompt, completions->from, prompt->text.count,
            completions_step(completions, direction));
    /* But a lone one is settled, and may have a sequel, as a folder has. */
    prompt->is_changed = completions->all.count == 1;
}

static void edit(struct prompt *prompt, key_code key)
{
    if (key == '\t' || key == DOWN_KEY || key == UP_KEY)
        take_completion(prompt, key == UP_KEY ? -1 : 1);
    else if (key == LEFT_KEY || key == RIGHT_KEY)
        prompt->caret = neighbour(prompt, key == LEFT_KEY ? -1 : 1);
    else if (key == HOME_KEY || key == CONTROL('A'))
        prompt->caret = 0;
    else if (key == END_KEY || key == CONTROL('E'))
        prompt->caret = prompt->text.count;
    else if (key == BACKSPACE_KEY)
        replace(prompt, neighbour(prompt, -1), prompt->caret, TEXT(""));
    else if (key == DELETE_KEY || key == CONTROL('D'))
        replace(prompt, prompt->caret, neighbour(prompt, 1), TEXT(""));
    else if (key == CONTROL('U') || key == CONTROL('W'))
        replace(prompt, key == CONTROL('W') ? word_start(prompt) : 0, prompt->caret, TEXT(""));
    else if (key == CONTROL('K'))
        replace(prompt, prompt->caret, prompt->text.count, TEXT(""));
    else
        insert(prompt, key);
}

static void report_change(struct prompt *prompt, struct browser *browser)
{
    if (!prompt->class || !prompt->class->changed || !prompt->is_changed)
        return;
    if (prompt->class->changed(browser))
        prompt->is_changed = false;
}

void prompt_catch_up(struct prompt *prompt, struct browser *browser)
{
    busy_begin("Searching", UNTIL_ANY_KEY);
    report_change(prompt, browser);
    busy_end();
}

void prompt_handle(struct prompt *prompt, struct browser *browser, key_code key)
{
    /* These keys act on the result of the text, so that must be up to date. */
    if (key == ENTER_KEY || key == '\t' || key == UP_KEY || key == DOWN_KEY)
        report_change(prompt, browser);

    const struct prompt_class *class = prompt->class;
    if (class->key && class->key(browser, key))
        return;
    if (key != ENTER_KEY && key != ESCAPE_KEY && key != CONTROL('C')) {
        edit(prompt, key);
        return;
    }

    prompt->class = NULL;
    if (key == ENTER_KEY)
        class->accept(browser);
    else if (class->cancel)
        class->cancel(browser);
}

struct pen prompt_draw(const struct prompt *prompt, struct pen pen)
{
    const struct text text = buffer_text(&prompt->text);
    pen_take(&pen, 1);
    pen_string(&pen, STYLE_KEY, prompt->label);
    const int typed = text_width(text, pen_room(&pen)) + 3;
    struct pen note = pen_take_end(
        &pen, MIN((int)prompt->note.count + 1, MAX(pen_room(&pen) - typed, pen_room(&pen) / 2)));
    pen_text(&note, prompt->error_at == SIZE_MAX ? STYLE_QUIET : STYLE_ERROR,
             buffer_text(&prompt->note));
    const struct text before = text_tail((struct text){text.at, prompt->caret}, pen_room(&pen) - 2);
    struct pen caret = pen;
    caret.x += text_width(before, pen_room(&pen));
    const char *fault = text.at + MIN(prompt->error_at, text.length);
    fault = MAX(fault, before.at);
    pen_text(&pen, STYLE_PLAIN, text_between(before.at, fault));
    pen_text(&pen, STYLE_ERROR, text_between(fault, text_end(text)));
    return caret;
}

#include "ui/terminal/pen.h"

#include "base/escape.h"

#include <curses.h>
#include <wchar.h>

struct area screen_area(void)
{
    return (struct area){0, 0, LINES, COLS};
}

struct area screen_begin(void)
{
    erase();
    return screen_area();
}

void screen_show(const struct pen *caret)
{
    leaveok(stdscr, !caret);
    if (caret)
        move(caret->y, MIN(caret->x, COLS - 1));
    curs_set(caret != NULL);
    refresh();
}

void screen_repaint(void)
{
    clearok(curscr, true);
}

struct area area_take_top(struct area *area, int lines)
{
    struct area taken = *area;
    taken.height = MAX(MIN(lines, area->height), 0);
    area->top += taken.height;
    area->height -= taken.height;
    return taken;
}

struct area area_take_bottom(struct area *area, int lines)
{
    struct area taken = *area;
    *area = area_take_top(&taken, area->height - lines);
    return taken;
}

struct pen pen_on(struct area area, int line)
{
    const bool inside = line >= 0 && line < area.height;
    return (struct pen){area.top + line, area.left, area.left + (inside ? area.width : 0),
                        STYLE_PLAIN};
}

struct pen pen_take(struct pen *pen, int width)
{
    struct pen taken = *pen;
    taken.end = pen->x += MAX(MIN(width, pen_room(pen)), 0);
    return taken;
}

struct pen pen_take_end(struct pen *pen, int width)
{
    struct pen taken = *pen;
    *pen = pen_take(&taken, pen_room(pen) - width);
    return taken;
}

/* One character as it goes on the screen. */
struct cell {
    int32_t character;
    int width;
    bool is_spelled;
};

/* Terminals disagree about the width of joiners and variation selectors. */
static bool is_invisible(int32_t c)
{
    return (c >= 0x200b && c <= 0x200d) || (c >= 0x2060 && c <= 0x206f) ||
           (c >= 0xfe00 && c <= 0xfe0f) || c == 0xfeff || c == 0xad || c >= 0xe0000;
}

/* `marks` counts the combining marks on the current character; it starts at -1, for none. */
static struct cell take_cell(struct text *text, int *marks)
{
    enum { MOST_MARKS = 3 };
    const int32_t character = utf8_take(text);
    int width = 1;
    if (character < ' ' || character > '~')
        width = character_is_unsafe(character) || is_invisible(character) || !locale_is_utf8()
                    ? -1
                    : wcwidth((wchar_t)character);
    if (width > 0 || (width == 0 && *marks >= 0 && *marks < MOST_MARKS)) {
        *marks = width ? 0 : *marks + 1;
        return (struct cell){character, width, false};
    }
    struct buffer spelled = {0};
    escape_character(&spelled, character);
    width = (int)spelled.count;
    vec_free(&spelled);
    *marks = -1;
    return (struct cell){character, width, true};
}

int text_width(struct text text, int limit)
{
    int width = 0;
    for (int marks = -1; text.length && width <= limit;)
        width += take_cell(&text, &marks).width;
    return width;
}

struct text text_head(struct text text, int width)
{
    struct text rest = text;
    for (int marks = -1; rest.length;) {
        struct text after = rest;
        width -= take_cell(&after, &marks).width;
        if (width < 0)
            break;
        rest = after;
    }
    return text_between(text.at, rest.at);
}

struct text text_tail(struct text text, int width)
{
    const size_t most_bytes = 4 * (size_t)MAX(width, 0);
    text = text_after(text, text.length - MIN(text.length, most_bytes));
    int excess = text_width(text, INT32_MAX / 2) - width;
    for (int marks = -1; excess > 0 && text.length;)
        excess -= take_cell(&text, &marks).width;
    return text;
}

static void put(struct pen *pen, struct text text)
{
    struct buffer bytes = {0};
    int width = 0;
    for (int marks = -1; text.length;) {
        const char *start = text.at;
        const struct cell cell = take_cell(&text, &marks);
        if (cell.is_spelled)
            escape_character(&bytes, cell.character);
        else
            buffer_add(&bytes, text_between(start, text.at));
        width += cell.width;
    }
    if (width)
        mvaddstr(pen->y, pen->x, buffer_string(&bytes));
    pen->x += width;
    vec_free(&bytes);
}

void pen_text(struct pen *pen, enum style style, struct text text)
{
    const int room = pen_room(pen);
    if (room == 0 || text.length == 0)
        return;
    style_use(style, pen->over);
    if (text_width(text, room) <= room) {
        put(pen, text);
        return;
    }
    put(pen, text_head(text, room - 1));
    put(pen, text_of(glyphs()->ellipsis));
    pen_fill(pen, style);
}

void pen_ending(struct pen *pen, enum style style, struct text text)
{
    if (text_width(text, pen_room(pen)) > pen_room(pen)) {
        pen_string(pen, style, glyphs()->ellipsis);
        text = text_tail(text, pen_room(pen));
    }
    pen_text(pen, style, text);
}

void pen_string(struct pen *pen, enum style style, const char *string)
{
    pen_text(pen, style, text_of(string));
}

void pen_printf(struct pen *pen, enum style style, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    pen_text(pen, style, buffer_text(&text));
    vec_free(&text);
}

void pen_repeat(struct pen *pen, enum style style, const char *glyph, int times)
{
    times = MIN(times, pen_room(pen));
    if (times <= 0)
        return;
    style_use(style, pen->over);
    move(pen->y, pen->x);
    pen->x += times;
    while (times--)
        addstr(glyph);
}

void pen_right(struct pen *pen, enum style style, struct text text, int width)
{
    struct pen field = pen_take(pen, width);
    /* Each change of style costs bytes on the wire, so the padding takes that of the text. */
    pen_repeat(&field, style == STYLE_SORTED ? STYLE_HEADING : style, " ",
               width - text_width(text, width));
    pen_text(&field, style, text);
}

void pen_fill(struct pen *pen, enum style style)
{
    pen_repeat(pen, style, " ", pen_room(pen));
}

void pen_bar(struct pen *pen, enum style style, double share, int width)
{
    const int eighths = (int)(MIN(MAX(share, 0), 1) * width * 8 + 0.5);
    struct pen bar = pen_take(pen, width);
    /* Reversed, blocks look like a hole in the cursor. */
    if (pen->over == STYLE_CURSOR && styles_have_colour() && locale_is_utf8()) {
        bar.over = STYLE_PLAIN;
        style = STYLE_CURSOR_BAR;
    }
    pen_repeat(&bar, style, glyphs()->eighths[8], eighths / 8);
    pen_repeat(&bar, style, glyphs()->eighths[eighths % 8], eighths % 8 != 0);
    bar.over = pen->over;
    pen_fill(&bar, STYLE_PLAIN);
}

/* Writing along one line of the screen. Every byte from a profile passes through here, where what
 * is unsafe or unprintable is spelled out and nothing runs past the end. */
#ifndef UI_TERMINAL_PEN_H
#define UI_TERMINAL_PEN_H

#include "base/buffer.h"
#include "ui/terminal/style.h"

struct area {
    int top, left, height, width;
};

struct pen {
    int y, x, end;
    enum style over; /* a cursor style for the whole line, or STYLE_PLAIN */
};

/* Clears the picture and returns the whole screen; screen_show() sends what has changed. */
struct area screen_begin(void);
struct area screen_area(void);
/* `caret` is where to show the terminal's cursor, or NULL. */
void screen_show(const struct pen *caret);
void screen_repaint(void);

/* Removes up to `lines` from the top or the bottom of an area, and returns them. */
struct area area_take_top(struct area *area, int lines);
struct area area_take_bottom(struct area *area, int lines);

/* A pen on a line outside the area draws nothing. */
struct pen pen_on(struct area area, int line);

static inline int pen_room(const struct pen *pen)
{
    return pen->end > pen->x ? pen->end - pen->x : 0;
}

/* A pen for the next `width` cells, which the first one skips. */
struct pen pen_take(struct pen *pen, int width);
/* A pen for the last `width` cells, which the first one gives up. */
struct pen pen_take_end(struct pen *pen, int width);

/* What does not fit ends in an ellipsis. */
void pen_text(struct pen *pen, enum style style, struct text text);
/* The same, but the beginning gives way. */
void pen_ending(struct pen *pen, enum style style, struct text text);
void pen_string(struct pen *pen, enum style style, const char *string);
void pen_printf(struct pen *pen, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);
/* Right-aligned in `width` cells. */
void pen_right(struct pen *pen, enum style style, struct text text, int width);
void pen_repeat(struct pen *pen, enum style style, const char *glyph, int times);
void pen_fill(struct pen *pen, enum style style);
/* A bar that fills `share` of `width` cells. */
void pen_bar(struct pen *pen, enum style style, double share, int width);

/* In cells, counting no further than `limit` + 1. */
int text_width(struct text text, int limit);
/* The longest beginning, or ending, that fits. */
struct text text_head(struct text text, int width);
struct text text_tail(struct text text, int width);

#endif

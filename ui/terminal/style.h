/* How things look. Text keeps the terminal's background, in colours that read on light and dark. */
#ifndef UI_TERMINAL_STYLE_H
#define UI_TERMINAL_STYLE_H

#include <stdbool.h>

enum { SERIES_COUNT = 7, FLAME_SHADES = 4 };

enum style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_QUIET,
    STYLE_KEY,
    STYLE_HEADING,
    STYLE_SORTED,
    STYLE_TAB,
    STYLE_CURSOR,
    STYLE_IDLE_CURSOR,
    STYLE_MATCH,
    STYLE_PICKED, /* the timeline's strip for the matches, in their colour */
    STYLE_BAR,
    STYLE_CURSOR_BAR,
    STYLE_HOT,
    STYLE_WARM,
    STYLE_WORSE,
    STYLE_BETTER,
    STYLE_NOTICE,
    STYLE_ERROR,
    STYLE_FRAME_MATCH,
    STYLE_FRAME_WORSE,
    STYLE_FRAME_BETTER,
    STYLE_FRAME_NEUTRAL,
    STYLE_FRAME,                               /* FLAME_SHADES of them */
    STYLE_SERIES = STYLE_FRAME + FLAME_SHADES, /* SERIES_COUNT of them */
    STYLE_COUNT = STYLE_SERIES + SERIES_COUNT
};

/* Each is one cell wide. */
struct glyphs {
    const char *open, *closed, *ellipsis, *descending, *ascending, *shallower, *deeper;
    const char *rule, *border, *corner, *tick, *time_tick, *frame_edge, *point;
    const char *eighths[9]; /* of a bar's cell */
    const char *series[SERIES_COUNT];
};

void styles_start(void);
bool styles_have_colour(void);
const struct glyphs *glyphs(void);

/* Makes what is drawn next look so. With a cursor style `over` it, only its emphasis stays. */
void style_use(enum style style, enum style over);

#endif

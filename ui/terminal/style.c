#include "ui/terminal/style.h"

#include "base/escape.h"

#include <curses.h>

enum { DEFAULT = -1, GREY = 244 };

/* The colours of text are middle tones, which can be read on a light and on a dark background. */
static const struct look {
    attr_t attributes;
    short basic, rich; /* among 8 colours, and among 256 */
    bool is_background;
    attr_t colourless; /* added where it gets no colour */
} looks[STYLE_COUNT] = {
    [STYLE_PLAIN] = {A_NORMAL, DEFAULT, DEFAULT, false, 0},
    [STYLE_STRONG] = {A_BOLD, DEFAULT, DEFAULT, false, 0},
    [STYLE_QUIET] = {A_DIM, DEFAULT, DEFAULT, false, 0},
    [STYLE_KEY] = {A_BOLD, COLOR_CYAN, 32, false, 0},
    [STYLE_HEADING] = {A_UNDERLINE | A_DIM, DEFAULT, DEFAULT, false, 0},
    [STYLE_SORTED] = {A_UNDERLINE | A_BOLD, DEFAULT, DEFAULT, false, 0},
    [STYLE_TAB] = {A_BOLD, COLOR_CYAN, 32, false, 0},
    [STYLE_CURSOR] = {A_REVERSE, DEFAULT, DEFAULT, false, 0},
    [STYLE_IDLE_CURSOR] = {A_BOLD, DEFAULT, DEFAULT, false, 0},
    [STYLE_MATCH] = {A_BOLD | A_UNDERLINE, COLOR_MAGENTA, 134, false, 0},
    [STYLE_PICKED] = {A_BOLD, COLOR_MAGENTA, 134, false, 0},
    [STYLE_BAR] = {A_NORMAL, COLOR_CYAN, 32, false, 0},
    [STYLE_CURSOR_BAR] = {A_REVERSE, COLOR_CYAN, 32, true, 0},
    [STYLE_HOT] = {A_BOLD, COLOR_RED, 167, false, 0},
    [STYLE_WARM] = {A_NORMAL, DEFAULT, 166, false, 0},
    [STYLE_WORSE] = {A_NORMAL, COLOR_RED, 167, false, 0},
    [STYLE_BETTER] = {A_NORMAL, COLOR_GREEN, 29, false, 0},
    [STYLE_NOTICE] = {A_BOLD, COLOR_MAGENTA, 166, false, 0},
    [STYLE_ERROR] = {A_BOLD, COLOR_RED, 167, false, 0},
    [STYLE_FRAME_MATCH] = {A_UNDERLINE, COLOR_MAGENTA, 213, true, A_BOLD},
    [STYLE_FRAME_WORSE] = {A_NORMAL, COLOR_RED, 210, true, 0},
    [STYLE_FRAME_BETTER] = {A_NORMAL, COLOR_GREEN, 114, true, 0},
    [STYLE_FRAME_NEUTRAL] = {A_NORMAL, COLOR_WHITE, 250, true, 0},
    [STYLE_FRAME] = {A_NORMAL, COLOR_YELLOW, 215, true, 0},
    {A_NORMAL, COLOR_YELLOW, 222, true, 0},
    {A_NORMAL, COLOR_YELLOW, 216, true, 0},
    {A_NORMAL, COLOR_YELLOW, 179, true, 0},
    [STYLE_SERIES] = {A_NORMAL, COLOR_CYAN, 32, false, 0},
    {A_NORMAL, COLOR_RED, 166, false, 0},
    {A_NORMAL, COLOR_GREEN, 35, false, 0},
    {A_NORMAL, COLOR_MAGENTA, 134, false, 0},
    {A_NORMAL, COLOR_CYAN, 136, false, 0},
    {A_NORMAL, COLOR_RED, 168, false, 0},
    {A_NORMAL, DEFAULT, GREY, false, 0},
};

static bool coloured[STYLE_COUNT];

void styles_start(void)
{
    const char *no_colour = getenv("NO_COLOR");
    if ((no_colour && *no_colour) || !has_colors() || start_color() != OK ||
        use_default_colors() != OK)
        return;
    /* A direct-colour terminal has no palette of 256. */
    const bool is_rich = COLORS == 256;
    const short black = is_rich ? 16 : COLOR_BLACK;
    for (int style = 1; style < STYLE_COUNT; style++) {
        const short colour = (short)(is_rich ? looks[style].rich : looks[style].basic);
        /* Reversed, the terminal's own ink becomes the paper, as in the rest of the cursor. */
        const short ink = (short)(looks[style].attributes & A_REVERSE ? DEFAULT : black);
        coloured[style] =
            colour != DEFAULT &&
            (looks[style].is_background ? init_pair((short)style, ink, colour)
                                        : init_pair((short)style, colour, DEFAULT)) == OK;
    }
}

bool styles_have_colour(void)
{
    return coloured[STYLE_FRAME];
}

const struct glyphs *glyphs(void)
{
    static const struct glyphs ascii = {"-",
                                        "+",
                                        ".",
                                        "v",
                                        "^",
                                        "<",
                                        ">",
                                        "-",
                                        "|",
                                        "+",
                                        "+",
                                        "+",
                                        "|",
                                        "o",
                                        {" ", ".", ".", ".", "#", "#", "#", "#", "#"},
                                        {"#", "*", "=", "o", "%", "x", "."}};
    static const struct glyphs unicode = {"▾",
                                          "▸",
                                          "…",
                                          "▾",
                                          "▴",
                                          "‹",
                                          "›",
                                          "─",
                                          "│",
                                          "└",
                                          "┤",
                                          "┬",
                                          "▏",
                                          "●",
                                          {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"},
                                          {"█", "▓", "▒", "▚", "▞", "╳", "░"}};
    return locale_is_utf8() ? &unicode : &ascii;
}

void style_use(enum style style, enum style over)
{
    const struct look *look = &looks[style];
    if (over == STYLE_CURSOR)
        attr_set(A_REVERSE | (style == STYLE_MATCH ? look->attributes : A_NORMAL), 0, NULL);
    else
        attr_set(look->attributes | (style == STYLE_QUIET ? A_NORMAL : looks[over].attributes) |
                     (coloured[style] ? A_NORMAL : look->colourless),
                 (short)(coloured[style] ? style : 0), NULL);
}

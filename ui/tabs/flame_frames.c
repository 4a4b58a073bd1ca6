#include "ui/tabs/flame_frames.h"

struct frame_look flame_frame_look(const struct ui_state *ui, function_id function)
{
    if (search_has(&ui->search, function))
        return (struct frame_look){STYLE_FRAME_MATCH, "*"};

    const struct function *described = function_at(state_functions(ui), function);
    if (described->flags & FUNCTION_BUILTIN)
        return (struct frame_look){STYLE_FRAME_NEUTRAL, ""};

    unsigned sum = 0;
    for (size_t i = 0; i < MIN(described->symbol.length, 64); i++)
        sum += (unsigned char)described->symbol.at[i];
    return (struct frame_look){STYLE_FRAME + sum % FLAME_SHADES, ""};
}

void flame_frame_draw(const struct ui_state *ui, function_id function, struct frame_look look,
                      bool is_cursor, struct pen pen)
{
    if (is_cursor) {
        pen.over = STYLE_CURSOR;
        pen_string(&pen, look.style, ">");
    } else if (!*look.mark || pen_room(&pen) > 1) {
        pen_string(&pen, look.style, glyphs()->frame_edge);
    }
    pen_string(&pen, look.style, look.mark);

    if (pen_room(&pen) > 1)
        pen_brief_function(&pen, look.style, state_names(ui), function);
    pen_repeat(&pen, look.style, styles_have_colour() || is_cursor ? " " : "_", pen_room(&pen));
}

size_t flame_scroll(size_t first_depth, size_t depth, int lines)
{
    const size_t height = (size_t)lines;
    const size_t margin = MIN(3, (height - 1) / 2);
    const size_t first_needed = depth - MIN(depth, margin);
    const size_t end_needed = depth + margin + 1;

    first_depth = MIN(first_depth, first_needed);
    return first_depth + height < end_needed ? end_needed - height : first_depth;
}

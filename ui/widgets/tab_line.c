#include "ui/widgets/tab_line.h"

/* Enough to tell Flat from Flame. */
enum { SHORT_NAME = 4 };

void tab_line_add_label(struct buffer *out, const struct tab_line *line, size_t index)
{
    const struct tab_label *label = &line->labels[index];
    const bool is_current = index == line->current;
    if (is_current)
        buffer_add_byte(out, '[');
    else if (!line->is_tight || index != line->current + 1)
        buffer_add_byte(out, ' ');

    buffer_add_unsigned(out, label->number);
    if (label->name.length) {
        buffer_add_byte(out, ' ');
        buffer_add(out, label->name);
    }
    if (label->has_more)
        buffer_add_byte(out, '+');

    if (is_current)
        buffer_add_byte(out, ']');
    else if (!line->is_tight)
        buffer_add_byte(out, ' ');
}

bool tab_line_fits(const struct tab_line *line, size_t width)
{
    struct buffer text = {0};
    for (size_t i = 0; i < line->count; i++)
        tab_line_add_label(&text, line, i);

    const size_t needed = text.count;
    vec_free(&text);
    return needed <= width;
}

/* From the left, where the tabs are that every profile has and users know best. */
static void cut_names(struct tab_line *line, size_t longest, size_t width)
{
    for (size_t i = 0; i < line->count && !tab_line_fits(line, width); i++)
        if (i != line->current)
            line->labels[i].name.length = MIN(line->labels[i].name.length, longest);
}

void tab_line_fit(struct tab_line *line, size_t width)
{
    line->is_tight = !tab_line_fits(line, width);
    cut_names(line, SHORT_NAME, width);
    cut_names(line, 0, width);
}

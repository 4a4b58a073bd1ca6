#include "formats/ghc/report/text_layout.h"

/* Unless the heading has tabs too, only those of the indentation: a label may hold one. */
struct text ghc_expand_tabs(const struct ghc_layout *layout, struct ghc_restored *restored,
                            struct text line)
{
    enum { TAB_WIDTH = 8 };
    struct buffer *out = &restored->expanded;
    const char *const stop = layout->has_tabs ? text_end(line) : text_trim_left(line).at;
    size_t column = 0;
    out->count = 0;

    for (const char *at = line.at; at < stop; at++) {
        if (*at == '\t') {
            const size_t spaces = TAB_WIDTH - column % TAB_WIDTH;
            buffer_repeat(out, ' ', spaces);
            column += spaces;
        } else {
            buffer_add_byte(out, *at);
            column += ghc_width_of((struct text){at, 1});
        }
    }
    buffer_add(out, text_between(stop, text_end(line)));
    pad_for_scanning(out);
    return buffer_text(out);
}

/* A row that was trimmed on the left has its module as far short of the column as it was indented.
 */
struct text ghc_restore_indentation(const struct ghc_layout *layout, struct ghc_restored *restored,
                                    struct text line)
{
    const char *const end = text_end(line);
    const char *const module = skip_spaces(skip_word(line.at, end), end);
    const size_t column = ghc_width_of(text_between(line.at, module));
    if (module == end || column >= layout->columns.module)
        return line;

    restored->indented.count = 0;
    buffer_repeat(&restored->indented, ' ', layout->columns.module - column);
    buffer_add(&restored->indented, line);
    pad_for_scanning(&restored->indented);
    return buffer_text(&restored->indented);
}

void ghc_restored_free(struct ghc_restored *restored)
{
    vec_free(&restored->expanded);
    vec_free(&restored->indented);
}

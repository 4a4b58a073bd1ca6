#include "ui/widgets/figures.h"

#include "units/amount.h"

static void put_right(struct pen *pen, enum style style, struct buffer *text, int width)
{
    pen_right(pen, style, buffer_text(text), width);
    vec_free(text);
}

void pen_amount(struct pen *pen, enum style style, const struct metric *metric, int64_t value,
                int width)
{
    struct buffer text = {0};
    amount_add(&text, metric, value);
    put_right(pen, value ? style : STYLE_QUIET, &text, width);
}

void pen_share(struct pen *pen, enum style style, int64_t part, int64_t whole, int width)
{
    struct buffer text = {0};
    amount_add_share(&text, part, whole);
    put_right(pen, text_is(buffer_text(&text), "0.0") ? STYLE_QUIET : style, &text, width);
}

static enum style style_of_change(struct change change, bool is_noise)
{
    if (is_noise || change.after == change.before)
        return STYLE_QUIET;
    return change.after > change.before ? STYLE_WORSE : STYLE_BETTER;
}

void pen_change(struct pen *pen, const struct metric *metric, struct change change, bool is_noise)
{
    struct buffer text = {0};
    change_add_amount(&text, metric, change);
    buffer_add_byte(&text, is_noise ? '?' : ' ');
    put_right(pen, style_of_change(change, is_noise), &text, CHANGE_CELLS);
}

void pen_ratio(struct pen *pen, struct change change, bool is_noise)
{
    struct buffer text = {0};
    change_add_ratio(&text, change);
    put_right(pen, style_of_change(change, is_noise), &text, RATIO_CELLS - 1);
}

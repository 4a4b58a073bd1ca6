#include "ui/widgets/figures.h"

#include "base/escape.h"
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

static enum style style_of_change(struct change change)
{
    if (change_is_noise(change) || change.after == change.before)
        return STYLE_QUIET;
    return change.after > change.before ? STYLE_WORSE : STYLE_BETTER;
}

void pen_change(struct pen *pen, const struct metric *metric, struct change change)
{
    struct buffer text = {0};
    change_add_amount(&text, metric, change);
    buffer_add_byte(&text, change_is_noise(change) ? '?' : ' ');
    put_right(pen, style_of_change(change), &text, CHANGE_CELLS);
}

void pen_ratio(struct pen *pen, struct change change)
{
    struct buffer text = {0};
    change_add_ratio(&text, change);
    put_right(pen, style_of_change(change), &text, RATIO_CELLS - 1);
}

void pen_margin(struct pen *pen, const struct metric *metric, struct change change)
{
    struct buffer text = {0};
    change_add_margin(&text, metric, change, locale_is_utf8() ? "±" : "+-");
    put_right(pen, STYLE_QUIET, &text, MARGIN_CELLS);
}

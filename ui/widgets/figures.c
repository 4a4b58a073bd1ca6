#include "ui/widgets/figures.h"

#include "ui/widgets/short_name.h"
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
    return is_noise || change.after == change.before ? STYLE_QUIET
           : change.after > change.before            ? STYLE_WORSE
                                                     : STYLE_BETTER;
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

void pen_marked(struct pen *pen, const struct browser *browser, struct text name, bool is_match,
                enum style style)
{
    struct text found = {name.at, 0};
    /* A match may lie in a part of the full name that is not shown. */
    if (is_match && (!search_finds(&browser->search, name, &found) || found.length == 0))
        found = name;
    pen_text(pen, style, text_between(name.at, found.at));
    pen_text(pen, STYLE_MATCH, found);
    pen_text(pen, style, text_between(text_end(found), text_end(name)));
}

static void pen_name(struct pen *pen, const struct browser *browser, function_id id,
                     struct text name, enum style style)
{
    struct buffer shortened = {0};
    if (!browser->full_names &&
        !(function_at(browser_functions(browser), id)->flags & FUNCTION_COST_CENTRE))
        name = short_name(&shortened, name, pen_room(pen));
    pen_marked(pen, browser, name, search_has(&browser->search, id), style);
    vec_free(&shortened);
}

/* As many whole parts from the end of a module or path as fit; empty if not even the last does. */
static struct text last_parts(struct text whole, const char *separators, int width)
{
    struct text rest = text_tail(whole, width);
    if (rest.length == whole.length)
        return whole;
    while (rest.length && !strchr(separators, *rest.at))
        rest = text_after(rest, 1);
    return text_after(rest, rest.length > 0);
}

static void pen_last_parts(struct pen *pen, struct text whole, struct text parts)
{
    pen_string(pen, STYLE_QUIET,
               parts.length && parts.length < whole.length ? glyphs()->ellipsis : "");
    pen_text(pen, STYLE_QUIET, parts);
}

void pen_function(struct pen *pen, const struct browser *browser, function_id id)
{
    struct functions *functions = browser_functions(browser);
    const struct function *function = function_at(functions, id);
    const struct text name =
        browser->full_names ? function_name(functions, id) : function_label(functions, id);
    const uint32_t cycle = profile_cycle_of(browser->analysis.shown, id);
    const bool is_cost_centre = function->flags & FUNCTION_COST_CENTRE;
    pen_name(pen, browser, id, name.length ? name : TEXT("(no name)"),
             function->flags & FUNCTION_BUILTIN ? STYLE_QUIET : STYLE_PLAIN);
    if (cycle)
        pen_printf(pen, STYLE_QUIET, " <cycle %u>", cycle);
    if (function->shared_by)
        pen_printf(pen, STYLE_QUIET, " <%u functions>", (unsigned)function->shared_by);
    if (text_equal(function->module, name) || (is_cost_centre && browser->full_names))
        return;
    const struct text module =
        last_parts(function->module, is_cost_centre ? "." : "/", pen_room(pen) - 3);
    const int width = text_width(module, pen_room(pen)) + (module.length < function->module.length);
    pen_repeat(pen, STYLE_PLAIN, " ", pen_room(pen) - 1 - width);
    pen_last_parts(pen, function->module, module);
}

void pen_full_name(struct pen *pen, const struct browser *browser, function_id id)
{
    const struct function *function = function_at(browser_functions(browser), id);
    pen_take(pen, 1);
    pen_name(pen, browser, id, function_name(browser_functions(browser), id), STYLE_STRONG);
    pen_take(pen, 2);
    struct text location = function->location;
    struct text parts = last_parts(location, "/\\", pen_room(pen));
    /* The columns of a span matter less than its file. */
    struct buffer brief = {0};
    const struct span span = span_of(location);
    if (parts.length < location.length && span.first_line) {
        buffer_add(&brief, span.file);
        buffer_printf(&brief, ":%u", span.first_line);
        location = buffer_text(&brief);
        parts = last_parts(location, "/\\", pen_room(pen));
    }
    pen_last_parts(pen, location, parts);
    vec_free(&brief);
}

#include "ui/widgets/names.h"

#include "ui/widgets/short_name.h"

void pen_marked(struct pen *pen, const struct search *search, struct text name, bool is_match,
                enum style style)
{
    /* A match may lie in a part of the full name that is not shown. */
    struct text found = {name.at, 0};
    if (is_match && (!search_finds(search, name, &found) || found.length == 0))
        found = name;

    pen_text(pen, style, text_between(name.at, found.at));
    pen_text(pen, STYLE_MATCH, found);
    pen_text(pen, style, text_between(text_end(found), text_end(name)));
}

static void pen_name(struct pen *pen, struct name_style names, function_id id, struct text name,
                     enum style style)
{
    const bool is_cost_centre = function_at(names.functions, id)->flags & FUNCTION_COST_CENTRE;
    struct buffer shortened = {0};
    if (!names.in_full && !is_cost_centre)
        name = short_name(&shortened, name, pen_room(pen));

    pen_marked(pen, names.search, name, search_has(names.search, id), style);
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
    if (parts.length && parts.length < whole.length)
        pen_string(pen, STYLE_QUIET, glyphs()->ellipsis);
    pen_text(pen, STYLE_QUIET, parts);
}

/* At the right end of the line. */
static void pen_module(struct pen *pen, struct text module, const char *separators)
{
    const struct text parts = last_parts(module, separators, pen_room(pen) - 3);
    int width = text_width(parts, pen_room(pen));
    if (parts.length < module.length)
        width++; /* for the ellipsis */

    pen_repeat(pen, STYLE_PLAIN, " ", pen_room(pen) - 1 - width);
    pen_last_parts(pen, module, parts);
}

static struct text row_name(struct name_style names, function_id id)
{
    const struct text name =
        names.in_full ? function_name(names.functions, id) : function_label(names.functions, id);
    return name.length ? name : TEXT("(no name)");
}

static void pen_row_name(struct pen *pen, struct name_style names, function_id id)
{
    const bool is_builtin = function_at(names.functions, id)->flags & FUNCTION_BUILTIN;
    pen_name(pen, names, id, row_name(names, id), is_builtin ? STYLE_QUIET : STYLE_PLAIN);
}

void pen_run(struct pen *pen, struct name_style names, const struct run_names *run)
{
    enum { COUNT_CELLS = 12, FEWEST_CELLS = 6 };
    const char *arrow = glyphs()->deeper;
    const enum style style = run->hides_match ? STYLE_MATCH : STYLE_QUIET;

    /* The row stands for its first frame, so that name has the first claim to the room. */
    struct pen first = *pen;
    pen_take_end(&first, MIN(COUNT_CELLS, pen_room(pen) / 2));
    pen_row_name(&first, names, run->first);
    pen->x = first.x;

    const int for_last = MIN(text_width(row_name(names, run->last), FEWEST_CELLS), FEWEST_CELLS);
    if (pen_room(pen) < COUNT_CELLS + 1 + for_last) {
        pen_printf(pen, style, " %s %u more", arrow, run->between + 1);
        return;
    }
    pen_printf(pen, style, " %s %u more %s ", arrow, run->between, arrow);
    pen_row_name(pen, names, run->last);
}

void pen_function(struct pen *pen, struct name_style names, function_id id)
{
    const struct function *function = function_at(names.functions, id);
    const struct text name = row_name(names, id);
    pen_row_name(pen, names, id);

    const uint32_t cycle = profile_cycle_of(names.shown, id);
    if (cycle)
        pen_printf(pen, STYLE_QUIET, " <cycle %u>", cycle);
    if (function->shared_by)
        pen_printf(pen, STYLE_QUIET, " <%u functions>", (unsigned)function->shared_by);

    /* A cost centre's full name begins with its module. */
    const bool is_cost_centre = function->flags & FUNCTION_COST_CENTRE;
    const bool is_module_said =
        text_equal(function->module, name) || (is_cost_centre && names.in_full);
    if (!is_module_said)
        pen_module(pen, function->module, is_cost_centre ? "." : "/");
}

void pen_full_name(struct pen *pen, struct name_style names, function_id id)
{
    pen_take(pen, 1);
    pen_name(pen, names, id, function_name(names.functions, id), STYLE_STRONG);
    pen_take(pen, 2);

    struct text location = function_at(names.functions, id)->location;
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

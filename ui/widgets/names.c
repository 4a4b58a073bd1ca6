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
                     const struct telling_words *words, enum style style)
{
    const bool is_cost_centre = function_at(names.functions, id)->flags & FUNCTION_COST_CENTRE;
    struct buffer shortened = {0};
    if (!names.in_full && is_cost_centre)
        name = without_middle(&shortened, name, pen_room(pen));
    else if (!names.in_full)
        name = short_name_keeping(&shortened, name, words, pen_room(pen));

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

struct text row_name(struct name_style names, function_id id)
{
    const struct text name = names.in_full ? function_name(names.functions, id)
                                           : origins_readable_label(names.origins, id);
    return name.length ? name : TEXT("(no name)");
}

/* It leaves `spared` cells for what follows, as long as that is no more than half of the room. */
static void pen_row_name(struct pen *pen, struct name_style names, function_id id,
                         const struct telling_words *words, int spared)
{
    const bool is_builtin = function_at(names.functions, id)->flags & FUNCTION_BUILTIN;
    struct pen field = *pen;
    pen_take_end(&field, MIN(spared, pen_room(pen) / 2));
    pen_name(&field, names, id, row_name(names, id), words, is_builtin ? STYLE_QUIET : STYLE_PLAIN);
    pen->x = field.x;
}

void pen_chain(struct pen *pen, struct name_style names, const struct chain_names *chain)
{
    enum { COUNT_CELLS = 12, FEWEST_CELLS = 6 };
    const char *arrow = glyphs()->deeper;
    const enum style style = chain->hides_match ? STYLE_MATCH : STYLE_QUIET;

    /* The row stands for its first frame, so that name has the first claim to the room. */
    pen_row_name(pen, names, chain->first, NULL, COUNT_CELLS);

    const int for_last = MIN(text_width(row_name(names, chain->last), FEWEST_CELLS), FEWEST_CELLS);
    if (pen_room(pen) < COUNT_CELLS + 1 + for_last) {
        pen_printf(pen, style, " %s %u more", arrow, chain->between + 1);
        return;
    }
    pen_printf(pen, style, " %s %u more %s ", arrow, chain->between, arrow);
    pen_row_name(pen, names, chain->last, NULL, 0);
}

/* What follows the last of the separators. */
static struct text last_part(struct text whole, const char *separators)
{
    size_t start = whole.length;
    while (start > 0 && !strchr(separators, whole.at[start - 1]))
        start--;
    return text_after(whole, start);
}

/* As much of the location as the row needs, such as ":12" or " util.c:12". */
static void add_place(struct buffer *out, const struct function *function,
                      const struct distinction *distinction)
{
    const struct span span = span_of(function->location);
    if (!distinction->needs_file && !distinction->needs_line)
        return;

    if (function->location.length && (distinction->needs_file || !span.first_line)) {
        buffer_add_byte(out, ' ');
        buffer_add(out, span.file.length ? last_part(span.file, "/\\") : function->location);
    }
    if (span.first_line)
        buffer_printf(out, ":%u", span.first_line);
}

static void add_notes(struct buffer *out, struct name_style names, function_id id,
                      const struct distinction *distinction)
{
    const struct function *function = function_at(names.functions, id);
    add_place(out, function, distinction);

    const uint32_t cycle = profile_cycle_of(names.shown, id);
    if (cycle)
        buffer_printf(out, " <cycle %u>", cycle);
    if (function->flags & FUNCTION_INLINED)
        buffer_add_string(out, " (inlined)");
    if (function->shared_by)
        buffer_printf(out, " <%u functions>", (unsigned)function->shared_by);
}

void pen_function(struct pen *pen, struct name_style names, function_id id)
{
    enum { AROUND_MODULE = 3 };
    const struct function *function = function_at(names.functions, id);
    const bool is_cost_centre = function->flags & FUNCTION_COST_CENTRE;
    const char *separators = is_cost_centre ? "." : "/";
    const struct distinction distinction = distinction_of(names.lookalikes, names.functions, id);

    struct buffer notes = {0};
    add_notes(&notes, names, id, &distinction);
    int spared = text_width(buffer_text(&notes), pen_room(pen));
    if (distinction.needs_module)
        spared +=
            text_width(last_part(function->module, separators), pen_room(pen)) + AROUND_MODULE + 1;

    pen_row_name(pen, names, id, &distinction.words, spared);
    pen_text(pen, STYLE_QUIET, buffer_text(&notes));
    vec_free(&notes);

    /* A cost centre's full name begins with its module. */
    const bool is_module_said =
        text_equal(function->module, row_name(names, id)) || (is_cost_centre && names.in_full);
    if (!is_module_said)
        pen_module(pen, function->module, separators);
}

void pen_full_name(struct pen *pen, struct name_style names, function_id id)
{
    pen_take(pen, 1);
    pen_name(pen, names, id, function_name(names.functions, id), NULL, STYLE_STRONG);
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

void pen_brief_function(struct pen *pen, enum style style, struct name_style names, function_id id)
{
    struct text name = row_name(names, id);
    struct buffer shortened = {0};
    if (!names.in_full)
        name = short_name(&shortened, name, pen_room(pen));
    pen_text(pen, style, name);
    vec_free(&shortened);
}

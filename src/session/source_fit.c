#include "session/source_fit.h"

#include "model/origins.h"

enum { MOST_DEFINITIONS = 64 };

/* A profiler may give the line of a decorator or of an opening brace for that of the name. */
enum { NEARBY_LINES = 3 };

enum placement { NAME_MISSING, NAME_NEARBY, NAME_AT_SPAN };

typedef VEC(struct text) line_vec;

static bool is_name_byte(char byte)
{
    return is_letter_or_digit(byte) || byte == '_' || (byte & 0x80);
}

/* The last word outside brackets and before any parameters: "draw" of "ui::Box<int>::draw(int)
 * const", "main.(*Box).draw" and "draw (app.py)". Empty if there is none. */
static struct text last_word(struct text name)
{
    struct text word = {name.at, 0};
    size_t depth = 0;
    for (const char *at = name.at; at < text_end(name); at++) {
        const bool follows_word = word.length && at == text_end(word);
        if (*at == '(' && depth == 0 && follows_word)
            break;

        if (strchr("(<[{", *at))
            depth++;
        else if (strchr(")>]}", *at) && depth > 0)
            depth--;
        else if (depth == 0 && is_name_byte(*at) && follows_word)
            word.length++;
        else if (depth == 0 && is_name_byte(*at) && !is_digit(*at))
            word = (struct text){at, 1};
    }
    return word;
}

/* GHC's labels for a module's constants, a lambda, a pattern binding, and an instance or its
 * method, whose span may be only the class's name after "deriving". */
static bool is_unnamed_code(struct text label)
{
    return text_is(label, "CAF") || text_ends(label, "\\") || text_ends(label, "(...)") ||
           text_starts(label, "$f") || text_starts(label, "$c");
}

static struct text written_name(struct origins *origins, function_id id)
{
    struct text name = origins_name(origins, id);
    const struct function *function = function_at(origins->functions, id);
    if (!(function->flags & FUNCTION_COST_CENTRE))
        return last_word(name);

    /* The label follows the module and a dot. One with no word in it is an operator. */
    if (text_has_prefix(name, function->module) && name.length > function->module.length)
        name = text_after(name, function->module.length + 1);
    if (is_unnamed_code(name))
        return TEXT("");
    return last_word(name).length ? last_word(name) : name;
}

static void add_definition(definition_vec *definitions, struct origins *origins, function_id id,
                           struct span span, bool is_selected)
{
    const struct text name = written_name(origins, id);
    if (name.length)
        vec_push(definitions,
                 (struct definition){functions_keep(origins->functions, name), span, is_selected});
}

definition_vec source_definitions(struct functions *functions, function_id selected,
                                  struct span span, struct text file)
{
    struct origins origins = {.functions = functions};
    definition_vec definitions = {0};
    if (text_equal(span.file, file))
        add_definition(&definitions, &origins, selected, span, true);

    const struct text module = function_at(functions, selected)->module;
    for (function_id id = 0;
         id < functions_count(functions) && definitions.count < MOST_DEFINITIONS; id++) {
        const struct function *other = function_at(functions, id);
        if (id == selected || !text_has_prefix(other->location, file) ||
            !text_equal(other->module, module))
            continue;

        const struct span other_span = span_of(other->location);
        if (text_equal(other_span.file, file))
            add_definition(&definitions, &origins, id, other_span, false);
    }
    origins_free(&origins);
    return definitions;
}

static bool has_word(struct text line, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = text_find(line, word); at;
         at = text_find(text_between(at + 1, text_end(line)), word)) {
        const bool starts = at == line.at || !is_name_byte(at[-1]) || !is_name_byte(*word);
        const bool ends = at + length == text_end(line) || !is_name_byte(at[length]) ||
                          !is_name_byte(word[length - 1]);
        if (starts && ends)
            return true;
    }
    return false;
}

/* Lines count from 1, and the range may reach past either end. */
static bool lines_have_word(const line_vec *lines, int64_t first, int64_t last, const char *word)
{
    for (int64_t line = MAX(first, 1); line <= MIN(last, (int64_t)lines->count); line++)
        if (has_word(lines->at[line - 1], word))
            return true;
    return false;
}

static enum placement placement_of(const line_vec *lines, const struct definition *definition)
{
    const int64_t first = definition->span.first_line;
    /* Where the profile gives no line, the span is the whole file. */
    const int64_t last = first ? MAX(definition->span.last_line, first) : (int64_t)lines->count;

    if (lines_have_word(lines, first, last, definition->name))
        return NAME_AT_SPAN;
    if (first &&
        lines_have_word(lines, first - NEARBY_LINES, last + NEARBY_LINES, definition->name))
        return NAME_NEARBY;
    return NAME_MISSING;
}

unsigned source_fit(struct text contents, const definition_vec *definitions)
{
    line_vec lines = {0};
    for (struct text line; text_take_line(&contents, &line);)
        vec_push(&lines, line);

    unsigned score = 0;
    size_t found = 0;
    bool has_selected = false;
    for (size_t i = 0; i < definitions->count; i++) {
        const enum placement placement = placement_of(&lines, &definitions->at[i]);
        if (placement == NAME_MISSING)
            continue;
        score += placement;
        found++;
        has_selected |= definitions->at[i].is_selected;
    }
    vec_free(&lines);

    /* The selected row may be a lambda, or code that was inlined; then the others can vouch. */
    const bool fits = has_selected || 2 * found >= definitions->count;
    return fits ? score : 0;
}

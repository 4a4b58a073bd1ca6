#include "formats/llvm/text_line.h"

#include "formats/scan/scan.h"
#include "formats/scan/wide_scan.h"

static inline bool take_site(struct text *text, code_site *site)
{
    uint64_t offset, discriminator = 0;
    if (!text_take_unsigned(text, &offset) ||
        (text_take(text, ".") && !text_take_unsigned(text, &discriminator)))
        return false;
    *site = code_site_of((uint32_t)offset, (uint32_t)discriminator);
    return (offset | discriminator) <= UINT32_MAX;
}

/* Removes ":COUNT" from the end, if a name is left before it. */
static bool take_last_count(struct text *text, uint64_t *count)
{
    struct text name = *text, digits = take_last_digits(&name);
    if (name.length < 2 || !text_ends(name, ":") || !text_take_unsigned(&digits, count))
        return false;
    text->length = name.length - 1;
    return true;
}

/* A name may hold colons and spaces, so it ends at the first colon that a whole number follows. */
static bool take_target(struct text *text, struct callee *target)
{
    for (struct text rest = *text; rest.length;) {
        const char *colon = find_byte(rest.at, text_end(rest), ':');
        if (!colon)
            break;
        rest = text_between(colon + 1, text_end(rest));
        if (text_take_unsigned(&rest, &target->count) && (!rest.length || is_blank(*rest.at))) {
            target->name = text_between(text->at, colon);
            *text = text_trim_left(rest);
            return target->name.length > 0;
        }
    }
    return false;
}

static enum line_kind parse_targets(struct text text, callee_vec *callees)
{
    for (text = text_trim_left(text); text.length;) {
        struct callee target = {0};
        if (!take_target(&text, &target))
            return LINE_DAMAGED;
        vec_push(callees, target);
    }
    return LINE_SAMPLES;
}

static enum line_kind parse_body(struct sample_line *line, struct text text, callee_vec *callees)
{
    if (!take_site(&text, &line->site) || !text_take(&text, ": "))
        return LINE_DAMAGED;
    text = text_trim_left(text);
    struct callee inlined = {.name = text};
    const bool is_number = text_take_unsigned(&text, &line->count);
    if (is_number && (!text.length || is_blank(*text.at)))
        return parse_targets(text, callees);
    if (text_starts(text, "vtables "))
        return LINE_IGNORED;
    /* Only an MD5 hash is a name that begins with a digit. */
    if (!take_last_count(&inlined.name, &inlined.count) ||
        (is_digit(*inlined.name.at) && text_end(inlined.name) != text.at))
        return LINE_DAMAGED;
    vec_push(callees, inlined);
    return LINE_INLINED;
}

static enum line_kind parse_metadata(struct sample_line *line, struct text text)
{
    if (text_is(text, "!Flat"))
        return LINE_IGNORED;
    const bool is_attributes = text_take(&text, "!Attributes:");
    if (!is_attributes && !text_take(&text, "!CFGChecksum:"))
        return LINE_DAMAGED;
    text = text_trim_left(text);
    if (!text_take_unsigned(&text, &line->count) || text.length)
        return LINE_DAMAGED;
    return is_attributes ? LINE_ATTRIBUTES : LINE_IGNORED;
}

static enum line_kind parse_header(struct sample_line *line, struct text text)
{
    line->name = text;
    return take_last_count(&line->name, &line->head) && take_last_count(&line->name, &line->count)
               ? LINE_HEADER
               : LINE_DAMAGED;
}

static enum line_kind parse_unindented(struct sample_line *line, struct text text,
                                       callee_vec *callees)
{
    if (!text.length || *text.at == '#')
        return LINE_IGNORED;
    if (*text.at == '\t')
        return LINE_DAMAGED;
    if (line->depth == 0)
        return parse_header(line, text);
    return *text.at == '!' ? parse_metadata(line, text) : parse_body(line, text, callees);
}

void sample_line_parse(struct sample_line *line, struct text text, callee_vec *callees)
{
    line->text = text = text_trim_right(text);
    const size_t depth = (size_t)(skip_spaces(text.at, text_end(text)) - text.at);
    line->depth = depth;
    line->first_callee = callees->count;
    line->kind = parse_unindented(line, text_after(text, depth), callees);
    line->end_callee = callees->count;
}

bool context_take_caller(struct text *context, struct text *name, code_site *site)
{
    const char *separator = text_find(*context, " @ ");
    if (!separator)
        return false;
    *name = text_between(context->at, separator);
    *context = text_between(separator + strlen(" @ "), text_end(*context));
    const char *colon = text_find_last(*name, ':');
    struct text digits = text_between(colon ? colon + 1 : separator, separator);
    if (take_site(&digits, site) && !digits.length)
        *name = text_between(name->at, colon);
    else
        *site = 0;
    return true;
}

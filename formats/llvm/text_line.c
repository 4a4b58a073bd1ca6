#include "formats/llvm/text_line.h"

#include "formats/scan/scan.h"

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

static inline void add_name(struct sample_lines *lines, struct text name, uint64_t count)
{
    chunk_names_add(&lines->names, name);
    vec_push(&lines->name_counts, count);
}

/* A name may hold colons and spaces, so it ends at the first colon that a whole number follows. */
static inline bool take_target(struct text *text, struct text *name, uint64_t *count)
{
    for (struct text rest = *text; rest.length;) {
        const char *colon = find_byte(rest.at, text_end(rest), ':');
        if (!colon)
            break;
        rest = text_between(colon + 1, text_end(rest));
        if (text_take_unsigned(&rest, count) && (!rest.length || is_blank(*rest.at))) {
            *name = text_between(text->at, colon);
            *text = text_trim_left(rest);
            return name->length > 0;
        }
    }
    return false;
}

static enum line_kind parse_targets(struct text text, struct sample_lines *lines)
{
    for (text = text_trim_left(text); text.length;) {
        struct text name;
        uint64_t count;
        if (!take_target(&text, &name, &count))
            return LINE_DAMAGED;
        add_name(lines, name, count);
    }
    return LINE_SAMPLES;
}

static enum line_kind parse_body(struct sample_line *line, struct text text,
                                 struct sample_lines *lines)
{
    if (!take_site(&text, &line->site) || !text_take(&text, ": "))
        return LINE_DAMAGED;
    text = text_trim_left(text);

    struct text name = text;
    const bool is_number = text_take_unsigned(&text, &line->count);
    if (is_number && (!text.length || is_blank(*text.at)))
        return parse_targets(text, lines);
    if (text_starts(text, "vtables "))
        return LINE_IGNORED;

    /* Only an MD5 hash is a name that begins with a digit. */
    uint64_t total;
    if (!take_last_count(&name, &total) || (is_digit(*name.at) && text_end(name) != text.at))
        return LINE_DAMAGED;
    add_name(lines, name, total);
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

static enum line_kind parse_header(struct sample_line *line, struct text text,
                                   struct sample_lines *lines)
{
    struct text name = text;
    uint64_t head;
    if (!take_last_count(&name, &head) || !take_last_count(&name, &line->count))
        return LINE_DAMAGED;

    add_name(lines, name, head);
    line->ends_in_time_of_day = is_time_of_day(text_take_last_word(&text));
    return LINE_HEADER;
}

static enum line_kind parse_unindented(struct sample_line *line, struct text text,
                                       struct sample_lines *lines)
{
    if (!text.length || *text.at == '#')
        return LINE_IGNORED;
    if (*text.at == '\t')
        return LINE_DAMAGED;
    if (line->depth == 0)
        return parse_header(line, text, lines);
    return *text.at == '!' ? parse_metadata(line, text) : parse_body(line, text, lines);
}

const struct sample_line *sample_lines_add(struct sample_lines *lines, struct text text)
{
    text = text_trim_right(text);
    const size_t earlier_names = lines->name_counts.count;
    struct sample_line line = {.depth = (uint32_t)(skip_spaces(text.at, text_end(text)) - text.at)};

    line.kind = parse_unindented(&line, text_after(text, line.depth), lines) & 7;
    line.name_count = (lines->name_counts.count - earlier_names) & 0xfffffff;
    vec_push(&lines->all, line);
    return vec_last(&lines->all);
}

void sample_lines_free(struct sample_lines *lines)
{
    vec_free(&lines->all);
    chunk_names_free(&lines->names);
    vec_free(&lines->name_counts);
}

static __attribute__((flatten)) void scan(const void *context, struct chunk *chunk)
{
    (void)context;
    struct sample_lines *lines = chunk->result;
    lines->all.count = lines->name_counts.count = 0;
    chunk_names_clear(&lines->names);

    for (struct text text; input_line(&chunk->input, &text);)
        sample_lines_add(lines, text);
    chunk_names_number(&lines->names, chunk->scratch);
}

static void free_lines(void *lines)
{
    sample_lines_free(lines);
}

const struct chunk_scanner sample_line_scanner = {.find_start = chunk_start_at_line,
                                                  .scan = scan,
                                                  .result_size = sizeof(struct sample_lines),
                                                  .scratch_size = sizeof(struct name_numbering),
                                                  .free_result = free_lines,
                                                  .free_scratch = name_numbering_free};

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

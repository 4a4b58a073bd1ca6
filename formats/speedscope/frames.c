#include "formats/speedscope/frames.h"

#include "formats/json/fields.h"
#include "formats/scan/scan.h"

#include <inttypes.h>

static const struct {
    const char *key;
    enum function_flag flag;
} flag_keys[] = {{"costCentre", FUNCTION_COST_CENTRE},
                 {"builtin", FUNCTION_BUILTIN},
                 {"inlined", FUNCTION_INLINED}};

static struct text *string_field(struct listed_frame *frame, struct text key)
{
    if (text_is(key, "name"))
        return &frame->name;
    if (text_is(key, "file"))
        return &frame->file;
    if (text_is(key, "symbol"))
        return &frame->function.symbol;
    if (text_is(key, "module"))
        return &frame->function.module;
    if (text_is(key, "location"))
        return &frame->function.location;
    return NULL;
}

static int64_t *number_field(struct listed_frame *frame, struct text key)
{
    if (text_is(key, "line"))
        return &frame->line;
    if (text_is(key, "col"))
        return &frame->column;
    return NULL;
}

static unsigned flag_named(struct text key)
{
    for (size_t i = 0; i < LENGTH(flag_keys); i++)
        if (text_is(key, flag_keys[i].key))
            return flag_keys[i].flag;
    return 0;
}

/* Real files have null for what they do not know, so a value of another type is passed over. */
static void read_field(struct frame_list *frames, struct json *json, struct listed_frame *frame,
                       struct text key)
{
    struct text *const string = string_field(frame, key);
    int64_t *const number = number_field(frame, key);
    const unsigned flag = flag_named(key);
    const char first = json_peek(json);

    if (string && first == '"') {
        if (json_string(json, string))
            *string = arena_keep(&frames->strings, *string);
    } else if (number && is_digit(first)) {
        json_integer(json, number);
    } else {
        if (first == 't')
            frame->function.flags |= flag;
        json_skip(json);
    }
}

void frame_list_read(struct frame_list *frames, struct json *json)
{
    json_open(json, '[');
    while (json_next_item(json) && json_open(json, '{')) {
        struct listed_frame frame = {
            .name = TEXT(""), .file = TEXT(""), .function.location = TEXT("")};
        for (struct text key; json_next_key(json, &key);)
            read_field(frames, json, &frame, key);
        if (!json->failed)
            vec_push(&frames->all, frame);
    }
}

void frame_list_free(struct frame_list *frames)
{
    vec_free(&frames->all);
    arena_free(&frames->strings);
}

bool exporter_samples_lines(struct text exporter)
{
    return text_starts(exporter, "py-spy") || text_starts(exporter, "rbspy") ||
           text_starts(exporter, "Austin");
}

static struct function own_function(const struct listed_frame *frame)
{
    struct function function = frame->function;
    if (!function.symbol.at)
        function.symbol = frame->name;
    /* A cost centre's name is its module, a dot and its label, if the file can be believed. */
    if (function.module.length && (function.symbol.length <= function.module.length ||
                                   !text_has_prefix(function.symbol, function.module)))
        function.flags &= ~(unsigned)FUNCTION_COST_CENTRE;
    return function;
}

function_id frame_function(const struct listed_frame *frame, bool line_is_sampled,
                           struct functions *functions)
{
    if (frame->function.module.at) {
        const struct function function = own_function(frame);
        return functions_add(functions, &function);
    }
    struct buffer location = {0};
    buffer_add(&location, frame->file);
    if (frame->line && !line_is_sampled) {
        buffer_printf(&location, ":%" PRId64, frame->line);
        if (frame->column)
            buffer_printf(&location, ":%" PRId64, frame->column);
    }
    const struct function function = {.symbol =
                                          frame->name.length ? frame->name : TEXT("(anonymous)"),
                                      .module = path_base_name(frame->file),
                                      .location = buffer_text(&location)};
    const function_id id = functions_add(functions, &function);
    vec_free(&location);
    return id;
}

void frame_write(struct buffer *out, struct functions *functions, function_id id)
{
    const struct text name = function_name(functions, id);
    const struct function *function = function_at(functions, id);
    const struct span span = span_of(function->location);
    json_add_string(out, "{\"name\":", name);
    if (span.file.length)
        json_add_string(out, ",\"file\":", span.file);
    if (span.first_line)
        buffer_printf(out, ",\"line\":%" PRIu32, span.first_line);
    if (!text_equal(name, function->symbol))
        json_add_string(out, ",\"symbol\":", function->symbol);
    json_add_string(out, ",\"module\":", function->module);
    if (function->location.length)
        json_add_string(out, ",\"location\":", function->location);
    for (size_t i = 0; i < LENGTH(flag_keys); i++)
        if (function->flags & flag_keys[i].flag)
            buffer_printf(out, ",\"%s\":true", flag_keys[i].key);
    buffer_add_byte(out, '}');
}

#include "formats/v8/call_frame.h"

#include "formats/scan/scan.h"

#include <inttypes.h>

static void read_string(struct call_frames *frames, struct json *json, struct text *kept)
{
    struct text string;
    if (json_take_null(json) || !json_string(json, &string))
        return;
    const uint32_t id = interner_add(&frames->strings, string);
    *kept = frames->strings.texts.at[id];
}

void call_frame_read_field(struct call_frames *frames, struct json *json, struct text key,
                           struct call_frame *frame)
{
    int64_t *const position = text_is(key, "lineNumber")     ? &frame->line
                              : text_is(key, "columnNumber") ? &frame->column
                                                             : NULL;
    if (text_is(key, "functionName"))
        read_string(frames, json, &frame->name);
    else if (text_is(key, "url"))
        read_string(frames, json, &frame->url);
    else if (position && json_peek(json) != 'n')
        json_integer(json, position);
    else
        json_skip(json);
}

static void add_percent_decoded(struct buffer *out, struct text url)
{
    for (size_t i = 0; i < url.length; i++) {
        char byte = url.at[i];
        if (byte == '%' && i + 2 < url.length && hex_value(url.at[i + 1]) >= 0 &&
            hex_value(url.at[i + 2]) >= 0) {
            byte = (char)(hex_value(url.at[i + 1]) * 16 + hex_value(url.at[i + 2]));
            i += 2;
        }
        buffer_add_byte(out, byte);
    }
}

/* A file URL becomes a path; on Windows it has a slash too many, as in file:///C:/app.js. */
static void add_script(struct buffer *out, struct text url)
{
    if (!text_take(&url, "file://")) {
        buffer_add(out, url);
        return;
    }
    if (url.length > 2 && url.at[0] == '/' && url.at[2] == ':')
        url = text_after(url, 1);
    add_percent_decoded(out, url);
}

/* The innermost package that the script is in, such as "@babel/core", or else its file name. */
static struct text module_of(struct text script)
{
    if (text_starts(script, "node:"))
        return TEXT("node");
    if (text_find(script, "://"))
        script = text_take_until(&script, '?');
    struct text package = TEXT(""), step = TEXT("");
    while (script.length) {
        const bool names_package = text_is(step, "node_modules");
        step = path_take_step(&script);
        if (names_package && text_starts(step, "@"))
            package = text_between(step.at, text_end(path_take_step(&script)));
        else if (names_package)
            package = step;
    }
    return package.length ? package : step;
}

static void add_position(struct buffer *out, const struct call_frame *frame)
{
    if (frame->line < 0)
        return;
    /* Code from eval() has no URL, and its position must still keep its functions apart. */
    buffer_printf(out, "%s:%" PRIu64, out->count ? "" : "<anonymous>", (uint64_t)frame->line + 1);
    if (frame->column >= 0)
        buffer_printf(out, ":%" PRIu64, (uint64_t)frame->column + 1);
}

function_id call_frame_function(struct call_frames *frames, const struct call_frame *frame,
                                struct text module)
{
    struct buffer *location = &frames->location;
    location->count = 0;
    add_script(location, frame->url);
    const size_t script_length = location->count;
    add_position(location, frame);
    const bool is_builtin = text_is(frame->name, "(idle)") || text_is(frame->name, "(program)") ||
                            text_is(frame->name, "(garbage collector)");
    const struct function function = {
        .symbol = frame->name.length ? frame->name : TEXT("(anonymous)"),
        .module = module.length ? module
                                : module_of((struct text){buffer_text(location).at, script_length}),
        .location = buffer_text(location),
        .flags = is_builtin ? FUNCTION_BUILTIN : 0};
    return functions_add(frames->functions, &function);
}

/* Most nodes repeat an earlier one's frame byte for byte. If the text up to the next closing brace
 * has been a whole value before, it is that value again, and need not be parsed. */
static function_id take_repeated_frame(const struct call_frames *frames, struct input *input)
{
    const char *brace = memchr(input->at, '}', input_unread(input).length);
    const uint32_t spelling =
        brace ? interner_find(&frames->spellings, text_between(input->at, brace + 1)) : NO_ID;
    if (spelling == NO_ID)
        return NO_ID;
    input->at = brace + 1;
    return frames->function_of.at[spelling];
}

static function_id read_new_frame(struct call_frames *frames, struct json *json)
{
    struct text written, key;
    if (!json_extent(json, &written))
        return NO_ID;
    const uint32_t spelling = interner_add(&frames->spellings, written);
    struct call_frame frame = NO_CALL_FRAME;
    json_open(json, '{');
    while (json_next_key(json, &key))
        call_frame_read_field(frames, json, key, &frame);
    vec_extend(&frames->function_of, (size_t)spelling + 1);
    return frames->function_of.at[spelling] =
               json->failed ? NO_ID : call_frame_function(frames, &frame, TEXT(""));
}

function_id call_frame_read(struct call_frames *frames, struct json *json)
{
    if (!json_require(json, json_peek(json) == '{'))
        return NO_ID;
    const function_id function = take_repeated_frame(frames, json->input);
    return function != NO_ID ? function : read_new_frame(frames, json);
}

void call_frames_free(struct call_frames *frames)
{
    interner_free(&frames->spellings);
    vec_free(&frames->function_of);
    interner_free(&frames->strings);
    vec_free(&frames->location);
}

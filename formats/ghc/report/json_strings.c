#include "formats/ghc/report/json_strings.h"

#include "formats/scan/scan.h"

enum { LOOK_AHEAD_BYTES = 4096, LONGEST_KEY = 64, LONGEST_COMMAND = 4 << 20 };

/* Whether the text after a quote goes on as an object does after one of its values. */
static bool follows_value(struct text after)
{
    after = json_trim(after);
    if (text_take(&after, "}"))
        return !after.length || strchr(",] \t\r\n", *after.at);
    if (!after.length)
        return true;
    if (!text_take(&after, ","))
        return false;
    after = json_trim(after);
    if (!text_take(&after, "\""))
        return !after.length;
    after.length = MIN(after.length, LONGEST_KEY);
    text_take_until(&after, '"');
    after = json_trim(after);
    return !after.length || *after.at == ':';
}

static bool take_spelling(struct json *json, struct text *spelling)
{
    struct input *input = json->input;
    if (!json_open(json, '"'))
        return false;
    for (size_t i = 0; input_need(input, i + 1); i += input->at[i] == '\\' ? 2 : 1) {
        if (input->at[i] != '"')
            continue;
        input_need(input, i + LOOK_AHEAD_BYTES);
        if (follows_value(text_after(input_unread(input), i + 1))) {
            *spelling = (struct text){input->at, i};
            input->at += i + 1;
            return true;
        }
    }
    input->at = input->end;
    return json_require(json, false);
}

static bool starts_with_escape(struct text text, enum string_kind kind)
{
    if (text_take(&text, "\\u")) {
        size_t digits = 0;
        while (digits < MIN(text.length, 4) && hex_value(text.at[digits]) >= 0)
            digits++;
        return digits == 4;
    }
    return text.length > 1 && text.at[1] &&
           strchr(kind == STRING_PATH ? "\\\"/" : "\\\"/bfnrt", text.at[1]);
}

/* Respells a string as JSON. False if it has a backslash that begins no escape. */
static bool requote(struct buffer *quoted, struct text spelling, enum string_kind kind)
{
    buffer_add_byte(quoted, '"');
    for (size_t i = 0; i < spelling.length; i++) {
        if (spelling.at[i] == '\\' && !starts_with_escape(text_after(spelling, i), kind))
            return false;
        if (spelling.at[i] == '\\' || spelling.at[i] == '"')
            buffer_add_byte(quoted, '\\');
        i += spelling.at[i] == '\\';
        buffer_add_byte(quoted, spelling.at[i]);
    }
    buffer_add_byte(quoted, '"');
    return true;
}

/* One backslash that is no escape shows that the runtime escaped none of them. */
static void add_decoded(struct buffer *out, struct text spelling, enum string_kind kind)
{
    struct buffer quoted = {0};
    cJSON *string = text_find(spelling, "\\") && requote(&quoted, spelling, kind)
                        ? cJSON_ParseWithLength(quoted.at, quoted.count)
                        : NULL;
    buffer_add(out, string ? text_of(string->valuestring) : spelling);
    cJSON_Delete(string);
    vec_free(&quoted);
}

bool ghc_json_string(struct json *json, enum string_kind kind, struct buffer *out)
{
    struct text spelling;
    out->count = 0;
    if (json_peek(json) != '"')
        return json_skip(json);
    if (!take_spelling(json, &spelling))
        return false;
    add_decoded(out, spelling, kind);
    return true;
}

/* In the runtime's own layout, the `"]` that ends the array; otherwise NULL. */
static const char *find_array_end(struct input *input, const char *next_key)
{
    if (!input_need(input, 2) || !text_starts(input_unread(input), "[\""))
        return NULL;
    for (size_t searched = 2; searched < LONGEST_COMMAND && input_need(input, searched + 1);) {
        input_need(input, searched + LOOK_AHEAD_BYTES);
        struct text rest = text_after(input_unread(input), searched);
        const char *const start = rest.at;
        if (text_take(&rest, "\"],") && (text_take(&rest, "\n\"") || text_take(&rest, "\r\n\"")))
            return text_starts(rest, next_key) ? start : NULL;
        searched += 1 + strcspn(start + 1, "\"");
    }
    return NULL;
}

static void add_runtime_arguments(struct text list, size_t skipped, struct buffer *out)
{
    static const char separator[] = "\", \"";
    for (size_t index = 0;; index++) {
        const char *end = text_find(list, separator);
        if (index >= skipped) {
            buffer_add_byte(out, ' ');
            add_decoded(out, end ? text_between(list.at, end) : list, STRING_NAME);
        }
        if (!end)
            return;
        list = text_between(end + strlen(separator), text_end(list));
    }
}

bool ghc_json_arguments(struct json *json, const char *next_key, size_t skipped, struct buffer *out)
{
    if (json_peek(json) != '[')
        return json_skip(json);
    const char *end = find_array_end(json->input, next_key);
    if (end) {
        add_runtime_arguments(text_between(json->input->at + 2, end), skipped, out);
        json->input->at = end + 2;
        return true;
    }
    struct text argument;
    json_open(json, '[');
    for (size_t index = 0; json_next_item(json) && json_string(json, &argument); index++)
        if (index >= skipped) {
            buffer_add_byte(out, ' ');
            buffer_add(out, argument);
        }
    return !json->failed;
}

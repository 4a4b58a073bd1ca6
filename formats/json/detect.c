#include "formats/json/detect.h"

#include "base/memory.h"

struct text json_trim(struct text text)
{
    while (text.length && json_is_space(*text.at))
        text = text_after(text, 1);
    return text;
}

/* Every profile has an array in it, so a whole object with none is a line of a program's log. */
static bool is_log_entry(struct text text)
{
    struct text line = text;
    text_take_line(&text, &line);
    return text.length && text_ends(text_trim_right(line), "}") && !text_find(line, "[");
}

struct text json_find_document(struct text head)
{
    if (!text_find(head, "{"))
        return text_after(head, head.length);

    for (head = json_trim(head); head.length; head = json_trim(head)) {
        struct text inside = head;
        if (text_take(&inside, "["))
            inside = json_trim(inside);
        if (text_take(&inside, "{") && text_starts(json_trim(inside), "\"") && !is_log_entry(head))
            break;
        text_take_until(&head, '\n');
    }
    return head;
}

/* Takes the rest of a string whose opening quote has gone, and gives it as it is written. */
static struct text take_quoted(struct text *text)
{
    size_t length = 0;
    while (length < text->length && text->at[length] != '"')
        length += text->at[length] == '\\' ? 2 : 1;
    const struct text quoted = {text->at, MIN(length, text->length)};
    *text = text_after(*text, MIN(length + 1, text->length));
    return quoted;
}

bool json_has_top_key(struct text document, const char *key)
{
    if (!json_has_key(document, key) || !text_take(&document, "{"))
        return false;

    for (size_t depth = 1; depth > 0 && document.length;) {
        const char c = *document.at;
        document = text_after(document, 1);
        if (c == '{' || c == '[') {
            depth++;
        } else if (c == '}' || c == ']') {
            depth--;
        } else if (c == '"') {
            const struct text string = take_quoted(&document);
            if (depth == 1 && text_is(string, key) && text_starts(json_trim(document), ":"))
                return true;
        }
    }
    return false;
}

bool json_has_key(struct text head, const char *key)
{
    const char *const start = head.at;
    for (const char *found = text_find(head, key); found; found = text_find(head, key)) {
        head = text_between(found + strlen(key), text_end(head));
        struct text after = head;
        if (found == start || found[-1] != '"' || !text_take(&after, "\""))
            continue;
        if (text_starts(json_trim(after), ":"))
            return true;
    }
    return false;
}

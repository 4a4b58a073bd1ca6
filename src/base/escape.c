#include "base/escape.h"

#include <cJSON.h>
#include <langinfo.h>
#include <unistd.h>

int32_t utf8_take(struct text *text)
{
    static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text->at;
    const size_t length = bytes[0] < 0xc2 || bytes[0] > 0xf4 ? 1
                          : bytes[0] < 0xe0                  ? 2
                          : bytes[0] < 0xf0                  ? 3
                                                             : 4;
    int32_t character = length == 1 ? bytes[0] : bytes[0] & (0x7f >> length);
    size_t read = 1;
    for (; read < length && read < text->length && (bytes[read] & 0xc0) == 0x80; read++)
        character = character << 6 | (bytes[read] & 0x3f);
    const bool valid = length == 1 ? character < 0x80
                                   : read == length && character >= least[length] &&
                                         character <= 0x10ffff && character >> 11 != 0xd800 >> 11;
    *text = text_after(*text, valid ? length : 1);
    return valid ? character : -(int32_t)bytes[0];
}

void utf8_add(struct buffer *out, uint32_t character)
{
    static const unsigned lead[] = {0, 0xc0, 0xe0, 0xf0};
    const int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);

    buffer_add_byte(out, (char)(lead[more] | character >> 6 * more));
    for (int i = more - 1; i >= 0; i--)
        buffer_add_byte(out, (char)(0x80 | (character >> 6 * i & 0x3f)));
}

size_t utf8_length(struct text text)
{
    size_t length = 0;
    for (; text.length; length++)
        utf8_take(&text);
    return length;
}

bool character_is_unsafe(int32_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || c == 0x61c || c == 0x200e || c == 0x200f ||
           (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) || c == 0xfffe ||
           c == 0xffff;
}

void escape_character(struct buffer *out, int32_t character)
{
    if (character == '\n' || character == '\t' || character == '\r')
        buffer_add_string(out, character == '\n' ? "\\n" : character == '\t' ? "\\t" : "\\r");
    else if (character < 0x80)
        buffer_printf(out, "\\x%02x", (unsigned)abs(character));
    else
        buffer_printf(out, character > 0xffff ? "\\U%08x" : "\\u%04x", (unsigned)character);
}

/* Copies `text`, handing `replace` each character that is unsafe or at least `limit`. */
static void copy_replacing(struct buffer *out, struct text text, int32_t limit,
                           void (*replace)(struct buffer *, int32_t))
{
    while (text.length) {
        size_t run = 0;
        while (run < text.length && text.at[run] >= ' ' && text.at[run] <= '~')
            run++;
        buffer_add(out, (struct text){text.at, run});
        text = text_after(text, run);
        if (text.length == 0)
            break;
        const char *start = text.at;
        const int32_t character = utf8_take(&text);
        if (character >= limit || character_is_unsafe(character))
            replace(out, character);
        else
            buffer_add(out, text_between(start, text.at));
    }
}

void escape_plain(struct buffer *out, struct text text)
{
    copy_replacing(out, text, INT32_MAX, escape_character);
}

void escape_ascii(struct buffer *out, struct text text)
{
    copy_replacing(out, text, 0x80, escape_character);
}

static void json_character(struct buffer *out, int32_t character)
{
    buffer_printf(out, "\\u%04x", character < 0 ? 0xfffdU : (unsigned)character);
}

/* cJSON passes on what is unsafe above ASCII, and ends a string at a NUL. */
void escape_json(struct buffer *out, struct text text)
{
    buffer_add_byte(out, '"');
    do {
        const char *start = text.at;
        const struct text piece = text.length ? text_take_until(&text, '\0') : text;
        cJSON string = {.type = cJSON_String, .valuestring = text_copy(piece)};
        char *quoted = memory_checked(cJSON_PrintUnformatted(&string));
        copy_replacing(out, (struct text){quoted + 1, strlen(quoted) - 2}, INT32_MAX,
                       json_character);
        cJSON_free(quoted);
        free(string.valuestring);
        if (text.at != start && text.at != text_end(piece))
            json_character(out, 0);
    } while (text.length);
    buffer_add_byte(out, '"');
}

void escape_tsv(struct buffer *out, struct text text)
{
    /* A leading quote would open a quoted cell, which can run on over tabs and rows. */
    const struct text start = text_trim_left(text);
    if (start.length && *start.at && strchr("=+-@\"", *start.at))
        buffer_add_byte(out, '\'');
    escape_plain(out, text);
}

void escape_xml(struct buffer *out, struct text text)
{
    size_t start = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.at[i] == '\0' || !strchr("<>&\"'", text.at[i]))
            continue;
        escape_plain(out, (struct text){text.at + start, i - start});
        buffer_printf(out, "&#%d;", text.at[i]);
        start = i + 1;
    }
    if (start < text.length)
        escape_plain(out, text_after(text, start));
}

static size_t most_backticks_together(struct text text)
{
    size_t most = 0, together = 0;
    for (size_t i = 0; i < text.length; i++) {
        together = text.at[i] == '`' ? together + 1 : 0;
        most = MAX(most, together);
    }
    return most;
}

/* A bar ends a cell even inside a code span, unless a backslash leads it. Parsers differ on a bar
 * after two backslashes, so one of the text's own is spelled out there. */
static void escape_bars(struct buffer *out, struct text text)
{
    for (const char *bar; text.length && (bar = memchr(text.at, '|', text.length));) {
        const struct text before = text_between(text.at, bar);
        escape_plain(out, before);
        if (text_ends(before, "\\"))
            buffer_add_string(out, "x5c");
        buffer_add_string(out, "\\|");
        text = text_after(text, before.length + 1);
    }
    escape_plain(out, text);
}

static void add_code_span(struct buffer *out, struct text text, escaper *escape)
{
    if (text.length == 0)
        return;

    /* A parser takes one space off each end, unless there is nothing else. */
    const char first = text.at[0], last = text.at[text.length - 1];
    const bool has_spaces = first == ' ' && last == ' ' && text_trim_left(text).length > 0;
    const size_t padding = first == '`' || last == '`' || has_spaces;
    const size_t fence = most_backticks_together(text) + 1;

    buffer_repeat(out, '`', fence);
    buffer_repeat(out, ' ', padding);
    escape(out, text);
    buffer_repeat(out, ' ', padding);
    buffer_repeat(out, '`', fence);
}

static bool is_ascii_letter(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

/* A dot or a colon before a letter could make an address or an emoji. */
static bool is_plain_prose(struct text text)
{
    for (size_t i = 0; i < text.length; i++) {
        const char byte = text.at[i];
        const bool ends_word = i + 1 == text.length || text.at[i + 1] == ' ';
        const bool is_point = byte == '.' && !ends_word && is_digit(text.at[i + 1]);
        const bool is_stop = (byte == '.' || byte == ':') && ends_word;
        const bool is_harmless = is_digit(byte) || (byte && strchr(" ,;%()'-+", byte));
        if (!is_ascii_letter(byte) && (i == 0 || !(is_harmless || is_point || is_stop)))
            return false;
    }
    return true;
}

void escape_markdown(struct buffer *out, struct text text)
{
    if (is_plain_prose(text))
        buffer_add(out, text);
    else
        add_code_span(out, text, escape_plain);
}

void escape_markdown_cell(struct buffer *out, struct text text)
{
    add_code_span(out, text, escape_bars);
}

void escape_shell(struct buffer *out, struct text text)
{
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./:,@%";
    bool bare = text.length > 0;
    for (size_t i = 0; i < text.length; i++)
        bare = bare && memchr(harmless, text.at[i], sizeof harmless - 1);
    if (bare) {
        buffer_add(out, text);
        return;
    }
    buffer_add_byte(out, '\'');
    for (size_t i = 0; i < text.length; i++)
        buffer_add(out, text.at[i] == '\'' ? TEXT("'\\''") : (struct text){text.at + i, 1});
    buffer_add_byte(out, '\'');
}

bool locale_is_utf8(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

escaper *escaper_for(int descriptor)
{
    return isatty(descriptor) && !locale_is_utf8() ? escape_ascii : escape_plain;
}

#include "names/java.h"

static void add_replacing(struct buffer *out, struct text text, char from, char to)
{
    const size_t start = out->count;
    buffer_add(out, text);
    for (size_t i = start; i < out->count; i++)
        if (out->at[i] == from)
            out->at[i] = to;
}

/* The runtime follows a hidden class's name with its address and a hash, as in
 * "App$$Lambda$8+0x0800c028/7155". Java itself shows "App$$Lambda$8/0x0800c028". */
static void add_dotted(struct buffer *out, struct text name)
{
    const char *address = text_find(name, "+0x");
    add_replacing(out, address ? text_between(name.at, address) : name, '/', '.');
    if (!address)
        return;

    struct text rest = text_between(address + 1, text_end(name));
    struct text digits = text_take_until(&rest, '/');
    buffer_add_byte(out, '/');
    buffer_add(out, text_take_until(&digits, '.'));
}

static void take_type(struct buffer *out, struct text *descriptor)
{
    static const char letters[] = "BCDFIJSZ";
    static const char *const primitives[] = {"byte", "char", "double", "float",
                                             "int",  "long", "short",  "boolean"};
    size_t dimensions = 0;
    while (text_take(descriptor, "["))
        dimensions++;

    if (text_take(descriptor, "L")) {
        add_dotted(out, text_take_until(descriptor, ';'));
    } else if (descriptor->length) {
        const char *letter = memchr(letters, *descriptor->at, LENGTH(primitives));
        buffer_add_string(out, letter ? primitives[letter - letters] : "?");
        *descriptor = text_after(*descriptor, 1);
    }

    while (dimensions--)
        buffer_add_string(out, "[]");
}

void java_add_class(struct buffer *out, struct text internal_name)
{
    if (text_starts(internal_name, "["))
        take_type(out, &internal_name);
    else
        add_dotted(out, internal_name);
}

void java_add_parameters(struct buffer *out, struct text descriptor)
{
    text_take(&descriptor, "(");
    struct text types = text_take_until(&descriptor, ')');

    buffer_add_byte(out, '(');
    while (types.length) {
        take_type(out, &types);
        if (types.length)
            buffer_add_string(out, ", ");
    }
    buffer_add_byte(out, ')');
}

struct text java_package_of(struct text class_name)
{
    struct text rest = class_name;
    const char *dot = text_find_last(text_take_until(&rest, '$'), '.');
    return text_between(class_name.at, dot ? dot : class_name.at);
}

void java_add_source_path(struct buffer *out, struct text class_name, struct text file_name)
{
    if (text_find(class_name, "$$") || text_find(class_name, "/"))
        return;

    const struct text package = java_package_of(class_name);
    struct text own_name = text_after(class_name, package.length);
    add_replacing(out, package, '.', '/');
    if (text_take(&own_name, "."))
        buffer_add_byte(out, '/');

    buffer_add(out, file_name);
    if (file_name.length == 0) {
        buffer_add(out, text_take_until(&own_name, '$'));
        buffer_add_string(out, ".java");
    }
}

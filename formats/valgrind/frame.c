#include "formats/valgrind/frame.h"

#include "formats/scan/scan.h"

/* Removes "0x109324: ", and gives it without its colon. It is empty if there is none. */
static struct text take_address(struct text *description)
{
    struct text rest = *description;
    uint64_t address;
    if (!text_take(&rest, "0x") || !take_hexadecimal(&rest, &address))
        return TEXT("");

    const struct text written = text_between(description->at, rest.at);
    if (!text_take(&rest, ": "))
        return TEXT("");
    *description = rest;
    return written;
}

/* Removes the brackets at the end, and gives what is in them. A path may hold brackets too. */
static struct text take_place(struct text *description)
{
    size_t depth = 0;
    for (size_t i = description->length; i-- > 1 && text_ends(*description, ")");) {
        depth += description->at[i] == ')';
        if (description->at[i] != '(' || --depth > 0)
            continue;
        if (description->at[i - 1] != ' ')
            break;

        const struct text place = text_between(description->at + i + 1, text_end(*description) - 1);
        if (!text_starts(place, "in ") && !ends_in_line_number(place))
            break;
        description->length = i - 1;
        return place;
    }
    return TEXT("");
}

struct valgrind_frame valgrind_frame_read(struct text description, struct functions *functions)
{
    const struct text address = take_address(&description);
    struct text place = take_place(&description);
    struct function function = {.symbol = description};
    struct valgrind_frame frame = {0};

    /* Code with no name keeps its address, so that unrelated code does not merge. */
    const char *version = text_find(description, "@@");
    if (version && version != description.at)
        function.symbol = text_between(description.at, version);
    if (text_is(description, "???") && address.length)
        function.symbol = address;

    const struct span span = span_of(place);
    if (text_take(&place, "in ")) {
        function.module = path_base_name(place);
    } else if (span.first_line && !text_is(span.file, "???")) {
        function.location = span.file;
        frame.place =
            (struct frame){.file = functions_keep(functions, span.file), .line = span.first_line};
    }

    frame.function = functions_add(functions, &function);
    return frame;
}

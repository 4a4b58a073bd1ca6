#include "formats/format.h"

#include <inttypes.h>

static PRINTF_LIKE(4, 0) void report(struct load *load, struct place place, bool fatal,
                                     const char *format, va_list arguments)
{
    struct buffer message = {0};
    buffer_add_string(&message, load->name);
    if (place.kind != PLACE_FILE)
        buffer_printf(&message, place.kind == PLACE_LINE ? ":%" PRIu64 : ": byte %" PRIu64,
                      place.number);
    buffer_add_string(&message, ": ");
    buffer_vprintf(&message, format, arguments);
    if (fatal)
        fail(load->error, "%s", buffer_string(&message));
    else
        warnings_add(&load->document->warnings, "%s", buffer_string(&message));
    vec_free(&message);
}

static struct place current_place(const struct load *load)
{
    return load->input->line ? AT_LINE(load->input->line) : AT_BYTE(input_offset(load->input));
}

#define REPORT(place, fatal)                           \
    do {                                               \
        va_list arguments;                             \
        va_start(arguments, format);                   \
        report(load, place, fatal, format, arguments); \
        va_end(arguments);                             \
    } while (0)

void load_warn(struct load *load, const char *format, ...)
{
    REPORT(current_place(load), false);
}

void load_warn_at(struct load *load, struct place place, const char *format, ...)
{
    REPORT(place, false);
}

bool load_fail(struct load *load, const char *format, ...)
{
    REPORT(current_place(load), true);
    return false;
}

bool load_fail_at(struct load *load, struct place place, const char *format, ...)
{
    REPORT(place, true);
    return false;
}

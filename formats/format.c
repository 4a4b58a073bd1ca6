#include "formats/format.h"

#include <inttypes.h>

enum severity { NOTHING_LOST, PART_LOST, FATAL };

static PRINTF_LIKE(4, 0) void report(struct load *load, struct place place, enum severity severity,
                                     const char *format, va_list arguments)
{
    struct buffer message = {0};
    buffer_add_string(&message, load->name);
    if (place.kind == PLACE_LINE)
        buffer_printf(&message, ":%" PRIu64, place.number);
    else if (place.kind == PLACE_BYTE)
        buffer_printf(&message, ": byte %" PRIu64, place.number);
    buffer_add_string(&message, ": ");
    buffer_vprintf(&message, format, arguments);

    if (severity == FATAL)
        fail(load->error, "%s", buffer_string(&message));
    else
        warnings_add(&load->document->warnings, "%s", buffer_string(&message));
    if (severity == PART_LOST)
        load->document->warnings.tell_of_loss = true;
    vec_free(&message);
}

static struct place current_place(const struct load *load)
{
    return load->input->line ? AT_LINE(load->input->line) : AT_BYTE(input_offset(load->input));
}

#define REPORT(place, severity)                           \
    do {                                                  \
        va_list arguments;                                \
        va_start(arguments, format);                      \
        report(load, place, severity, format, arguments); \
        va_end(arguments);                                \
    } while (0)

void load_note(struct load *load, const char *format, ...)
{
    REPORT(current_place(load), NOTHING_LOST);
}

void load_note_at(struct load *load, struct place place, const char *format, ...)
{
    REPORT(place, NOTHING_LOST);
}

void load_warn(struct load *load, const char *format, ...)
{
    REPORT(current_place(load), PART_LOST);
}

void load_warn_at(struct load *load, struct place place, const char *format, ...)
{
    REPORT(place, PART_LOST);
}

bool load_fail(struct load *load, const char *format, ...)
{
    REPORT(current_place(load), FATAL);
    return false;
}

bool load_fail_at(struct load *load, struct place place, const char *format, ...)
{
    REPORT(place, FATAL);
    return false;
}

void reader_memory_free(struct reader_memory *memory)
{
    if (memory->block)
        memory->free_contents(memory->block);
    free(memory->block);
    *memory = (struct reader_memory){0};
}

/* The function tells whose the block is. */
void *load_recall(struct load *load, size_t size, void (*free_contents)(void *block))
{
    struct reader_memory *memory = load->memory;
    if (memory->free_contents != free_contents) {
        reader_memory_free(memory);
        *memory = (struct reader_memory){memory_zeroed(1, size), free_contents};
    }
    return memory->block;
}

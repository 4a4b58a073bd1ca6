/* Recognising pprof, which has no signature, and its two forerunners, which are refused. */
#include "formats/pprof/pprof.h"
#include "formats/pprof/wire.h"

/* Text can pass for a run of fields, but not for one that holds these control bytes. */
static bool is_telling(const struct field *field)
{
    struct wire_record record;
    if (field->type != WIRE_BYTES || field->number > PROFILE_FUNCTION || field->payload.length < 2)
        return false;
    const unsigned char key = (unsigned char)*field->payload.at;
    const bool is_packed_sample = field->number == PROFILE_SAMPLE && (key == 0x0a || key == 0x12);
    return (key == 0x08 || key == 0x10 || is_packed_sample) &&
           wire_read_record(field->payload, &record);
}

/* The fields come in any order, and the last may be cut. */
static bool detect(struct text head)
{
    struct bytes message = bytes_of(head);
    size_t telling = 0, strings = 0;
    for (struct field field; wire_next(&message, &field);) {
        if (field.number == PROFILE_STRING && strings++ == 0 && field.payload.length > 0)
            return false;
        if (field.number <= PROFILE_STRING && field.type != WIRE_BYTES)
            break;
        telling += is_telling(&field);
    }
    const bool only_strings_fit = strings > 1 && head.length >= DETECTION_BYTES;
    return telling + (strings > 0) >= 2 || only_strings_fit;
}

const struct format pprof_format = {.name = "pprof",
                                    .description = "pprof profile",
                                    .detect = detect,
                                    .read = pprof_read,
                                    .write = pprof_write,
                                    .endings = {".pb.gz", ".pprof"}};

/* The machine words 0, 3 and a version, which is 0, or 1 for Java. */
static bool has_gperftools_header(struct text head, size_t word, bool big_endian)
{
    struct bytes header = bytes_of(head);
    header.big_endian = big_endian;
    const uint64_t count = bytes_unsigned(&header, word);
    const uint64_t length = bytes_unsigned(&header, word);
    const uint64_t version = bytes_unsigned(&header, word);
    return count == 0 && length == 3 && version <= 1 && !header.failed;
}

static bool detect_gperftools(struct text head)
{
    return has_gperftools_header(head, 8, false) || has_gperftools_header(head, 8, true) ||
           has_gperftools_header(head, 4, false) || has_gperftools_header(head, 4, true);
}

const struct format gperftools_format = {
    .name = "gperftools",
    .description = "gperftools CPU profile",
    .detect = detect_gperftools,
    .refusal = "this is a gperftools CPU profile, which holds no function names; convert it with "
               "'pprof -proto PROGRAM FILE > cpu.pb.gz'"};

static bool detect_heap_text(struct text head)
{
    struct text line;
    return text_take_line(&head, &line) && text_starts(line, "heap profile:") &&
           text_find(line, "] @");
}

const struct format go_heap_text_format = {
    .name = "go-heap-text",
    .description = "heap profile in pprof's legacy text form",
    .detect = detect_heap_text,
    .refusal = "this is a Go or gperftools heap profile in the legacy text form; fetch it without "
               "debug=1, or convert it with 'pprof -proto PROGRAM FILE > heap.pb.gz'"};

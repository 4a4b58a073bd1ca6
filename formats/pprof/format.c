/* Recognising pprof, which has no signature. */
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
                                    .writes_comparisons = true,
                                    .writes_samples = true,
                                    .writes_lines = true,
                                    .endings = {".pb.gz", ".pprof"}};

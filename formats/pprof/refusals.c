/* The two forerunners of pprof, recognised only to say how to convert them. */
#include "formats/format.h"
#include "formats/scan/bytes.h"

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

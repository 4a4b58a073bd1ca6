/* LLVM's other profiles, which are recognised only to say what they are. */
#include "formats/format.h"

enum { DETECTION_LINES = 40 };

static bool detect_compact(struct text head)
{
    return text_starts(head, "\x82\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53");
}

const struct format llvm_compact_format = {
    .name = "llvm-compact",
    .description = "compact LLVM sample profile",
    .detect = detect_compact,
    .refusal = "an LLVM sample profile in the compact binary encoding, which LLVM has dropped; "
               "convert it with an older tool: llvm-profdata-14 merge --sample --extbinary"};

/* A line that llvm-profdata merge --text writes and no other profile has. */
static bool is_counter_text(struct text head)
{
    struct text line;
    for (size_t i = 0; i < DETECTION_LINES && text_take_line(&head, &line); i++) {
        line = text_trim_right(line);
        if (text_is(line, "# Func Hash:") || text_is(line, ":ir") || text_is(line, ":csir") ||
            text_is(line, ":fe"))
            return true;
    }
    return false;
}

static bool detect_instrumented(struct text head)
{
    /* Raw files of 64 and 32 bits in either byte order, then indexed ones. */
    static const char *const magics[] = {"\201rforpl\377", "\201Rforpl\377", "\377lprofr\201",
                                         "\377lprofR\201", "\377lprofi\201"};
    for (size_t i = 0; i < LENGTH(magics); i++)
        if (text_starts(head, magics[i]))
            return true;
    return is_counter_text(head);
}

const struct format llvm_instrumented_format = {
    .name = "llvm-instrumented",
    .description = "LLVM instrumentation profile",
    .detect = detect_instrumented,
    .refusal = "an LLVM instrumentation profile, which holds counters and no samples or calls; "
               "llvm-profdata show --topn=20 lists it, and llvm-profgen makes a sample profile"};

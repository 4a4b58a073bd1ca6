/* The lines that `perf script` prints, taken apart. */
#ifndef FORMATS_PERF_LINE_H
#define FORMATS_PERF_LINE_H

#include "base/text.h"

/* What a header has to be known by, from the least telling to the most. */
enum perf_form { PERF_BARE, PERF_WITH_EVENT, PERF_WITH_TIME };

/* "comm tid [cpu] time: period event: rest". What is absent is empty. */
struct perf_header {
    enum perf_form form;
    struct text comm, tid, event, rest;
    bool has_period;
    int64_t period; /* 1 if there is none */
};

/* "address symbol+0x1f (library)". What is absent is empty; the address may be padded. */
struct perf_frame {
    struct text address, symbol, library;
};

/* Each takes a line with no blanks at its end. */
bool perf_parse_header(struct text line, enum perf_form least, struct perf_header *header);
/* `likely_library` is a guess, such as the last frame's, that spares a search when it is right. */
bool perf_parse_frame(struct text line, struct text likely_library, struct perf_frame *frame);
/* The frame that ends a header's line in a recording without call chains. */
bool perf_parse_sampled_frame(struct text rest, struct perf_frame *frame);
/* What -F +srcline and +insn put under a frame: "file.c:12", "libc.so.6[2724a]" or "insn: c3". */
bool perf_is_annotation(struct text line);
/* What the --show-*-events options print. */
bool perf_is_side_record(struct text line);

#endif

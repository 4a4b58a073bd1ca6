/* The lines that `perf script` prints, taken apart. */
#ifndef FORMATS_PERF_SCRIPT_LINE_H
#define FORMATS_PERF_SCRIPT_LINE_H

#include "base/text.h"

/* What a header has to be known by, from the least telling to the most. */
enum perf_form {
    PERF_NO_HEADER,  /* -F ip,sym prints none */
    PERF_LOOSE,      /* some fields, but too few to tell it from other text */
    PERF_BARE,       /* a comm and a number */
    PERF_WITH_EVENT, /* those and an event */
    PERF_WITH_TIME,
};

/* "comm pid/tid [cpu] misc date time: period event: rest". What is absent is empty. */
struct perf_header {
    enum perf_form form;
    struct text comm, pid, tid, cpu, time, event, rest;
    bool has_period;
    int64_t period; /* 1 if there is none */
};

/* "address symbol+0x1f (library)". What is absent is empty. */
struct perf_frame {
    struct text symbol, library;
    uint64_t address;
    uint64_t offset; /* into the symbol */
    bool has_offset;
    bool is_absolute; /* the address is where the code was loaded, and not its place in its file */
};

/* Each takes a line with no blanks at its end. */
bool perf_parse_header(struct text line, enum perf_form least, struct perf_header *header);
/* In nanoseconds, or PERF_NO_TIME. */
uint64_t perf_header_time(const struct perf_header *header);
bool perf_parse_frame(struct text line, struct perf_frame *frame);
/* The frame that follows a header in a recording without call chains. */
bool perf_parse_sampled_frame(struct text rest, struct perf_frame *frame);
/* Whether the line begins just as perf prints the frames of a call chain. */
bool perf_is_usual_frame(struct text line);

/* What -F +srcline puts under a frame: "file.c:12 (inlined)", or "libc.so.6[2724a]". */
struct perf_source_line {
    struct text file; /* empty if perf does not know it */
    uint32_t line;
    bool is_inlined;
};

bool perf_parse_source_line(struct text line, struct perf_source_line *source);

/* What -F +insn, +iregs, +brstack, +phys_addr and the like put after a call chain. */
bool perf_is_trailer(struct text line);
/* What -F +srccode and the --show-*-events options put between samples. */
bool perf_is_aside(struct text line);

#endif

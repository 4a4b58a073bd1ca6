/* A report is mostly padding. */
#ifndef FORMATS_GHC_REPORT_TEXT_SCAN_H
#define FORMATS_GHC_REPORT_TEXT_SCAN_H

#include "base/buffer.h"
#include "formats/input/input.h"

/* The scanners may look past the end of a line. */
static inline void pad_for_scanning(struct buffer *buffer)
{
    memset(buffer_room(buffer, INPUT_PADDING), 0, INPUT_PADDING);
}

static inline size_t ghc_indentation(struct text line)
{
    return (size_t)(skip_spaces(line.at, text_end(line)) - line.at);
}

static inline void drop_spaces(struct text *text)
{
    while (text->length && text->at[text->length - 1] == ' ')
        text->length--;
}

#endif

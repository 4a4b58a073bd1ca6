/* What +RTS -hr writes around a report, or in its place. */
#ifndef FORMATS_GHC_REPORT_RETAINER_NOTES_H
#define FORMATS_GHC_REPORT_RETAINER_NOTES_H

#include "formats/format.h"

extern const struct format ghc_retainer_format;

/* Whether the notes of a long run fill all that detection sees. A report may still follow them. */
bool retainer_notes_fill(struct text head);

/* Leaves the first line after the notes unread. */
void retainer_notes_skip(struct input *input);

#endif

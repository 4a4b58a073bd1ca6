/* What an exported report has no field for travels in one JSON object, which other tools pass
 * over: the true metrics, their accuracy, and whether the root is made up. */
#ifndef FORMATS_GHC_REPORT_NOTES_H
#define FORMATS_GHC_REPORT_NOTES_H

#include "formats/ghc/report/writer.h"

/* In a JSON report the notes are the value of this key; in a text report they follow the mark, at
 * the end of the command line. */
#define NOTES_KEY "proftui"
#define NOTES_MARK " # " NOTES_KEY ": "

/* On one line. */
void ghc_notes_write(struct buffer *out, const struct ghc_report *report);

/* Returns `value` if it is a set of notes; otherwise deletes it and returns NULL. */
cJSON *ghc_notes_accept(cJSON *value);
/* How many units of time one tick stands for. `notes` may be NULL. */
int64_t ghc_notes_scale(const cJSON *notes);
/* Turns a report as read back into the document that was exported. */
void ghc_notes_apply(const cJSON *notes, struct document *document);

#endif

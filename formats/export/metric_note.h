/* A metric's whole description as one comment, for exports to formats that have no field for it.
 * It never ends in a number, so no reader of folded stacks takes it for one. */
#ifndef FORMATS_EXPORT_METRIC_NOTE_H
#define FORMATS_EXPORT_METRIC_NOTE_H

#include "formats/json/fields.h"
#include "model/metric.h"

#define METRIC_NOTE_START "# proftui metric "

/* Adds no line break. */
void metric_note_add(struct buffer *out, const struct metrics *metrics, metric_id id);

/* Sets `*estimate` too, if the metric is not exact. False, with nothing changed, for any other
 * comment. */
bool metric_note_read(struct text comment, struct functions *functions, struct metric *metric,
                      const char **estimate);

/* The same for the comment's JSON object alone. */
void metric_note_add_object(struct buffer *out, const struct metrics *metrics, metric_id id);
bool metric_note_is_object(const cJSON *note);
bool metric_note_read_object(const cJSON *note, struct functions *functions, struct metric *metric,
                             const char **estimate);

#endif

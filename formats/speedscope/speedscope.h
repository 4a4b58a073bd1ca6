/* speedscope's JSON files. Our own have more keys, which speedscope ignores:
 *
 *     in the file   "proftuiLabelSets"   [[["thread", "app 12"], ["bytes", "64", true]], ...],
 *                                        where true marks a number
 *     in a profile  "proftui"            the metric_note that describes its metric
 *                   "proftuiTimeDeltas"  for each sample, nanoseconds since the one before
 *                   "proftuiLabels"      for each sample, its place among the label sets
 *                   "proftuiDurations"   true if each sample lasts as long as its weight says
 *     in a frame    see frames.h */
#ifndef FORMATS_SPEEDSCOPE_SPEEDSCOPE_H
#define FORMATS_SPEEDSCOPE_SPEEDSCOPE_H

#include "formats/format.h"

#define SPEEDSCOPE_SCHEMA "https://www.speedscope.app/file-format-schema.json"

bool speedscope_writes_metric(const struct profile *profile, metric_id chosen, metric_id metric);
bool speedscope_write(const struct export *export);

#endif

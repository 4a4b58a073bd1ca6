/* Writing what an analysis shows to a file. */
#ifndef SESSION_EXPORT_H
#define SESSION_EXPORT_H

#include "session/analysis.h"

/* The registry's writable formats and then the indented text tree; NULL past the last. */
const struct format *export_format_at(size_t index);
const struct format *export_format_named(const char *name);

/* The format that the file name's ending asks for, or NULL. */
const struct format *export_format_for(const char *path);

/* The format that keeps the most of this analysis. */
const struct format *export_format_default(const struct session *session,
                                           const struct analysis *analysis);

/* Of a comparison, the text tree has both sides and the other formats have the newer one. */
bool export_analysis(const struct session *session, const struct analysis *analysis,
                     metric_id metric, const struct format *format, const char *path,
                     struct error *error);

#endif

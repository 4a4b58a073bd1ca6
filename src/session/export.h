/* Writing what an analysis shows to a file. */
#ifndef SESSION_EXPORT_H
#define SESSION_EXPORT_H

#include "session/analysis.h"

/* The registry's writable formats and then the indented text tree; NULL past the last. */
const struct format *export_format_at(size_t index);
const struct format *export_format_named(const char *name);

/* The format that keeps the most of this analysis. */
const struct format *export_format_default(const struct session *session,
                                           const struct analysis *analysis);

/* The format that the file name's ending asks for, or else the default. */
const struct format *export_format_for(const char *path, const struct session *session,
                                       const struct analysis *analysis);

/* Fails if the name has an ending that is no format's. `advice` is another way out for the user. */
bool export_check_ending(const char *path, const char *advice, struct error *error);

/* Whether the analysis is a comparison, of which the format can hold only the new side. */
bool export_omits_baseline(const struct analysis *analysis, const struct format *format);

/* Adds the names of the metrics that have some cost and that the format has no room for, if any,
 * with commas between them. */
void export_add_omitted_metrics(struct buffer *out, const struct analysis *analysis,
                                const struct format *format, metric_id chosen);

struct export_request {
    const char *path;
    const struct format *format; /* NULL to go by the path */
    metric_id metric;
    bool
        may_replace; /* even so, no input is replaced, and nothing is replaced by an empty export */
};

bool export_analysis(const struct session *session, const struct analysis *analysis,
                     const struct export_request *request, struct error *error);

#endif

/* The command that reproduces an analysis. */
#ifndef SESSION_COMMAND_LINE_H
#define SESSION_COMMAND_LINE_H

#include "session/analysis.h"

void command_line_add(struct buffer *out, const struct session *session,
                      const struct analysis *analysis, metric_id metric);

#endif

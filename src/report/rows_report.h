/* What the two writers of a view's rows share. */
#ifndef REPORT_ROWS_REPORT_H
#define REPORT_ROWS_REPORT_H

#include "query/rows/walk.h"
#include "report/report.h"

static inline bool view_has_depth(enum view view)
{
    return view == VIEW_TREE || view == VIEW_INVERTED;
}

extern const char depth_limit_note[];

void rows_write_text(const struct report *report, struct walk *walk, metric_id metric);

#endif

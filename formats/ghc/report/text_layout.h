/* How the lines of a table are laid out, and the undoing of what editors and quoting do to them. */
#ifndef FORMATS_GHC_REPORT_TEXT_LAYOUT_H
#define FORMATS_GHC_REPORT_TEXT_LAYOUT_H

#include "formats/ghc/report/text_columns.h"
#include "formats/ghc/report/text_scan.h"

/* It does not change once the table has started, so any thread may read it. */
struct ghc_layout {
    struct ghc_columns columns;
    size_t margin;         /* of a report that was indented as a whole, to be quoted */
    bool has_tabs;         /* an editor has put tabs for runs of spaces, in the heading too */
    bool lost_indentation; /* lines may have been trimmed on the left; set it before the heading */
};

/* Room for one line. It starts zeroed. */
struct ghc_restored {
    struct buffer expanded, indented;
};

/* These give the line itself or a padded copy, which lasts until `restored` is next used. */
struct text ghc_expand_tabs(const struct ghc_layout *layout, struct ghc_restored *restored,
                            struct text line);
struct text ghc_restore_indentation(const struct ghc_layout *layout, struct ghc_restored *restored,
                                    struct text line);

/* The line as GHC wrote it, as far as that can be known. */
static inline struct text ghc_restore_line(const struct ghc_layout *layout,
                                           struct ghc_restored *restored, struct text line)
{
    if (layout->has_tabs || text_starts(line, "\t"))
        line = ghc_expand_tabs(layout, restored, line);

    for (size_t i = 0; i < layout->margin && text_starts(line, " "); i++)
        line = text_after(line, 1);

    if (layout->lost_indentation && line.length && *line.at != ' ')
        line = ghc_restore_indentation(layout, restored, line);
    return line;
}

void ghc_restored_free(struct ghc_restored *restored);

#endif

#include "formats/ghc/report/text_detect.h"

#include "formats/ghc/report/text_header.h"
#include "formats/ghc/report/text_table.h"

/* A title with other words after it may be a quotation, unless the totals follow. */
static bool has_title(struct text head)
{
    for (const char *found = text_find(head, REPORT_TITLE); found;
         found = text_find(head, REPORT_TITLE)) {
        struct text line;
        head = text_between(found, text_end(head));
        text_take_line(&head, &line);
        if (!ghc_is_title(line))
            continue;
        if (text_ends(text_trim_right(line), "(Final)") || text_find(head, "total time "))
            return true;
    }
    return false;
}

struct ghc_landmarks ghc_find_landmarks(struct text head)
{
    struct ghc_landmarks landmarks = {.title = has_title(head)};
    if (!text_find(head, FIRST_HEADING))
        return landmarks;

    landmarks.no_break_spaces = text_find(head, "\xc2\xa0") != NULL;
    for (struct text line; !landmarks.tree_heading && text_take_line(&head, &line);) {
        struct ghc_columns columns;
        const char *start = text_find(line, FIRST_HEADING);
        if (!start || !ghc_read_heading(text_between(start, text_end(line)), &columns))
            continue;

        if (start == text_trim_left(line).at) {
            landmarks.heading = true;
            landmarks.tree_heading = columns.is_tree;
        } else {
            landmarks.prefixed_heading = true;
        }
    }
    return landmarks;
}

/* Rows with no heading have no signature, so most of the first lines must be such rows. */
static bool is_mostly_rows(struct text head)
{
    enum { LINES_TO_SEE = 24, FEWEST_ROWS = 2 };
    size_t lines = 0, rows = 0;
    for (struct text line; lines < LINES_TO_SEE && text_take_line(&head, &line);) {
        struct ghc_columns columns;
        if (text_trim(line).length)
            lines++;
        if (ghc_infer_columns(line, &columns))
            rows++;
    }
    return rows >= FEWEST_ROWS && 2 * rows >= lines;
}

bool ghc_text_detect(struct text head)
{
    const struct ghc_landmarks landmarks = ghc_find_landmarks(head);
    return landmarks.title || landmarks.heading || is_mostly_rows(head);
}

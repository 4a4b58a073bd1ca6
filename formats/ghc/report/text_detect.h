/* Recognises a text report, or any of the pieces of one that people paste. */
#ifndef FORMATS_GHC_REPORT_TEXT_DETECT_H
#define FORMATS_GHC_REPORT_TEXT_DETECT_H

#include "base/text.h"

/* Which landmarks the start of a file has. */
struct ghc_landmarks {
    bool title;
    bool heading; /* of either table */
    bool tree_heading;
    bool prefixed_heading; /* one that has other text in front of it */
    bool no_break_spaces;
};

struct ghc_landmarks ghc_find_landmarks(struct text head);

bool ghc_text_detect(struct text head);

#endif

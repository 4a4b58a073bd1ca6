/* The report of +RTS -r, which is recognised only to say what to record instead. */
#include "formats/format.h"

static bool detect(struct text head)
{
    for (struct text line; text_take_line(&head, &line);) {
        line = text_trim(line);
        if (text_starts(line, "Entries ") && text_ends(line, " STG Name") &&
            text_find(line, " Alloc"))
            return true;
    }
    return false;
}

const struct format ghc_ticky_format = {
    .name = "ghc-ticky",
    .description = "GHC ticky report",
    .detect = detect,
    .refusal = "this is a GHC ticky-ticky report (+RTS -r), which has no time and no call tree; "
               "build with -prof and run with +RTS -p"};

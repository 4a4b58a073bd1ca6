/* The lines of a text report before its first table. */
#ifndef FORMATS_GHC_REPORT_TEXT_HEADER_H
#define FORMATS_GHC_REPORT_TEXT_HEADER_H

#include "formats/ghc/report/run.h"

bool ghc_is_title(struct text line);

/* Reads up to and including the totals, and states the date and the command. */
bool ghc_read_header(struct load *load, struct ghc_run *run);

#endif

/* The lines of a text report before its first table. */
#ifndef FORMATS_GHC_REPORT_TEXT_HEADER_H
#define FORMATS_GHC_REPORT_TEXT_HEADER_H

#include "formats/ghc/report/run.h"

bool ghc_is_title(struct text line);

/* Reads up to the first table, and states the date and the command. Any part may be missing. */
void ghc_read_header(struct load *load, bool has_title, struct ghc_run *run);

#endif

/* C++ and Rust symbols, spelled as gprof and perf spell them. */
#ifndef NAMES_DEMANGLE_H
#define NAMES_DEMANGLE_H

#include "base/buffer.h"

/* A quick test that spares most names the demangler. */
bool looks_mangled(struct text symbol);

enum demangling { WITH_PARAMETERS, WITHOUT_PARAMETERS };

/* Writes the readable name to an empty buffer. False if the symbol is not a mangled one. */
bool demangle(struct buffer *name, struct text symbol, enum demangling manner);

#endif

/* The package that a function comes from, where its symbol or the path of its source tells. */
#ifndef NAMES_PACKAGE_H
#define NAMES_PACKAGE_H

#include "base/buffer.h"

/* Writes the package's name, without its version, to an empty buffer. False if it is not told. */
bool package_of(struct buffer *package, struct text symbol, struct text module, struct text file);

#endif

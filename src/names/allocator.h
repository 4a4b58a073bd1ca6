/* Telling a program's own functions from those that only allocate for them. */
#ifndef NAMES_ALLOCATOR_H
#define NAMES_ALLOCATOR_H

#include "base/text.h"

/* True for a wrapper such as xmalloc(), and for the standard libraries of C, C++ and Rust. `module`
 * is a library's file name; it and `file` may be empty. */
bool name_is_allocator(struct text name, struct text module, struct text file);

#endif

/* The names that perf's text and perf.data share. A result lasts as long as its storage. */
#ifndef FORMATS_PERF_NAMES_H
#define FORMATS_PERF_NAMES_H

#include "base/buffer.h"

#define PERF_UNKNOWN "[unknown]"

/* A library's file name, or a name such as "[kernel.kallsyms]". */
struct text perf_name_module(struct text path);

/* Code with no symbol is named after its module, so that unrelated code does not merge. */
struct text perf_name_unknown_code(struct buffer *storage, struct text module);

/* The location that tells a function from its namesakes. The first, number 1, needs none. */
struct text perf_name_namesake(struct buffer *storage, size_t number);

/* "comm id". The kernel cuts a comm at 15 bytes; a character that it cut in two is left out. */
struct text perf_name_task(struct buffer *storage, struct text comm, struct text id);

/* Or the dynamic linker, or the library of threads, which come with it. */
bool perf_name_is_c_library(struct text module);

#endif

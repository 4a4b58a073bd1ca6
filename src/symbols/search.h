/* The places on this machine where a binary and its separate debug file may be. */
#ifndef SYMBOLS_SEARCH_H
#define SYMBOLS_SEARCH_H

#include "symbols/elf_file.h"

/* Opens the file with the code: at its path, or else a copy that has the same build id. */
enum binary_status search_binary(struct elf_file *file, const struct binary_request *request);

/* Opens the file that holds what was stripped from `binary`, which `request` found. */
bool search_debug_file(struct elf_file *file, const struct elf_file *binary,
                       const struct binary_request *request);

/* The same for a file of which only the id is known: a kernel's, or one that dwz has made. */
bool search_debug_file_by_id(struct elf_file *file, const struct build_id *id, const char *symfs);

/* `perf record` keeps a copy of each file that it saw, in ~/.debug. `root` stands for ~. */
char *search_cache_path(const char *root, const struct build_id *id, const char *name);

#endif

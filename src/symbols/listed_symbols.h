/* Symbols that are listed in text files: the kernel's and those of JIT compilers. */
#ifndef SYMBOLS_LISTED_SYMBOLS_H
#define SYMBOLS_LISTED_SYMBOLS_H

#include "symbols/binary.h"

/* Each fills and settles an empty table. */
enum binary_status listed_symbols_of_kernel(struct symbol_table *table,
                                            const struct kernel_request *request);
enum binary_status listed_symbols_of_jit(struct symbol_table *table, uint32_t pid,
                                         const char *symfs);

#endif

/* Reads several files on all cores, into one table of functions. */
#ifndef SESSION_LOADING_H
#define SESSION_LOADING_H

#include "formats/format.h"

struct wanted_file {
    const char *path;
    struct load_options options;
};

/* Fills one zeroed document for each file, just as reading them one after another would. Returns
 * how many were read before the first that failed. The caller frees every document. */
size_t load_files(const struct wanted_file *files, size_t count, struct functions *functions,
                  struct document *documents, struct error *error);

#endif

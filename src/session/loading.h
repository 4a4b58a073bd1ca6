/* Reads several files on all cores, into one table of functions. */
#ifndef SESSION_LOADING_H
#define SESSION_LOADING_H

#include "formats/format.h"

struct wanted_file {
    const char *path;
    struct load_options options;
};

/* Fills one zeroed document for each file, with the same result on any number of cores. Returns
 * how many were read before the first that failed. The caller frees every document. */
size_t load_files(const struct wanted_file *files, size_t count, struct functions *functions,
                  struct document *documents, struct error *error);

/* For a document that was read with a table of its own: adds those functions to the shared table,
 * and returns their ids there, to be freed. */
function_id *document_join_table(const struct document *document, const struct functions *own,
                                 struct functions *shared);

#endif

/* Listing the files on disk that could be the one that a profile names. */
#ifndef SESSION_SOURCE_SEARCH_H
#define SESSION_SOURCE_SEARCH_H

#include "base/text.h"
#include "base/vec.h"

#include <sys/types.h>

/* How well a path agrees with the profile's, the worst first. */
enum path_match {
    PATH_SHARES_ENDING,
    PATH_WHOLE,   /* it ends with all of the profile's path */
    PATH_DIRECT,  /* it is the profile's path, taken from one of the folders searched */
    PATH_ABSOLUTE /* it is the very file */
};

struct source_candidate {
    char *path; /* begins with "/" or "./", so no program takes it for an option */
    enum path_match match;
    size_t shared; /* the length of the whole components that end both paths */
    dev_t device;
    ino_t inode;
};

typedef VEC(struct source_candidate) candidate_vec;

/* The regular files that have the last component of `file`, each once, the best path first. They
 * come from under `source_folder`, which may be NULL; or if it has none, from beside the profile
 * and under the working directory. After a cancel they are only a part. */
candidate_vec source_search(struct text file, const char *source_folder, const char *profile_path);
void source_candidates_free(candidate_vec *candidates);

/* Positive if the path of `a` agrees better than that of `b`, and 0 if they are alike. */
int source_compare_paths(const struct source_candidate *a, const struct source_candidate *b);

#endif

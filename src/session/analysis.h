/* From a session's documents to the profile on show: a census, filters, a comparison. */
#ifndef SESSION_ANALYSIS_H
#define SESSION_ANALYSIS_H

#include "query/filter/filter.h"
#include "query/tables/kinds.h"
#include "session/session.h"

#define NO_CENSUS SIZE_MAX

struct recipe {
    bool live;          /* show a heap census, and not the document's own profile */
    size_t census;      /* from 0; NO_CENSUS is the peak */
    size_t base_census; /* of the same heap, to compare with; or NO_CENSUS */
    bool compare;       /* with the session's baseline */
    filter_vec filters;
};

/* A choice of threads goes first and replaces any other; everything else goes last. */
void recipe_add_filter(struct recipe *recipe, struct filter filter);
struct recipe recipe_copy(const struct recipe *recipe);

/* The profile after some of the filters, and its baseline if there is one. */
struct stage {
    struct profile *after, *before;
    bool is_paired; /* both sides have the functions of the comparison's rows */
    bool matched;
    const char *note;
};

/* A zeroed analysis is empty. */
struct analysis {
    struct recipe recipe;
    VEC(struct stage) stages; /* one more than the filters; those in the middle may be let go */
    struct profile *shown;    /* NULL if the document has no costs by function */
    struct profile *whole;    /* has the metrics of `shown`, and the totals before any filter */
};

/* Works out `recipe` into a zeroed `analysis`. It goes on from the latest stage that `earlier`,
 * which may be NULL and must be of the same documents, has in common with it. */
bool analysis_run(struct analysis *analysis, struct session *session, const struct recipe *recipe,
                  const struct analysis *earlier, struct error *error);
void analysis_free(struct analysis *analysis);

/* The file that the analysis compares with; NULL if there is none, or it is the same file. */
const struct document *analysis_baseline(const struct analysis *analysis,
                                         const struct session *session);

/* What any table needs to know of the session and of what is on show. */
struct table_request analysis_table_request(const struct analysis *analysis,
                                            struct session *session, metric_id metric,
                                            double cutoff);

/* Appends the functions on show that a selector selects. In a comparison a generated name stands
 * for its origin. */
void analysis_select(const struct analysis *analysis, const char *selector, id_vec *out);

/* The index of the census that a recipe shows. */
size_t recipe_census(const struct recipe *recipe, const struct heap *heap);

/* The document's metrics, and then `live` if it has a heap profile. */
struct metrics document_metrics(const struct document *document);

#endif

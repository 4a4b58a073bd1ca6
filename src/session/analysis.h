/* From a session's documents to the profile on show: a census or a selection of samples, filters,
 * and a comparison.
 *
 *     filters              --time    --thread   --hide    --focus
 *     stages     0         1         2          3         4
 *                loaded    -         selected   -         filtered  ->  shown
 *
 * The filters that choose samples come first and are applied together, so only the last of their
 * stages has profiles. filter_stages.h says which of the later stages have any. */
#ifndef SESSION_ANALYSIS_H
#define SESSION_ANALYSIS_H

#include "query/compare/pairing.h"
#include "query/filter/filter.h"
#include "query/tables/kinds.h"
#include "session/session.h"

#define NO_CENSUS SIZE_MAX

struct recipe {
    bool shows_census;  /* show a heap census, and not the document's own profile */
    size_t census;      /* from 0; NO_CENSUS is the peak */
    size_t base_census; /* of the same heap, to compare with; or NO_CENSUS */
    bool compare;       /* with the session's baseline */
    bool scale;         /* whatever it is compared with, to the same total */
    filter_vec filters;
};

/* A filter goes last, but one that chooses samples goes before those that do not. A new range,
 * choice of threads or split replaces the old one. Returns its index. */
size_t recipe_add_filter(struct recipe *recipe, struct filter filter);
struct recipe recipe_copy(const struct recipe *recipe);

/* False within one run, where equal functions are the same and generated names mean what they say.
 */
bool recipe_compares_runs(const struct recipe *recipe);

/* How many of the filters choose samples. */
size_t recipe_selection_count(const struct recipe *recipe);

/* The profile after some of the filters, and its baseline if there is one. */
struct stage {
    struct profile *profile, *baseline;
    struct run_set *runs, *base_runs; /* in a comparison: what those two are the sums of */
    bool is_paired;                   /* both sides have the functions of the comparison's rows */
    bool matched;
    const char *note;
};

/* A copy that is to be let go in its turn. */
struct stage stage_hold(const struct stage *stage);
/* Releases the profiles, and keeps what the filter had to say. */
void stage_let_go(struct stage *stage);

/* What a filter that hides or drops has matched in a tree, on each side. */
struct removed {
    bool is_known;
    id_vec functions[PAIRED_SIDES];
};

/* The note for a filter that has matched on one side of a comparison alone; otherwise NULL. */
static inline const char *stage_note_one_side(bool matched, bool matched_in_baseline)
{
    if (matched == matched_in_baseline)
        return NULL;
    return matched ? "nothing matches in the baseline" : "only the baseline has a match";
}

/* The censuses that a recipe comes to; see census_choice.h. */
struct census_choice {
    size_t census;
    size_t base_census; /* of the same heap, or NO_CENSUS */
    size_t in_baseline; /* of the file that is compared with */
};

/* A zeroed analysis is empty. */
struct analysis {
    struct recipe recipe;
    VEC(struct stage) stages;    /* one more than the filters; those in the middle may be let go */
    VEC(struct removed) removed; /* by filter */
    struct stage paired;         /* the selection as the first filter gets it; may be let go */
    struct census_choice censuses;
    struct selection selection, base_selection;
    struct stage period;   /* all the samples of the chosen time, under whichever label */
    struct profile *shown; /* NULL if the document has no costs by function */
    struct profile *whole; /* has the metrics of `shown`, and the totals of `period` */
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

/* The document's metrics, and then `live` if it has a heap profile. */
struct metrics document_metrics(const struct document *document);

#endif

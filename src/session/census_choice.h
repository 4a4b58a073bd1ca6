/* Which heap censuses a recipe shows. A census is one moment, so a choice of time stands for the
 * growth over it: from the first census in that time to the last. */
#ifndef SESSION_CENSUS_CHOICE_H
#define SESSION_CENSUS_CHOICE_H

#include "session/analysis.h"

/* A census that the recipe names outright is taken whatever the time. */
struct census_choice censuses_choose(const struct session *session, const struct recipe *recipe);

#endif

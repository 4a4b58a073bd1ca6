/* Carrying a choice of samples over to another run of the same program. */
#ifndef SESSION_CARRIED_SELECTION_H
#define SESSION_CARRIED_SELECTION_H

#include "session/analysis.h"

/* Makes the filters that list threads or processes go by name alone, whatever their ids. */
void selection_forget_ids(struct functions *functions, filter_vec *filters);

/* For a session that has a new document. A thread that it lacks is looked for by name. A filter
 * that still chooses nothing is removed, and `dropped` gets its description. */
void selection_carry_over(struct session *session, struct recipe *recipe, struct buffer *dropped);

#endif

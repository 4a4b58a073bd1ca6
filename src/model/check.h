/* One check of what every reader has built, so that nothing after it needs to doubt a profile. */
#ifndef MODEL_CHECK_H
#define MODEL_CHECK_H

#include "base/error.h"
#include "model/profile.h"

#define PROFILE_NOT_VALID "proftui has misread this file"

/* For a profile as it was loaded. A failure is a fault of the reader, which let through what it
 * should have refused. */
bool profile_check(const struct profile *profile, struct error *error);

#endif

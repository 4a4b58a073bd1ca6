/* How Go's runtime names its own work. */
#ifndef NAMES_GO_H
#define NAMES_GO_H

#include "base/text.h"

/* Whether a function starts a stack of the runtime's background work, which no code of the program
 * has called. */
bool go_is_background_work(struct text name);

#endif

/* Every action, once, with its keys and its help. The table drives dispatch and the help screen. */
#ifndef UI_ACTIONS_H
#define UI_ACTIONS_H

#include "ui/widgets/action.h"

#include <stddef.h>

extern const struct binding bindings[];
extern const size_t binding_count;

void dispatch(struct browser *browser, key_code key);

#endif

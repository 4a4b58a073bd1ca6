/* Every action, once, with its keys and its help. The table drives dispatch, the help and the ":"
 * prompt. */
#ifndef UI_ACTIONS_H
#define UI_ACTIONS_H

#include "ui/widgets/action.h"

extern const struct key_table key_table;

void dispatch(struct browser *browser, key_code key);

#endif

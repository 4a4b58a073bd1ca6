/* Keeps the screen up with a file that grows or is replaced. */
#ifndef UI_FOLLOWING_H
#define UI_FOLLOWING_H

#include "ui/browser.h"

/* Before the browser opens: waits until the session's follower has something to show, and makes
 * that the session's document. Meanwhile the screen says why there is nothing yet. */
bool following_await_first(struct session *session, struct following *following,
                           struct error *error);

/* Sleeps until a key is waiting, and then returns false, or until the screen needs drawing. */
bool following_update(struct browser *browser);

/* Starts, pauses or resumes. */
void toggle_following(struct browser *browser, int unused);

#endif

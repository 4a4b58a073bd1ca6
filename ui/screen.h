/* The frame round the tabs and panes: the heading lines, the layout, and the bottom lines. */
#ifndef UI_SCREEN_H
#define UI_SCREEN_H

#include "ui/browser.h"

/* Composes the screen without sending it. Returns a pen at the prompt's caret. */
struct pen browser_compose(struct browser *browser);
void browser_draw(struct browser *browser);

#endif

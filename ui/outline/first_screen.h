/* What a tree shows when it opens: the program's main parts and its hot spot, together. */
#ifndef UI_OUTLINE_FIRST_SCREEN_H
#define UI_OUTLINE_FIRST_SCREEN_H

#include "ui/outline/outline.h"

/* Puts the cursor on the hot spot, and opens as much else as fits in `height` lines. */
void outline_open_first_screen(struct outline *outline, int height);

#endif

/* What may be typed next at a prompt, listed above it. A zeroed list is empty. */
#ifndef UI_WIDGETS_COMPLETIONS_H
#define UI_WIDGETS_COMPLETIONS_H

#include "base/arena.h"
#include "ui/widgets/list.h"

struct completion {
    struct text word, help;
};

struct completions {
    VEC(struct completion) all; /* first those that start with what was typed */
    size_t starting_count;
    struct arena arena;
    struct text typed; /* the unfinished word */
    size_t from;       /* its offset in the prompt's text */
    bool has_choice;   /* at the list's cursor */
    struct list list;
};

/* Empties the list, for the word that ends `line` from an offset on. */
void completions_start(struct completions *completions, struct text line, size_t from);
/* Lists a word if it holds what was typed, or a word of its help, which may be NULL, starts so. */
void completions_offer(struct completions *completions, const char *word, const char *help);
void completions_free(struct completions *completions);

/* Chooses the next or the previous one, going round. There must be one. */
struct text completions_step(struct completions *completions, int direction);

/* Over the bottom lines of an area. */
void completions_draw(struct completions *completions, struct area area);

#endif

/* The words that the help explains. */
#ifndef UI_PANES_GLOSSARY_H
#define UI_PANES_GLOSSARY_H

#include "ui/widgets/action.h"

struct term {
    const char *word;
    trait *applies; /* or NULL if it always does */
    const char *meaning;
};

/* It ends with a term that has no word. */
extern const struct term glossary[];

#endif

/* The words that an option takes. Each list is read off the table that gives the words meaning. */
#ifndef CLI_CHOICES_H
#define CLI_CHOICES_H

#include "base/buffer.h"
#include "base/error.h"

struct choice {
    const char *name;
    const char *help; /* may be NULL */
};

typedef VEC(struct choice) choice_vec;

/* Where an enum goes with a list, a choice's index is its value. */
void choices_of_reports(choice_vec *choices);        /* enum report_kind, then table_kinds */
void choices_of_report_formats(choice_vec *choices); /* enum report_format */
void choices_of_groupings(choice_vec *choices);      /* enum grouping */
void choices_of_generated(choice_vec *choices);      /* enum generated */
void choices_of_input_formats(choice_vec *choices);
void choices_of_export_formats(choice_vec *choices); /* as export_format_at() counts them */

/* Only suggestions, as each profile has metrics of its own. */
void choices_of_usual_metrics(choice_vec *choices);
void choices_of_usual_sort_keys(choice_vec *choices);

/* The index of an option's value, or 0 and an error that lists the choices. */
size_t choices_find(const choice_vec *choices, const char *option, const char *value,
                    struct error *error);

/* Writes the names, with `last_separator` in place of the last `separator`. */
void choices_join(struct buffer *out, const choice_vec *choices, const char *separator,
                  const char *last_separator);

#endif

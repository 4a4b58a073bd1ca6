#include "session/carried_selection.h"

#include "query/filter/name_list.h"
#include "query/samples/choose.h"
#include "query/samples/label_rows.h"

static void forget_ids(struct functions *functions, struct filter *filter)
{
    struct text pattern = text_of(filter->argument);
    struct buffer argument = {0};
    bool has_ids = filter->kind == FILTER_THREAD;
    if (filter->kind == FILTER_LABEL) {
        const struct text key = text_take_until(&pattern, '=');
        has_ids = label_key_has_ids(key);
        buffer_add(&argument, key);
        buffer_add_byte(&argument, '=');
    }

    if (has_ids && name_list_widen(&argument, pattern))
        filter->argument = functions_keep(functions, buffer_text(&argument));
    vec_free(&argument);
}

void selection_forget_ids(struct functions *functions, filter_vec *filters)
{
    for (size_t i = 0; i < filters->count; i++)
        forget_ids(functions, &filters->at[i]);
}

static bool fits(const struct document *document, const struct filter *filter)
{
    struct selection selection = {0};
    struct error error = {0};
    bool matched = true;
    if (filter_chooses_time(filter->kind) && document->runs)
        matched = true; /* each run has a clock of its own, and the analysis goes through them */
    else if (filter_chooses_time(filter->kind))
        selection_narrow_time(&selection, document, filter, &error);
    else if (!document->profile)
        matched = false;
    else if (filter->kind == FILTER_SPLIT)
        labels_check_key(document->profile, text_of(filter->argument), &error);
    else
        selection_narrow_labels(&selection, document->profile, filter, &matched, &error);

    matched &= !error.message;
    error_clear(&error);
    selection_free(&selection);
    return matched;
}

void selection_carry_over(struct session *session, struct recipe *recipe, struct buffer *dropped)
{
    filter_vec *filters = &recipe->filters;
    size_t kept = 0;
    for (size_t i = 0; i < filters->count; i++) {
        struct filter filter = filters->at[i];
        const bool is_of_other_file = recipe->compare && filter_chooses_baseline(filter.kind);
        const bool is_checked = filter_chooses_samples(filter.kind) && !is_of_other_file;
        if (is_checked && !fits(&session->document, &filter))
            forget_ids(&session->functions, &filter);

        if (!is_checked || fits(&session->document, &filter)) {
            filters->at[kept++] = filter;
            continue;
        }
        buffer_printf(dropped, "%s%s", dropped->count ? "; " : "", filter_label(filter.kind));
        filter_add_readable(dropped, &filters->at[i]);
    }
    filters->count = kept;
}

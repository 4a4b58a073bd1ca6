#include "query/samples/choose.h"

#include "query/filter/pattern.h"
#include "query/samples/time_text.h"

enum { MOST_LISTED = 12 };

static bool fail_listing(struct error *error, const char *problem, const struct interner *names)
{
    struct buffer list = {0};
    for (size_t i = 0; i < MIN(names->texts.count, MOST_LISTED); i++)
        buffer_printf(&list, "%s%.*s", i ? ", " : "", TEXT_ARG(names->texts.at[i]));
    if (names->texts.count > MOST_LISTED)
        buffer_printf(&list, " and %zu more", names->texts.count - MOST_LISTED);

    fail(error, "%s; this profile has %s", problem, buffer_string(&list));
    vec_free(&list);
    return false;
}

static bool find_range(const struct document *document, const char *argument,
                       time_range_vec *ranges, struct error *error)
{
    const struct time_range extent = document_extent(document);
    struct time_range range;
    if (!time_range_parse(text_of(argument), extent, &range, error))
        return false;

    range = time_range_overlap(range, extent);
    if (!time_range_is_empty(range)) {
        vec_push(ranges, range);
        return true;
    }

    struct buffer run = {0};
    time_range_add_exact(&run, extent);
    fail(error, "no part of the run is in that range; the run is %s", buffer_string(&run));
    vec_free(&run);
    return false;
}

void ranges_add_merged(time_range_vec *ranges, struct time_range range)
{
    if (ranges->count && range.start <= vec_last(ranges)->end)
        vec_last(ranges)->end = MAX(vec_last(ranges)->end, range.end);
    else if (!time_range_is_empty(range))
        vec_push(ranges, range);
}

static bool find_spans(const struct tracks *tracks, const char *argument, time_range_vec *ranges,
                       struct error *error)
{
    const struct interner *names = &tracks->span_names;
    if (tracks->spans.count == 0)
        return fail(error, "this profile has no spans, so use --time; " HOW_TO_MARK_SPANS);

    struct pattern *pattern = pattern_compile(argument, error, NULL);
    bool *matches = memory_zeroed(names->texts.count, sizeof *matches);
    struct text found;
    for (size_t name = 0; name < names->texts.count && !error->message; name++)
        matches[name] = pattern_find(pattern, names->texts.at[name], &found, error) > 0;
    if (!error->message && !memchr(matches, true, names->texts.count))
        fail_listing(error, "no span matches", names);

    for (size_t i = 0; i < tracks->spans.count; i++)
        if (matches[tracks->spans.at[i].name])
            ranges_add_merged(ranges, tracks->spans.at[i].range);

    free(matches);
    pattern_free(pattern);
    return !error->message;
}

time_range_vec ranges_in_common(const time_range_vec *left, const time_range_vec *right)
{
    time_range_vec common = {0};
    size_t l = 0;
    size_t r = 0;
    while (l < left->count && r < right->count) {
        const struct time_range overlap = time_range_overlap(left->at[l], right->at[r]);
        if (!time_range_is_empty(overlap))
            vec_push(&common, overlap);

        if (left->at[l].end < right->at[r].end)
            l++;
        else
            r++;
    }
    return common;
}

const char *why_no_times(const struct document *document)
{
    if (document->runs)
        return "a sum of several runs has no one clock; open one of the files";
    return NO_TIMES_MESSAGE;
}

bool document_check_times(const struct document *document, struct error *error)
{
    if (time_range_is_empty(document_extent(document)))
        return fail(error, "%s", why_no_times(document));
    return true;
}

bool selection_narrow_time(struct selection *selection, const struct document *document,
                           const struct filter *filter, struct error *error)
{
    if (!document_check_times(document, error))
        return false;

    time_range_vec ranges = {0};
    const bool names_spans = filter->kind == FILTER_DURING || filter->kind == FILTER_BASE_DURING;
    const bool found = names_spans ? find_spans(&document->tracks, filter->argument, &ranges, error)
                                   : find_range(document, filter->argument, &ranges, error);

    if (selection->by_time) {
        const time_range_vec common = ranges_in_common(&selection->ranges, &ranges);
        vec_free(&selection->ranges);
        vec_free(&ranges);
        ranges = common;
    }
    selection->by_time = true;
    selection->ranges = ranges;
    return found;
}

struct interner labels_list_keys(const struct profile *loaded)
{
    struct interner keys = {0};
    if (!loaded->recorded)
        return keys;

    const struct labels *labels = &loaded->recorded->labels;
    for (label_set set = 0; set < labels_set_count(labels); set++)
        for (size_t i = 0; i < label_set_size(labels, set); i++)
            interner_add(&keys, label_set_member(labels, set, i)->key);
    return keys;
}

bool labels_check_key(const struct profile *loaded, struct text key, struct error *error)
{
    struct interner keys = labels_list_keys(loaded);
    if (keys.texts.count == 0)
        fail(error, NO_LABELS_MESSAGE);
    else if (interner_find(&keys, key) == NO_ID)
        fail_listing(error, "no label has that key", &keys);

    interner_free(&keys);
    return !error->message;
}

static bool check_threads(const struct profile *loaded, struct error *error)
{
    struct interner keys = labels_list_keys(loaded);
    if (interner_find(&keys, LABEL_THREAD) == NO_ID &&
        interner_find(&keys, LABEL_CAPABILITY) == NO_ID)
        fail(error,
             "this profile does not record threads; an eventlog (+RTS -p -l) and perf record do");

    interner_free(&keys);
    return !error->message;
}

struct label_test {
    struct text key;
    bool takes_capabilities; /* as threads that are named "capability 0" and so on */
    struct pattern *pattern;
    struct buffer subject;
    bool has_passed_other_key; /* than the thread's */
};

static bool label_passes(struct label_test *test, const struct label *label, struct error *error)
{
    test->subject.count = 0;
    if (test->takes_capabilities && text_equal(label->key, LABEL_CAPABILITY))
        buffer_add_string(&test->subject, "capability ");
    else if (!text_equal(label->key, test->key))
        return false;

    buffer_add(&test->subject, label->value);
    struct text found;
    const bool passes = pattern_find(test->pattern, buffer_text(&test->subject), &found, error) > 0;
    test->has_passed_other_key |= passes && !text_equal(label->key, LABEL_THREAD);
    return passes;
}

static bool set_passes(struct label_test *test, const struct labels *labels, label_set set,
                       struct error *error)
{
    for (size_t i = 0; i < label_set_size(labels, set); i++)
        if (label_passes(test, label_set_member(labels, set, i), error))
            return true;
    return false;
}

/* A number matches only as a whole: capability=1 does not mean 10 to 19 too. */
static struct pattern *compile_value(struct text value, struct error *error)
{
    int64_t number = 0;
    const bool is_number = text_to_integer(value, &number) && number >= 0;
    char *source =
        is_number ? string_printf("(?<![0-9])%.*s(?![0-9])", TEXT_ARG(value)) : text_copy(value);

    struct pattern *pattern = pattern_compile(source, error, NULL);
    free(source);
    return pattern;
}

static bool start_test(struct label_test *test, const struct profile *loaded,
                       const struct filter *filter, struct error *error)
{
    if (filter->kind == FILTER_THREAD) {
        *test = (struct label_test){.key = LABEL_THREAD, .takes_capabilities = true};
        if (check_threads(loaded, error))
            test->pattern = pattern_compile(filter->argument, error, NULL);
        return test->pattern != NULL;
    }

    struct text value = text_of(filter->argument);
    *test = (struct label_test){.key = text_take_until(&value, '=')};
    if (labels_check_key(loaded, test->key, error))
        test->pattern = compile_value(value, error);
    return test->pattern != NULL;
}

bool selection_narrow_labels(struct selection *selection, const struct profile *loaded,
                             const struct filter *filter, bool *matched, struct error *error)
{
    struct label_test test;
    if (!start_test(&test, loaded, filter, error))
        return false;

    const struct labels *labels = &loaded->recorded->labels;
    while (selection->label_sets.count < labels_set_count(labels))
        vec_push(&selection->label_sets, true);

    *matched = false;
    for (label_set set = 0; set < labels_set_count(labels) && !error->message; set++) {
        const bool passes = set_passes(&test, labels, set, error);
        selection->label_sets.at[set] &= passes;
        *matched |= passes;
    }
    selection->divides_threads |= test.has_passed_other_key;

    pattern_free(test.pattern);
    vec_free(&test.subject);
    return !error->message;
}

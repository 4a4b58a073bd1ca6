/* The profile's threads by weight, to pick some. */
#include "base/arithmetic.h"
#include "base/sort.h"
#include "query/samples/label_totals.h"
#include "ui/panes/panes.h"
#include "ui/state/history.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/list.h"

struct threads_pane {
    const struct profile *profile; /* as loaded */
    metric_id metric;
    label_total_vec threads;
    bool *marked;        /* by thread */
    struct keyed *order; /* heaviest first */
    struct list list;    /* its first row is all the threads */
};

static void mark_chosen(const struct ui_state *ui, struct threads_pane *pane)
{
    const filter_vec *filters = &ui->analysis.recipe.filters;
    struct error error = {0};
    if (filters->count == 0 || filters->at[0].kind != FILTER_THREAD)
        return;
    struct pattern *pattern = pattern_compile(filters->at[0].argument, &error, NULL);
    struct text found;
    for (size_t i = 0; pattern && i < pane->threads.count; i++)
        pane->marked[i] =
            pattern_find(pattern, pane->threads.at[i].label.value, &found, &error) > 0;
    pattern_free(pattern);
    error_clear(&error);
}

static bool open_pane(struct ui_state *ui, void *state)
{
    struct threads_pane *pane = state;
    pane->profile = ui->analysis.stages.at[0].profile;
    pane->metric = NO_ID;
    if (pane->profile)
        pane->metric = metrics_find(&pane->profile->metrics, text_of(state_metric(ui)->name));
    if (pane->metric != NO_ID)
        pane->threads = label_totals(pane->profile, pane->metric);

    size_t count = 0;
    for (size_t i = 0; i < pane->threads.count; i++)
        if (text_equal(pane->threads.at[i].label.key, LABEL_THREAD))
            pane->threads.at[count++] = pane->threads.at[i];
    pane->threads.count = count;
    if (count == 0) {
        vec_free(&pane->threads);
        state_say(ui, "This profile does not record threads");
        return false;
    }

    pane->marked = memory_zeroed(count, sizeof *pane->marked);
    pane->order = memory_alloc(count, sizeof *pane->order);
    for (uint32_t thread = 0; thread < count; thread++)
        pane->order[thread] =
            (struct keyed){key_descending(pane->threads.at[thread].total), thread};
    sort_keyed(pane->order, count);
    pane->list = (struct list){.count = count + 1, .cursor = 1};
    mark_chosen(ui, pane);
    return true;
}

static void close_pane(void *state)
{
    struct threads_pane *pane = state;
    vec_free(&pane->threads);
    free(pane->marked);
    free(pane->order);
}

static void draw(struct ui_state *ui, void *state, struct area area, bool focused)
{
    (void)ui;
    struct threads_pane *pane = state;
    const int64_t whole = profile_magnitude(pane->profile, pane->metric);
    pane_heading(&area, TEXT("Threads"), focused);
    list_fit(&pane->list, pane->list.count, area.height);
    for (size_t row = pane->list.top; row < list_end(&pane->list); row++) {
        const uint32_t thread = row ? pane->order[row - 1].id : NO_ID;
        const int64_t weight =
            row ? pane->threads.at[thread].total : profile_total(pane->profile, pane->metric);
        struct pen pen = list_begin_row(&pane->list, area, row, focused);
        pen_string(&pen, STYLE_KEY, row == 0 ? "    " : pane->marked[thread] ? " [x]" : " [ ]");
        pen_amount(&pen, STYLE_PLAIN, &pane->profile->metrics.at[pane->metric], weight,
                   AMOUNT_CELLS);
        pen_share(&pen, STYLE_PLAIN, weight, whole, SHARE_CELLS);
        pen_repeat(&pen, STYLE_PLAIN, " ", 1);
        pen_bar(&pen, STYLE_BAR, ratio_of(weight, whole), 10);
        pen_repeat(&pen, STYLE_PLAIN, " ", 2);
        pen_text(&pen, STYLE_PLAIN,
                 row ? pane->threads.at[thread].label.value : TEXT("All threads"));
        pen_end_row(&pen);
    }
}

static void choose_all(struct ui_state *ui)
{
    filter_vec filters = ui->analysis.recipe.filters;
    if (filters.count == 0 || filters.at[0].kind != FILTER_THREAD)
        return;
    filters.at++;
    filters.count--;
    history_change_filters(ui, &filters, SIZE_MAX);
}

/* With none marked, the one under the cursor is meant. */
static void choose_marked(struct ui_state *ui, const struct threads_pane *pane)
{
    const size_t count = pane->list.count - 1;
    const bool any = memchr(pane->marked, true, count) != NULL;
    struct buffer regex = {0};
    for (size_t row = 1; row <= count; row++) {
        const uint32_t thread = pane->order[row - 1].id;
        if (any ? !pane->marked[thread] : row != pane->list.cursor)
            continue;
        buffer_add_string(&regex, regex.count ? "|" : "");
        pattern_add_exact(&regex, pane->threads.at[thread].label.value);
    }
    history_add_filter(ui, FILTER_THREAD, buffer_text(&regex), false);
    vec_free(&regex);
}

static bool act(struct ui_state *ui, void *state, enum action action)
{
    struct threads_pane *pane = state;
    if (action == ACTION_MARK) {
        if (pane->list.cursor)
            pane->marked[pane->order[pane->list.cursor - 1].id] ^= true;
        return true;
    }
    if (action != ACTION_ENTER)
        return list_act(&pane->list, action);
    if (pane->list.cursor == 0)
        choose_all(ui);
    else
        choose_marked(ui, pane);
    return true;
}

const struct widget threads_pane = {.name = "Threads",
                                    .hints =
                                        "Space mark,Enter show those marked or this one,q close",
                                    .state_size = sizeof(struct threads_pane),
                                    .covers_all = true,
                                    .takes_focus = true,
                                    .closes_on_enter = true,
                                    .open = open_pane,
                                    .close = close_pane,
                                    .draw = draw,
                                    .act = act};

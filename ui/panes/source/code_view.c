/* Which file and which line the source pane goes to. */
#include "ui/panes/source/code_view.h"

#include "formats/scan/scan.h"
#include "ui/panes/source/drawing.h"

void code_view_free(struct code_view *view)
{
    vec_free(&view->margin.lines);
    vec_free(&view->note);
    vec_free(&view->hottest);
}

static void fill_margin(struct code_view *view, struct ui_state *ui, struct subject *subject)
{
    const size_t count = view->text->lines.count;
    view->margin.lines.count = 0;
    if (count == 0 || source_margin_by_line(&view->margin, &subject->costs, view->file, count))
        return;

    struct span span = view->span;
    if (!text_equal(span.file, view->file))
        span = (struct span){.file = view->file};

    const bool is_haskell =
        function_at(state_functions(ui), view->owner)->flags & FUNCTION_COST_CENTRE;
    struct haskell_module module = {0};
    if (is_haskell)
        module = haskell_module_open(&subject->texts, &subject->origins, view->owner);
    source_margin_by_function(&view->margin, &subject->costs, state_outline(ui, VIEW_FLAT)->rows,
                              view->owner, span, is_haskell ? &module : NULL);
    haskell_module_close(&module);
}

static void show_line(struct code_view *view, struct ui_state *ui, struct subject *subject,
                      struct text file, uint32_t line)
{
    view->file = file;
    view->text = source_texts_get(&subject->texts, view->owner, file);
    fill_margin(view, ui, subject);

    view->window.list.count = view->text->lines.count;
    window_jump(&view->window, line - (line > 0));

    /* What leads up to a line in its function says more than what follows it. */
    const uint32_t first_line = view->span.first_line;
    const bool starts_above =
        !first_line || (first_line <= line && text_equal(file, view->span.file));
    view->window.rows_wanted_above = starts_above ? line - first_line : 0;
}

static bool is_readable(struct subject *subject, const struct frame *frame)
{
    return source_text_is_read(
        source_texts_get(&subject->texts, subject->function, text_of(frame->file)));
}

/* From `first` on and round, the first of the hottest lines whose file is at hand; or NO_ID. */
static size_t find_readable(const struct code_view *view, struct subject *subject, size_t first)
{
    for (size_t i = 0; i < view->hottest.count; i++) {
        const size_t rank = (first + i) % view->hottest.count;
        if (is_readable(subject, &view->hottest.at[rank].frame))
            return rank;
    }
    return NO_ID;
}

static void show_rank(struct code_view *view, struct ui_state *ui, struct subject *subject,
                      size_t rank)
{
    const struct frame *frame = &view->hottest.at[rank].frame;
    view->rank = rank;
    show_line(view, ui, subject, text_of(frame->file), frame->line);
}

static void show_hottest(struct code_view *view, struct ui_state *ui, struct subject *subject)
{
    /* If the user can tell which file the hottest line is in, it is worth asking. */
    const struct frame *hottest = &view->hottest.at[0].frame;
    const struct source_text *text =
        source_texts_get(&subject->texts, subject->function, text_of(hottest->file));
    const size_t rank = text->found.candidates.count ? 0 : find_readable(view, subject, 0);
    if (rank != NO_ID && rank > 0)
        buffer_printf(&view->note, "The hottest line is %.*s:%u, whose file cannot be found",
                      TEXT_ARG(path_base_name(text_of(hottest->file))), hottest->line);

    if (rank != NO_ID)
        show_rank(view, ui, subject, rank);
    else if (view->span.file.length)
        show_line(view, ui, subject, view->span.file, view->span.first_line);
    else
        show_rank(view, ui, subject, 0);
}

static node_id heaviest_node(const struct tree *tree, metric_id metric, function_id function)
{
    node_id heaviest = TREE_ROOT;
    for (node_id node = tree->first; node < tree->limit; node++)
        if (tree->function[node] == function &&
            (heaviest == TREE_ROOT ||
             tree_total(tree, metric, node) > tree_total(tree, metric, heaviest)))
            heaviest = node;
    return heaviest;
}

/* The nearest first: those of the cursor's row in the tree, or else of the costliest stack. */
static id_vec callers_of(struct ui_state *ui, function_id function)
{
    id_vec callers = {0};
    const struct profile *shown = ui->analysis.shown;
    if (shown->graph)
        return callers;

    const struct outline *outline = state_current_outline(ui);
    node_id node = TREE_ROOT;
    if (outline && outline->rows->view == VIEW_TREE)
        node = outline_real_row(outline);
    if (node >= shown->tree.limit || shown->tree.function[node] != function)
        node = heaviest_node(&shown->tree, ui->metric, function);

    /* A zoom shares the arrays of the whole tree, so the callers above it are still there. */
    while (node != TREE_ROOT && (node = shown->tree.parent[node]) != TREE_ROOT)
        vec_push(&callers, shown->tree.function[node]);
    return callers;
}

static void find_span(struct code_view *view, struct ui_state *ui, struct subject *subject)
{
    const function_id function = subject->function;
    view->owner = function;
    view->note.count = 0;
    if (function == NO_ID || !haskell_lacks_span(function_at(state_functions(ui), function))) {
        view->span = source_span(ui->session, function);
        return;
    }

    id_vec callers = callers_of(ui, function);
    const struct stand_in stand_in =
        haskell_stand_in(&subject->texts, &subject->origins, function, &callers, &view->note);
    view->owner = stand_in.function;
    view->span = stand_in.span;
    vec_free(&callers);
}

static bool has_addresses(struct subject *subject)
{
    line_total_vec rows = {0};
    source_costs_of_function(&subject->costs, BY_FUNCTION_ADDRESS, subject->function, &rows);
    const bool has_any = rows.count > 0;
    vec_free(&rows);
    return has_any;
}

/* Where it is defined, or else where its hottest line is. It may be empty. */
static struct text file_of(struct ui_state *ui, struct subject *subject, function_id function)
{
    struct text file = source_span(ui->session, function).file;
    if (file.length)
        return file;

    line_total_vec lines = {0};
    source_costs_of_function(&subject->costs, BY_FUNCTION_LINE, function, &lines);
    if (lines.count)
        file = text_of(lines.at[0].frame.file);
    vec_free(&lines);
    return file;
}

/* The system's headers are at hand too, but are not what the user can change. */
static bool is_own_source(struct subject *subject, function_id function, struct text file)
{
    return !text_starts(file, "/usr/") &&
           source_text_is_read(source_texts_get(&subject->texts, function, file));
}

/* A hot spot is often in a library, while its cause is in the program. */
static void name_caller_with_source(struct code_view *view, struct ui_state *ui,
                                    struct subject *subject)
{
    id_vec callers = callers_of(ui, subject->function);
    for (size_t i = 0; i < MIN(callers.count, MOST_CALLERS_TRIED) && !view->note.count; i++) {
        const struct text file = file_of(ui, subject, callers.at[i]);
        if (is_own_source(subject, callers.at[i], file))
            buffer_printf(&view->note, "Its nearest caller with a source is %.*s, in %.*s",
                          TEXT_ARG(function_label(state_functions(ui), callers.at[i])),
                          TEXT_ARG(path_base_name(file)));
    }
    vec_free(&callers);
}

void code_view_open(struct code_view *view, struct ui_state *ui, struct subject *subject)
{
    view->window.left = 0;
    view->choices = (struct list){0};
    find_span(view, ui, subject);

    source_costs_of_function(&subject->costs, BY_FUNCTION_LINE, subject->function, &view->hottest);
    if (view->hottest.count && view->owner == subject->function)
        show_hottest(view, ui, subject);
    else
        show_line(view, ui, subject, view->span.file, view->span.first_line);

    view->suggests_instructions = view->text->error.message && has_addresses(subject);
    if (view->text->error.message && subject->function != NO_ID) {
        view->note.count = 0;
        name_caller_with_source(view, ui, subject);
    }
}

static size_t shifted(size_t row, int64_t distance)
{
    return (size_t)MAX((int64_t)row + distance, 0);
}

void code_view_refresh(struct code_view *view, struct ui_state *ui, struct subject *subject)
{
    const struct code_view old = *view;
    const bool had_code = view->margin.lines.count > 0;
    code_view_open(view, ui, subject);
    if (!had_code || !source_text_is_read(source_texts_get(&subject->texts, view->owner, old.file)))
        return;

    if (!text_equal(view->file, old.file))
        show_line(view, ui, subject, old.file, 0);
    view->window = old.window;
    view->window.list.count = view->text->lines.count;

    /* An edit above the function has moved it, and the window goes along. */
    if (text_equal(old.file, view->span.file) && old.span.first_line && view->span.first_line) {
        const int64_t distance = (int64_t)view->span.first_line - old.span.first_line;
        view->window.list.cursor = shifted(old.window.list.cursor, distance);
        view->window.list.top = shifted(old.window.list.top, distance);
    }
}

void code_view_choose(struct code_view *view, struct ui_state *ui, struct subject *subject)
{
    const candidate_vec *candidates = &view->text->found.candidates;
    const size_t chosen = MIN(view->choices.cursor, candidates->count - 1);
    source_choose(ui->session, view->owner, view->file, candidates->at[chosen].path);

    source_texts_forget(&subject->texts);
    code_view_open(view, ui, subject);
}

static bool is_at_rank(const struct code_view *view)
{
    if (view->rank >= view->hottest.count)
        return false;
    const struct frame *frame = &view->hottest.at[view->rank].frame;
    return text_is(view->file, frame->file) && view->window.list.cursor + 1 == frame->line;
}

/* To the hottest line, or from there on to the next hottest. */
static void step_through_hottest(struct code_view *view, struct ui_state *ui,
                                 struct subject *subject)
{
    const size_t rank = find_readable(view, subject, is_at_rank(view) ? view->rank + 1 : 0);
    if (rank == NO_ID) {
        state_say(ui, "No line of this function has a cost of its own to go to");
        return;
    }
    show_rank(view, ui, subject, rank);
    state_say(ui, "Line %zu of this function's %zu, by cost", rank + 1, view->hottest.count);
}

static bool has_cost(void *context, size_t line)
{
    const struct margin_cost *cost = &((struct code_view *)context)->margin.lines.at[line];
    return cost->now.total != 0 || cost->before.total != 0;
}

bool code_view_act(struct code_view *view, struct ui_state *ui, struct subject *subject,
                   enum action action)
{
    if (code_view_is_asking(view) && action == ACTION_ENTER)
        code_view_choose(view, ui, subject);
    else if (code_view_is_asking(view))
        return list_act(&view->choices, action);
    else if (action == ACTION_HOT_PATH)
        step_through_hottest(view, ui, subject);
    else
        return window_act(&view->window, action, has_cost, view);
    return true;
}

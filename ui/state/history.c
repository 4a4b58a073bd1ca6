#include "ui/state/history.h"

/* What undo brings back. It holds no profile: that is worked out again from the filters. */
struct undo_step {
    filter_vec filters;
    const char *tab; /* its name, or NULL for whichever is on show */
    struct bookmark bookmarks[OUTLINE_COUNT];
};

typedef VEC(struct undo_step) step_stack;

struct history {
    step_stack undo, redo;
};

static void push_step(step_stack *stack, struct ui_state *ui)
{
    struct undo_step step = {.filters = recipe_copy(&ui->analysis.recipe).filters};
    if (ui->tab)
        step.tab = ui->tab->name;
    for (enum view view = VIEW_TREE; view <= VIEW_FLAT; view++)
        step.bookmarks[view] = state_bookmark(ui, view);
    vec_push(stack, step);
}

static void pop_step(step_stack *stack)
{
    struct undo_step *step = vec_last(stack);
    vec_free(&step->filters);
    for (size_t view = 0; view < OUTLINE_COUNT; view++)
        bookmark_free(&step->bookmarks[view]);
    stack->count--;
}

static void clear_stack(step_stack *stack)
{
    while (stack->count)
        pop_step(stack);
    vec_free(stack);
}

void history_start(struct ui_state *ui)
{
    ui->history = memory_zeroed(1, sizeof *ui->history);
    step_stack *undo = &ui->history->undo;
    for (size_t count = 0; count < ui->analysis.recipe.filters.count; count++) {
        push_step(undo, ui);
        vec_last(undo)->filters.count = count;
    }
}

void history_free(struct ui_state *ui)
{
    clear_stack(&ui->history->undo);
    clear_stack(&ui->history->redo);
    free(ui->history);
}

static void follow_stack(step_stack *stack, struct functions *functions,
                         const struct successors *successors)
{
    for (size_t i = 0; i < stack->count; i++) {
        successors_follow(successors, functions, &stack->at[i].filters);
        for (size_t view = 0; view < OUTLINE_COUNT; view++)
            bookmark_follow(&stack->at[i].bookmarks[view], successors);
    }
}

void history_follow(struct ui_state *ui, const struct successors *successors)
{
    for (size_t view = 0; view < OUTLINE_COUNT; view++)
        bookmark_follow(&ui->bookmarks[view], successors);
    follow_stack(&ui->history->undo, state_functions(ui), successors);
    follow_stack(&ui->history->redo, state_functions(ui), successors);
}

static bool analyse_with(struct ui_state *ui, const filter_vec *filters, struct analysis *analysis)
{
    struct recipe recipe = ui->analysis.recipe;
    recipe.filters = *filters;

    /* Another time has its own censuses. */
    filter_vec old_times = filters_by_time(&ui->analysis.recipe.filters, true);
    filter_vec new_times = filters_by_time(filters, true);
    if (!filters_equal(&old_times, &new_times))
        recipe.census = recipe.base_census = NO_CENSUS;
    vec_free(&old_times);
    vec_free(&new_times);

    return state_analyse(ui, &recipe, analysis);
}

bool history_change_filters(struct ui_state *ui, const filter_vec *filters, size_t newest)
{
    struct analysis analysis;
    if (!analyse_with(ui, filters, &analysis))
        return false;

    if (newest < filters->count) {
        const struct stage *stage = &analysis.stages.at[newest + 1];
        if (!stage->matched) {
            struct buffer argument = {0};
            filter_add_readable(&argument, &filters->at[newest]);
            state_say(ui, "Nothing matches %s", buffer_string(&argument));
            vec_free(&argument);
            analysis_free(&analysis);
            return false;
        }
        if (stage->note)
            state_say(ui, "%s", stage->note);
    }

    push_step(&ui->history->undo, ui);
    clear_stack(&ui->history->redo);
    state_adopt(ui, &analysis);
    return true;
}

bool history_add_filter(struct ui_state *ui, enum filter_kind kind, struct text argument,
                        bool exact)
{
    const struct filter filter = {kind, functions_keep(state_functions(ui), argument), exact};
    struct recipe recipe = recipe_copy(&ui->analysis.recipe);
    const size_t newest = recipe_add_filter(&recipe, filter);
    const bool changed = history_change_filters(ui, &recipe.filters, newest);
    vec_free(&recipe.filters);
    return changed;
}

/* A view that had not been opened by then keeps the place that it has now. */
static void restore_places(struct ui_state *ui, const struct undo_step *step)
{
    if (step->tab)
        state_show_tab_named(ui, step->tab);

    for (size_t view = 0; view < OUTLINE_COUNT; view++) {
        if (step->bookmarks[view].cursor.count == 0)
            continue;
        bookmark_free(&ui->bookmarks[view]);
        ui->bookmarks[view] = bookmark_copy(&step->bookmarks[view]);
    }
}

static bool restore(struct ui_state *ui, step_stack *from, step_stack *to)
{
    if (from->count == 0)
        return false;

    struct analysis analysis;
    if (analyse_with(ui, &vec_last(from)->filters, &analysis)) {
        push_step(to, ui);
        state_adopt(ui, &analysis);
        restore_places(ui, vec_last(from));
        pop_step(from);
    }
    return true;
}

bool history_undo(struct ui_state *ui)
{
    return restore(ui, &ui->history->undo, &ui->history->redo);
}

bool history_redo(struct ui_state *ui)
{
    return restore(ui, &ui->history->redo, &ui->history->undo);
}

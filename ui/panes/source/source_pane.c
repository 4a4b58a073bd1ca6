/* The code of the selected function, as source or as instructions. It follows the tab's cursor. */
#include "ui/panes/source/source_pane.h"

#include "ui/panes/source/code_view.h"
#include "ui/panes/source/instruction_view.h"

/* What has happened since a view was last on show. */
enum staleness { SUBJECT_CHANGED, COSTS_CHANGED, UP_TO_DATE };

struct source_pane {
    uint32_t generation; /* 0 until it has a subject */
    struct subject subject;
    struct text symbol; /* the subject's, which outlasts a reload that gives it another id */
    row_id row;         /* in the tree; its callers may stand in for the subject */

    bool shows_instructions;
    struct code_view code;
    struct instruction_view instructions;
    enum staleness code_is, instructions_are;
};

/* All that points into the analysis, or was read from files that may have changed since. */
static void forget_analysis(struct source_pane *pane)
{
    instruction_view_clear(&pane->instructions);
    source_texts_forget(&pane->subject.texts);
    source_costs_free(&pane->subject.costs);
    origins_free(&pane->subject.origins);
}

static void close_pane(void *state)
{
    struct source_pane *pane = state;
    forget_analysis(pane);
    code_view_free(&pane->code);
}

static void mark_stale(struct source_pane *pane, enum staleness staleness)
{
    pane->code_is = MIN(pane->code_is, staleness);
    pane->instructions_are = MIN(pane->instructions_are, staleness);
}

static void follow_analysis(struct ui_state *ui, struct source_pane *pane)
{
    forget_analysis(pane);
    pane->generation = ui->generation;
    pane->subject.texts =
        (struct source_texts){.session = ui->session, .folder = ui->source_folder};
    pane->subject.costs = (struct source_costs){
        .session = ui->session, .profile = ui->analysis.shown, .metric = ui->metric};
    pane->subject.origins = (struct origins){.functions = state_functions(ui)};
    mark_stale(pane, COSTS_CHANGED);
}

static void follow(struct ui_state *ui, struct source_pane *pane, function_id function)
{
    const struct outline *outline = state_current_outline(ui);
    const row_id row =
        outline && outline->rows->view == VIEW_TREE ? outline_real_row(outline) : NO_ID;
    const struct function *described =
        function == NO_ID ? NULL : function_at(state_functions(ui), function);
    const struct text symbol = described ? described->symbol : TEXT("");

    bool is_same = function == pane->subject.function;
    if (pane->generation != ui->generation) {
        is_same = text_equal(symbol, pane->symbol);
        follow_analysis(ui, pane);
    } else if (described && (haskell_lacks_span(described) || pane->code.note.count)) {
        is_same &= row == pane->row;
    }
    if (!is_same)
        mark_stale(pane, SUBJECT_CHANGED);

    pane->subject.function = function;
    pane->symbol = symbol;
    pane->row = row;
}

/* Only the view on show is worked out. */
static void update_view(struct ui_state *ui, struct source_pane *pane)
{
    if (pane->shows_instructions) {
        if (pane->instructions_are == SUBJECT_CHANGED)
            instruction_view_open(&pane->instructions, &pane->subject);
        else if (pane->instructions_are == COSTS_CHANGED)
            instruction_view_refresh(&pane->instructions, &pane->subject);
        pane->instructions_are = UP_TO_DATE;
    } else {
        if (pane->code_is == SUBJECT_CHANGED)
            code_view_open(&pane->code, ui, &pane->subject);
        else if (pane->code_is == COSTS_CHANGED)
            code_view_refresh(&pane->code, ui, &pane->subject);
        pane->code_is = UP_TO_DATE;
    }
}

static struct source_pane *updated(struct ui_state *ui, void *state)
{
    follow(ui, state, state_selection(ui));
    update_view(ui, state);
    return state;
}

static void draw(struct ui_state *ui, void *state, struct area area, bool focused)
{
    struct source_pane *pane = updated(ui, state);
    if (pane->shows_instructions)
        instruction_view_draw(&pane->instructions, ui, &pane->subject, area, focused);
    else
        code_view_draw(&pane->code, ui, area, focused);
}

static bool act(struct ui_state *ui, void *state, enum action action)
{
    struct source_pane *pane = updated(ui, state);
    if (pane->shows_instructions)
        return instruction_view_act(&pane->instructions, ui, action);
    return code_view_act(&pane->code, ui, &pane->subject, action);
}

void source_pane_switch_view(struct ui_state *ui, void *state)
{
    struct source_pane *pane = state;
    pane->shows_instructions = !pane->shows_instructions;
    updated(ui, pane);
}

void source_pane_choose(struct ui_state *ui, void *state)
{
    struct source_pane *pane = updated(ui, state);
    if (!pane->shows_instructions && code_view_is_asking(&pane->code))
        code_view_choose(&pane->code, ui, &pane->subject);
}

static struct edit_place place_in(const struct source_text *text, uint32_t line,
                                  struct error *error)
{
    const bool is_in_doubt = text->found.candidates.count > 0;
    if (!text->found.path && !is_in_doubt)
        fail(error, "%s", text->error.message);
    return (struct edit_place){text->found.path, line, is_in_doubt};
}

static struct edit_place cursor_place(struct source_pane *pane, struct error *error)
{
    if (!pane->shows_instructions)
        return place_in(pane->code.text, (uint32_t)pane->code.window.list.cursor + 1, error);

    const struct source_place place = instruction_view_place(&pane->instructions);
    const struct text file = text_of(place.file ? place.file : "");
    return place_in(source_texts_get(&pane->subject.texts, pane->subject.function, file),
                    place.line, error);
}

struct edit_place source_pane_place(struct ui_state *ui, void *state, struct error *error)
{
    return cursor_place(updated(ui, state), error);
}

struct edit_place source_place_of(struct ui_state *ui, function_id function, struct error *error)
{
    struct source_pane pane = {0};
    follow(ui, &pane, function);
    update_view(ui, &pane);

    const struct edit_place place = cursor_place(&pane, error);
    close_pane(&pane);
    return place;
}

const struct widget source_pane = {
    .name = "Source",
    .hints = "? help,H hottest,JK costly lines,V instructions,o edit,Tab view,q close,hl sideways",
    .state_size = sizeof(struct source_pane),
    .least_width = 121, /* the margin, and 100 columns of code */
    .outlives_reload = true,
    .close = close_pane,
    .draw = draw,
    .act = act,
};

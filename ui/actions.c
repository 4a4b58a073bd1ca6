#include "ui/actions.h"

#include "ui/commands/commands.h"
#include "ui/panes/panes.h"

/* As a binding's argument: the value of whichever digit was pressed. */
enum { PRESSED_DIGIT = INT32_MIN };

static void toggle_help(struct browser *browser, int unused)
{
    (void)unused;
    browser_toggle_pane(browser, &help_pane);
    if (browser->pane.widget == &help_pane)
        help_pane_fill(browser->pane.state, bindings, binding_count);
}

// clang-format off
const struct binding bindings[] = {
    {"Move", "j Down", {'j', DOWN_KEY}, "next row", .action = ACTION_DOWN},
    {NULL, "k Up", {'k', UP_KEY}, "previous row", .action = ACTION_UP},
    {NULL, "l Right", {'l', RIGHT_KEY}, "open the row, or go to its heaviest child", .action = ACTION_RIGHT},
    {NULL, "h Left", {'h', LEFT_KEY}, "close the row, or go to its parent", .action = ACTION_LEFT},
    {NULL, "J", {'J'}, "next sibling", .action = ACTION_NEXT_SIBLING},
    {NULL, "K", {'K'}, "previous sibling", .action = ACTION_PREVIOUS_SIBLING},
    {NULL, "Space", {' '}, "page down; in the list of threads, mark one", .action = ACTION_MARK},
    {NULL, "PgDn ^F", {PAGE_DOWN_KEY, CONTROL('F')}, "page down", .action = ACTION_PAGE_DOWN},
    {NULL, "PgUp ^B", {PAGE_UP_KEY, CONTROL('B')}, "page up", .action = ACTION_PAGE_UP},
    {NULL, "^D", {CONTROL('D')}, "half a page down", .action = ACTION_HALF_DOWN},
    {NULL, "^U", {CONTROL('U')}, "half a page up", .action = ACTION_HALF_UP},
    {NULL, "g Home", {'g', HOME_KEY}, "first row", .action = ACTION_FIRST},
    {NULL, "G End", {'G', END_KEY}, "last row", .action = ACTION_LAST},
    {NULL, "*", {'*'}, "open everything below the row", .action = ACTION_OPEN_ALL},
    {NULL, "C", {'C'}, "close everything", .action = ACTION_CLOSE_ALL},
    {NULL, "H", {'H'}, "follow the hot path from the row", .action = ACTION_HOT_PATH},

    {"Views", "1", {'1'}, "tree: who calls what", .handler = show_tab, TAB_TREE},
    {NULL, "2", {'2'}, "inverted: the costly functions, and under each its callers", .handler = show_tab, TAB_INVERTED},
    {NULL, "3", {'3'}, "flat: one row for each function", .handler = show_tab, TAB_FLAT},
    {NULL, "4", {'4'}, "flame graph", .handler = show_tab, TAB_FLAME},
    {NULL, "5", {'5'}, "the profile's own view: Heap, Hot or Lifetimes", .handler = show_tab, DOCUMENT_TAB},
    {NULL, "6 7 8 9", {'6', '7', '8', '9'}, "further views, where the line of tabs has them", .handler = show_tab, PRESSED_DIGIT},
    {NULL, "t", {'t'}, "show time", .handler = choose_metric, WANT_TIME},
    {NULL, "a", {'a'}, "show allocation", .handler = choose_metric, WANT_BYTES},
    {NULL, "e", {'e'}, "show entries or calls", .handler = choose_metric, WANT_COUNT},
    {NULL, "=", {'='}, "next metric", .handler = choose_metric, WANT_NEXT},
    {NULL, "s", {'s'}, "sort by the next column", .action = ACTION_SORT},
    {NULL, "I", {'I'}, "reverse the order", .action = ACTION_REVERSE},
    {NULL, "%", {'%'}, "share of all, of the zoom root, of the parent, or absolute", .handler = cycle_share},
    {NULL, "L", {'L'}, "next threshold for small rows", .handler = cycle_threshold},
    {NULL, "T", {'T'}, "full or short names", .handler = toggle_full_names},
    {NULL, "[", {'['}, "previous census; in the hot list, lower the cutoff", ACTION_EARLIER, step_census, -1},
    {NULL, "]", {']'}, "next census; in the hot list, raise the cutoff", ACTION_LATER, step_census, 1},
    {NULL, "b", {'b'}, "make this census the baseline, or stop comparing with it", .handler = mark_census},

    {"Search and filter", "/", {'/'}, "search as you type: a regex, or cc:MODULE.NAME", .handler = start_search, FOR_SEARCH},
    {NULL, "n", {'n'}, "next match", ACTION_NEXT_MATCH, .handler = explain_no_match},
    {NULL, "N", {'N'}, "previous match", ACTION_PREVIOUS_MATCH, .handler = explain_no_match},
    {NULL, "\\", {'\\'}, "keep only the stacks that match a pattern", .handler = start_search, FOR_KEEP},
    {NULL, "Enter", {ENTER_KEY}, "zoom into the subtree", ACTION_ENTER, .handler = zoom_in},
    {NULL, "f", {'f'}, "focus on this function: all its subtrees, merged", .handler = filter_selected, FILTER_FOCUS},
    {NULL, "d", {'d'}, "drop the stacks that hold this function", .handler = filter_selected, FILTER_DROP},
    {NULL, "m", {'m'}, "hide this function; its callers get its cost", .handler = filter_selected, FILTER_HIDE},
    {NULL, "M", {'M'}, "hide its whole module or library", .handler = filter_selected, FILTER_HIDE_MODULE},
    {NULL, "r", {'r'}, "fold recursion, or unfold it", .handler = toggle_fold_recursion},
    {NULL, "p", {'p'}, "group by module, file, callee, origin, or not at all", .handler = cycle_grouping},
    {NULL, "w", {'w'}, "choose threads", .handler = toggle_pane, PANE_THREADS},
    {NULL, "u", {'u', BACKSPACE_KEY}, "undo a zoom or filter", ACTION_UNDO, .handler = undo},
    {NULL, "Esc", {ESCAPE_KEY}, "close the pane, or else clear the search, or else undo", .handler = back_out},
    {NULL, "^R", {CONTROL('R')}, "redo", .handler = redo},
    {NULL, "U", {'U'}, "clear every zoom and filter", .handler = clear_filters},

    {"Look closer", "c", {'c'}, "callers and callees; Enter walks to one, h walks back", .handler = toggle_pane, PANE_CALLERS},
    {NULL, "v", {'v'}, "source code, with costs in the margin", .handler = toggle_pane, PANE_SOURCE},
    {NULL, "i", {'i'}, "details of the row and the profile", .handler = toggle_pane, PANE_DETAILS},
    {NULL, "Tab", {'\t'}, "move between the view and the pane", .handler = switch_focus},
    {NULL, "o", {'o'}, "open $VISUAL or $EDITOR at the line", .handler = open_editor},

    {"Files", "x", {'x'}, "export the selected subtree", .handler = start_export, THE_SELECTION},
    {NULL, "X", {'X'}, "export all that the zoom and filters leave", .handler = start_export, EVERYTHING},
    {NULL, "y", {'y'}, "copy the stack to the clipboard (OSC 52)", .handler = copy_stack},
    {NULL, "R", {'R'}, "reload, keeping the place and the filters", .handler = reload},
    {NULL, "D", {'D'}, "compare with the previous load or --diff's baseline, or stop", .handler = toggle_comparison},

    {"Program", "?", {'?'}, "this help", .handler = toggle_help},
    {NULL, "W", {'W'}, "warnings", .handler = toggle_pane, PANE_WARNINGS},
    {NULL, "q", {'q'}, "close the pane, or else quit", .handler = quit, CLOSE_FIRST},
    {NULL, "Q", {'Q'}, "quit", .handler = quit, AT_ONCE},
    {NULL, "^C", {CONTROL('C')}, "cancel what is under way, or else quit", .handler = quit, AT_ONCE},
    {NULL, "^L", {CONTROL('L')}, "redraw", .handler = redraw},
    {NULL, "^Z", {NO_KEY}, "suspend", .action = ACTION_GENERAL}, /* curses handles the signal */
};
// clang-format on

const size_t binding_count = LENGTH(bindings);

static const struct binding *binding_of(key_code key)
{
    for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++)
        for (size_t i = 0; i < LENGTH(binding->keys); i++)
            if (binding->keys[i] == key)
                return binding;
    return NULL;
}

/* What a full-screen pane covers should not change unseen, so most commands close it first. */
static bool works_under_a_pane(command *handler)
{
    return handler == toggle_pane || handler == toggle_help || handler == quit ||
           handler == back_out || handler == redraw;
}

void dispatch(struct browser *browser, key_code key)
{
    const struct binding *binding = binding_of(key);
    if (!binding) {
        state_say(&browser->ui, "That key does nothing here; ? lists the keys");
        return;
    }

    if (binding->action != ACTION_GENERAL && browser_act(browser, binding->action))
        return;
    /* Where there is nothing to mark, Space turns the page. */
    if (binding->action == ACTION_MARK)
        browser_act(browser, ACTION_PAGE_DOWN);
    if (!binding->handler)
        return;

    if (browser_pane_covers_all(browser) && !works_under_a_pane(binding->handler))
        browser_close_pane(browser);
    const int argument = binding->argument == PRESSED_DIGIT ? key - '0' : binding->argument;
    binding->handler(browser, argument);
}

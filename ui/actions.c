#include "ui/actions.h"

#include "ui/commands/commands.h"
#include "ui/following.h"
#include "ui/panes/panes.h"
#include "ui/state/traits.h"

/* As a binding's argument: the value of whichever digit was pressed. */
enum { PRESSED_DIGIT = INT32_MIN };

// clang-format off
static const struct binding bindings[] = {
    {"Move", "down", "j Down", {'j', DOWN_KEY}, "next row", .action = ACTION_DOWN},
    {NULL, "up", "k Up", {'k', UP_KEY}, "previous row", .action = ACTION_UP},
    {NULL, "open", "l Right", {'l', RIGHT_KEY}, "open the row, or go to its heaviest child", .action = ACTION_RIGHT},
    {NULL, "close", "h Left", {'h', LEFT_KEY}, "close the row, or go to its parent", .action = ACTION_LEFT},
    {NULL, "next-sibling", "J", {'J'}, "next sibling", .action = ACTION_NEXT_SIBLING},
    {NULL, "previous-sibling", "K", {'K'}, "previous sibling", .action = ACTION_PREVIOUS_SIBLING},
    {NULL, "mark", "Space", {' '}, "page down; mark a thread, or start or clear a range of time", .action = ACTION_MARK},
    {NULL, "page-down", "PgDn ^F", {PAGE_DOWN_KEY, CONTROL('F')}, "page down", .action = ACTION_PAGE_DOWN},
    {NULL, "page-up", "PgUp ^B", {PAGE_UP_KEY, CONTROL('B')}, "page up", .action = ACTION_PAGE_UP},
    {NULL, "half-page-down", "^D", {CONTROL('D')}, "half a page down", .action = ACTION_HALF_DOWN},
    {NULL, "half-page-up", "^U", {CONTROL('U')}, "half a page up", .action = ACTION_HALF_UP},
    {NULL, "first", "g Home", {'g', HOME_KEY}, "first row", .action = ACTION_FIRST},
    {NULL, "last", "G End", {'G', END_KEY}, "last row", .action = ACTION_LAST},
    {NULL, "open-all", "*", {'*'}, "open everything below the row", .action = ACTION_OPEN_ALL, .applies = has_costs},
    {NULL, "close-all", "C", {'C'}, "close everything", .action = ACTION_CLOSE_ALL, .applies = has_costs},
    {NULL, "unfold", "z", {'z'}, "unfold a chain of frames, or fold it again", .action = ACTION_FOLD, .applies = has_costs},
    {NULL, "all-frames", "Z", {'Z'}, "give every frame a row, or fold the chains again", .handler = toggle_all_frames, .applies = has_costs},
    {NULL, "hot-path", "H", {'H'}, "follow the hot path from the row", .action = ACTION_HOT_PATH, .applies = has_costs},

    {"Views", "tree", "1", {'1'}, "tree: who calls what", .handler = show_tab, TAB_TREE, .applies = has_costs},
    {NULL, "inverted", "2", {'2'}, "inverted: the costly functions, and under each its callers", .handler = show_tab, TAB_INVERTED, .applies = has_costs},
    {NULL, "flat", "3", {'3'}, "flat: one row for each function", .handler = show_tab, TAB_FLAT, .applies = has_costs},
    {NULL, "flame", "4", {'4'}, "flame graph", .handler = show_tab, TAB_FLAME, .applies = has_costs},
    {NULL, "own-view", "5", {'5'}, "the profile's own view: Heap, Hot or Lifetimes", .handler = show_tab, DOCUMENT_TAB, .applies = has_own_view},
    {NULL, "timeline", "6", {'6'}, "timeline: what ran when; again, the flame chart", .handler = show_tab, TAB_TIMELINE, .applies = has_timeline},
    {NULL, NULL, "7 8 9", {'7', '8', '9'}, "further views, where the line of tabs has them", .handler = show_tab, PRESSED_DIGIT, .applies = has_further_views},
    {NULL, "show-time", "t", {'t'}, "show time", .handler = choose_metric, WANT_TIME, .applies = has_time},
    {NULL, "show-allocation", "a", {'a'}, "show allocation", .handler = choose_metric, WANT_BYTES, .applies = has_bytes},
    {NULL, "show-calls", "e", {'e'}, "show entries or calls", .handler = choose_metric, WANT_COUNT, .applies = has_counts},
    {NULL, "metric", "=", {'='}, "next metric", .handler = choose_metric, WANT_NEXT, .applies = has_metrics},
    {NULL, "sort", "s", {'s'}, "sort by the next column", .action = ACTION_SORT},
    {NULL, "reverse", "I", {'I'}, "reverse the order; invert the flame graph", .action = ACTION_REVERSE},
    {NULL, "share", "%", {'%'}, "share of all, of the zoom root, of the parent, or absolute", .handler = cycle_share, .applies = has_costs},
    {NULL, "min", "L", {'L'}, "next threshold for small rows", .handler = cycle_threshold, .applies = has_costs},
    {NULL, "full-names", "T", {'T'}, "full or short names", .handler = toggle_full_names, .applies = has_costs},
    {NULL, "columns", "|", {'|'}, "choose the columns", .handler = choose_columns, .applies = has_costs},
    {NULL, "earlier", "[", {'['}, "previous census or span; in the hot list, lower the cutoff", ACTION_EARLIER, step_census, -1, .applies = has_steps},
    {NULL, "later", "]", {']'}, "next census or span; in the hot list, raise the cutoff", ACTION_LATER, step_census, 1, .applies = has_steps},

    {"Time", "time", "@", {'@'}, "show only a range, such as 2s..2.4s, or a span", .handler = ask_for_time, .applies = has_times},
    {NULL, "next-span", "}", {'}'}, "show only the next span", ACTION_LATER_SPAN, choose_next_span, 1, .applies = has_spans},
    {NULL, "previous-span", "{", {'{'}, "show only the previous span", ACTION_EARLIER_SPAN, choose_next_span, -1, .applies = has_spans},
    {NULL, "magnify", "+", {'+'}, "zoom in on the timeline; z fits the marked range", ACTION_MAGNIFY, .handler = explain_magnifying, .applies = has_timeline},
    {NULL, "shrink", "-", {'-'}, "zoom out", ACTION_SHRINK, .handler = explain_magnifying, .applies = has_timeline},
    {NULL, "base-census", "b", {'b'}, "make this range or census the baseline, or stop comparing", ACTION_BASELINE, .handler = mark_baseline, .applies = has_parts_to_compare},

    {"Search and filter", "search", "/", {'/'}, "search as you type: a regex, or cc:MODULE.NAME", .handler = start_search, FOR_SEARCH},
    {NULL, "next-match", "n", {'n'}, "next match", ACTION_NEXT_MATCH, .handler = explain_no_match},
    {NULL, "previous-match", "N", {'N'}, "previous match", ACTION_PREVIOUS_MATCH, .handler = explain_no_match},
    {NULL, "keep", "\\", {'\\'}, "keep only the stacks that match a pattern", .handler = start_search, FOR_KEEP, .applies = has_costs},
    {NULL, "zoom", "Enter", {ENTER_KEY}, "zoom into the subtree, or into the timeline's range", ACTION_ENTER, .handler = zoom_in, .applies = has_costs},
    {NULL, "focus", "f", {'f'}, "focus on this function: all its subtrees, merged", .handler = filter_selected, FILTER_FOCUS, .applies = has_costs},
    {NULL, "drop", "d", {'d'}, "drop the stacks that hold this function", .handler = filter_selected, FILTER_DROP, .applies = has_costs},
    {NULL, "hide", "m", {'m'}, "hide this function; its callers get its cost", .handler = filter_selected, FILTER_HIDE, .applies = has_costs},
    {NULL, "hide-module", "M", {'M'}, "hide its whole module or library", .handler = filter_selected, FILTER_HIDE_MODULE, .applies = has_costs},
    {NULL, "fold-recursion", "r", {'r'}, "fold recursion, or unfold it", .handler = toggle_fold_recursion, .applies = has_stacks},
    {NULL, "fold-inlined", "E", {'E'}, "fold inlined functions into the real ones, or unfold them", .handler = toggle_fold_inlined, .applies = has_inlined_functions},
    {NULL, "group", "p", {'p'}, "group by module, file, callee, origin, package, or not at all", .handler = cycle_grouping, .applies = has_costs},
    {NULL, "origins", "O", {'O'}, "merge workers, clones and lambdas into their origin, or part them", .handler = toggle_origins, .applies = has_costs},
    {NULL, "no-runtime", "B", {'B'}, "leave out the runtime's own rows, such as GC and idle time, or not", .handler = toggle_runtime_rows, .applies = has_runtime_rows},
    {NULL, "thread", "w", {'w'}, "choose threads, processes or labels, or split by one", .handler = toggle_pane, PANE_THREADS, .applies = has_samples},
    {NULL, "undo", "u", {'u', BACKSPACE_KEY}, "undo a zoom or filter", ACTION_UNDO, .handler = undo, .applies = has_costs},
    {NULL, "back", "Esc", {ESCAPE_KEY}, "close the pane, or else clear the search, or else undo", ACTION_BACK, .handler = back_out},
    {NULL, "redo", "^R", {CONTROL('R')}, "redo", .handler = redo, .applies = has_costs},
    {NULL, "clear-filters", "U", {'U'}, "clear every zoom and filter", .handler = clear_filters, .applies = has_costs},

    {"Look closer", "callers", "c", {'c'}, "callers and callees; Enter walks to one, h walks back", .handler = toggle_pane, PANE_CALLERS, .applies = has_costs},
    {NULL, "source", "v", {'v'}, "source code, with costs in the margin", .handler = toggle_pane, PANE_SOURCE, .applies = has_costs},
    {NULL, "instructions", "V", {'V'}, "machine code among its source lines, or the source again", .handler = toggle_instructions, .applies = has_samples},
    {NULL, "details", "i", {'i'}, "details of the row and the profile", .handler = toggle_pane, PANE_DETAILS},
    {NULL, "switch-pane", "Tab", {'\t'}, "move between the view and the pane", .handler = switch_focus},
    {NULL, "edit", "o", {'o'}, "open $VISUAL or $EDITOR at the line", .handler = open_editor, .applies = has_costs},

    {"Files", "export-subtree", "x", {'x'}, "export the selected subtree", .handler = start_export, THE_SELECTION, .applies = has_costs},
    {NULL, "export", "X", {'X'}, "export all that the zoom and filters leave", .handler = start_export, EVERYTHING, .applies = has_costs},
    {NULL, "copy", "y", {'y'}, "copy the stack to the clipboard (OSC 52)", .handler = copy_stack, .applies = has_costs},
    {NULL, "reload", "R", {'R'}, "reload, keeping the place and the filters", .handler = reload},
    {NULL, "follow", "F", {'F'}, "follow the file as it grows or is replaced, or pause", .handler = toggle_following},
    {NULL, "compare", "D", {'D'}, "compare with the previous load or --diff's baseline, or stop", .handler = toggle_comparison},
    {NULL, "scale", "S", {'S'}, "scale the baseline to the new total, or stop", .handler = toggle_scale, .applies = is_compared},

    {"Program", "help", "?", {'?'}, "this help; / searches it", .handler = toggle_help},
    {NULL, NULL, ":", {':'}, "run any action or option by its name", .handler = start_named_command},
    {NULL, "warnings", "W", {'W'}, "warnings", .handler = toggle_pane, PANE_WARNINGS, .applies = has_warnings},
    {NULL, "close-or-quit", "q", {'q'}, "close the pane, or else quit", .handler = quit, CLOSE_FIRST},
    {NULL, "quit", "Q", {'Q'}, "quit", .handler = quit, AT_ONCE},
    {NULL, "cancel", "^C", {CONTROL('C')}, "cancel what is under way, or else quit", .handler = quit, AT_ONCE},
    {NULL, "redraw", "^L", {CONTROL('L')}, "redraw", .handler = redraw},
    {NULL, NULL, "^Z", {NO_KEY}, "suspend", .action = ACTION_GENERAL}, /* curses handles the signal */
};
// clang-format on

static const struct binding *binding_of(key_code key)
{
    for (const struct binding *binding = bindings; binding < bindings + LENGTH(bindings); binding++)
        for (size_t i = 0; i < LENGTH(binding->keys); i++)
            if (binding->keys[i] == key)
                return binding;
    return NULL;
}

/* What a full-screen pane covers should not change unseen, so most commands close it first. */
static bool works_under_a_pane(command *handler)
{
    return handler == toggle_pane || handler == toggle_help || handler == quit ||
           handler == search_help || handler == start_named_command || handler == back_out ||
           handler == redraw;
}

static void run(struct browser *browser, const struct binding *binding)
{
    if (binding->action != ACTION_GENERAL && browser_act(browser, binding->action))
        return;
    /* Where there is nothing to mark, Space turns the page. */
    if (binding->action == ACTION_MARK)
        browser_act(browser, ACTION_PAGE_DOWN);
    if (!binding->handler)
        return;

    command *handler = binding->handler;
    if (handler == start_search && binding->argument == FOR_SEARCH &&
        browser->pane.widget == &help_pane)
        handler = search_help;
    if (browser_pane_covers_all(browser) && !works_under_a_pane(handler))
        browser_close_pane(browser);
    handler(browser, binding->argument);
}

const struct key_table key_table = {bindings, LENGTH(bindings), run};

void dispatch(struct browser *browser, key_code key)
{
    const struct binding *found = binding_of(key);
    if (!found) {
        state_say(&browser->ui, "That key does nothing here; ? lists the keys");
        return;
    }

    struct binding binding = *found;
    if (binding.argument == PRESSED_DIGIT)
        binding.argument = key - '0';
    run(browser, &binding);
}

/* What keys do, whatever the tab. Each takes the argument from its row of the key table. */
#ifndef UI_COMMANDS_COMMANDS_H
#define UI_COMMANDS_COMMANDS_H

#include "ui/browser.h"
#include "ui/state/history.h"

typedef void command(struct browser *browser, int argument);

/* view_commands.c */
enum { WANT_TIME, WANT_BYTES, WANT_COUNT, WANT_NEXT };
enum { PANE_CALLERS, PANE_SOURCE, PANE_DETAILS, PANE_THREADS, PANE_WARNINGS };
enum { CLOSE_FIRST, AT_ONCE };
command show_tab, choose_metric, cycle_share, cycle_threshold, toggle_full_names, toggle_all_frames;
command step_census, mark_census, toggle_pane, toggle_instructions, switch_focus, back_out, quit,
    redraw;

/* Shows the metric of this name, which may be the heap's. */
void show_metric_named(struct ui_state *ui, const char *name, struct error *error);

/* filter_commands.c */
command toggle_origins, toggle_runtime_rows, toggle_fold_inlined;
command zoom_in, filter_selected, toggle_fold_recursion, cycle_grouping, undo, redo, clear_filters;

/* The filter that leaves the selected subtree; in the other tabs, all of the function's subtrees.
 * False if nothing is selected. */
bool filter_for_selection(struct browser *browser, struct filter *filter);

/* time_commands.c */
command ask_for_time, choose_next_span, explain_magnifying, mark_baseline;

/* search_commands.c */
enum { FOR_SEARCH, FOR_KEEP };
command start_search, explain_no_match;

/* export_commands.c */
enum { THE_SELECTION, EVERYTHING };
command start_export;

/* As if the name had been typed at the prompt for one. */
void export_everything_to(struct browser *browser, const char *name);
/* The path that was typed, to be freed. */
char *path_from_prompt(const char *typed);

/* help_commands.c */
command toggle_help, search_help;

/* named_commands.c */
command start_named_command, choose_columns;

/* copy_command.c */
command copy_stack;

/* file_commands.c */
command reload, toggle_comparison, toggle_scale, open_editor;

/* Makes the files that a shell's pattern names the baseline, and compares with them. */
void compare_with_files(struct browser *browser, const char *pattern, struct error *error);
/* Reads the files again with other options, which stay if that succeeds. */
void reload_with(struct browser *browser, struct load_options options, struct error *error);

/* False, after saying so, for a file that has no costs by function. */
bool require_profile(struct ui_state *ui);

/* Each puts `spare` in the place of the session's document, and leaves there one to be freed. A
 * reload is a new run, so the old one becomes the baseline. */
bool browser_show_reload(struct browser *browser, struct document *spare, uint64_t fingerprint,
                         struct error *error);
bool browser_show_growth(struct browser *browser, struct document *spare, struct error *error);

#endif

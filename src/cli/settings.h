/* The command line, checked as far as it can be without a profile. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "cli/choices.h"
#include "report/report.h"
#include "session/analysis.h"

struct option_row;

enum exit_status { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_REGRESSION };

/* choices.c has the name and the help of each. */
enum report_kind {
    KIND_TREE = VIEW_TREE,
    KIND_INVERTED = VIEW_INVERTED,
    KIND_FLAT = VIEW_FLAT,
    KIND_CALLERS = VIEW_CALLERS,
    KIND_CALLEES = VIEW_CALLEES,
    KIND_INFO,
    KIND_TABLE, /* any of table_kinds */
    KIND_NONE
};

enum generated { GENERATE_BASH, GENERATE_ZSH, GENERATE_FISH, GENERATE_MAN_LISTS, GENERATE_NOTHING };

/* The strings are the program's arguments. */
struct settings {
    struct inputs inputs, baseline_inputs;
    struct recipe
        recipe; /* `shows_census` and `compare` depend on the files, and are not yet set */
    enum report_kind report;
    const struct table_kind *table; /* NULL unless the report is KIND_TABLE */
    enum report_format format;
    bool wants_report; /* an option that only a report can honour was given */
    const char *metric, *sort, *function, *source, *columns;
    bool reversed, all_frames;
    size_t limit;
    double min; /* negative if it was not given */
    double cutoff;
    double fail_above; /* in percent; negative without a gate */
    bool has_vs;       /* the operands so far were the baseline's */
    const char *export_path;
    const struct format *export_format;
    bool force;
    bool follow;
    bool help, version;
    enum generated generate;
};

bool settings_parse(struct settings *settings, int count, char **arguments, struct error *error);
/* One option, with its value or "". */
void settings_apply(struct settings *settings, const struct option_row *option, const char *value,
                    struct error *error);
void settings_free(struct settings *settings);

/* Whether the program is to describe itself, and read no profile. */
bool settings_ask_for_description(const struct settings *settings);

static inline bool settings_have_gate(const struct settings *settings)
{
    return settings->fail_above >= 0;
}

/* Fails if --vs has no files on one side, as when a shell's pattern has matched none. */
bool settings_check_sides(const struct settings *settings, struct error *error);

#endif

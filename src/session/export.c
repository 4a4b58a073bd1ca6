#include "session/export.h"

#include "base/safe_file.h"
#include "formats/registry.h"
#include "query/graph/unfold.h"
#include "report/report.h"

/* This one is the tree report, which formats/ cannot reach. */
static const struct format text_tree = {
    .name = "text", .description = "indented text tree", .endings = {".txt"}};

const struct format *export_format_at(size_t index)
{
    for (const struct format *const *format = all_formats; *format; format++)
        if ((*format)->write && index-- == 0)
            return *format;
    return index == 0 ? &text_tree : NULL;
}

const struct format *export_format_named(const char *name)
{
    const struct format *format;
    for (size_t i = 0; (format = export_format_at(i)) && strcmp(format->name, name) != 0;)
        i++;
    return format;
}

const struct format *export_format_for(const char *path)
{
    const struct format *format = format_for_file_name(path);
    return format ? format : text_ends(text_of(path), text_tree.endings[0]) ? &text_tree : NULL;
}

const struct format *export_format_default(const struct session *session,
                                           const struct analysis *analysis)
{
    const bool is_ghc =
        text_starts(text_of(session->document.format), "ghc-") && !analysis->recipe.live;
    return export_format_named(is_ghc ? "ghc-json" : "pprof");
}

static void write_text_tree(const struct export *export, struct profile *shown)
{
    struct rows *rows = rows_open(shown, VIEW_TREE);
    const struct report report = {.output = export->output,
                                  .title = export->title,
                                  .document = export->document,
                                  .escape = escape_plain};
    const struct order order = order_default(rows, export->metric);
    report_rows(&report, rows, export->metric, &order);
    rows_close(rows);
}

static void write_profile(struct export *export, const struct analysis *analysis,
                          const struct format *format)
{
    struct profile *tree = profile_as_tree(vec_last(&analysis->stages)->after, export->error);
    if (!tree)
        return;
    export->profile = tree;
    export->metric =
        metrics_find(&tree->metrics, text_of(analysis->shown->metrics.at[export->metric].name));
    if (!format->write(export))
        fail(export->error, "this profile cannot be written as %s", format->name);
    profile_release(tree);
}

bool export_analysis(const struct session *session, const struct analysis *analysis,
                     metric_id metric, const struct format *format, const char *path,
                     struct error *error)
{
    if (!analysis->shown)
        return fail(error, "this file has no stacks to export");
    if (session_reads(session, path))
        return fail(
            error, "%s: this is an input, and will not be written over; choose another name", path);
    struct safe_file file;
    if (!safe_file_open(&file, path, error))
        return false;
    struct export export = {.metric = metric,
                            .document = &session->document,
                            .title = session_title(session),
                            .output = &file.output,
                            .error = error};
    if (format == &text_tree)
        write_text_tree(&export, analysis->shown);
    else
        write_profile(&export, analysis, format);
    return safe_file_close(&file, error);
}

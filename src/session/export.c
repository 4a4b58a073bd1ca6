#include "session/export.h"

#include "base/safe_file.h"
#include "formats/registry.h"
#include "query/compare/means.h"
#include "query/compare/noise.h"
#include "query/graph/unfold.h"
#include "query/samples/gather.h"
#include "report/report.h"

#include <assert.h>

/* This one is the tree report, which formats/ cannot reach. */
static const struct format text_tree = {.name = "text",
                                        .description = "indented text tree",
                                        .writes_comparisons = true,
                                        .endings = {".txt"}};

const struct format *export_format_at(size_t index)
{
    for (const struct format *const *format = all_formats; *format; format++)
        if ((*format)->write && index-- == 0)
            return *format;
    return index == 0 ? &text_tree : NULL;
}

const struct format *export_format_named(const char *name)
{
    for (size_t i = 0; export_format_at(i); i++)
        if (strcmp(export_format_at(i)->name, name) == 0)
            return export_format_at(i);
    return NULL;
}

static const struct format *format_of_ending(const char *path)
{
    if (text_ends(text_of(path), text_tree.endings[0]))
        return &text_tree;
    return format_for_file_name(path);
}

/* The dot that hides a file starts no ending. */
static bool has_ending(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return dot && dot != name && dot[1] != '\0';
}

bool export_check_ending(const char *path, const char *advice, struct error *error)
{
    if (!has_ending(path) || format_of_ending(path) || destination_of(path) == DESTINATION_STREAM)
        return true;

    struct buffer endings = {0};
    for (size_t i = 0; export_format_at(i); i++)
        buffer_printf(&endings, " %s", export_format_at(i)->endings[0]);
    fail(error, "%s: no format has this ending; %s, or use one of%s", path, advice,
         buffer_string(&endings));
    vec_free(&endings);
    return false;
}

const struct format *export_format_default(const struct session *session,
                                           const struct analysis *analysis)
{
    const bool is_ghc =
        text_starts(text_of(session->document.format), "ghc-") && !analysis->recipe.shows_census;
    return export_format_named(is_ghc ? "ghc-json" : "pprof");
}

const struct format *export_format_for(const char *path, const struct session *session,
                                       const struct analysis *analysis)
{
    const struct format *format = format_of_ending(path);
    return format ? format : export_format_default(session, analysis);
}

static void write_text_tree(const struct export *export, struct profile *shown,
                            const struct document *baseline)
{
    struct profile *tree = profile_as_tree(shown, export->error);
    if (!tree)
        return;

    struct rows *rows = rows_open(tree, VIEW_TREE);
    const struct report report = {.output = export->output,
                                  .title = export->title,
                                  .document = export->document,
                                  .baseline = baseline,
                                  .whole = tree,
                                  .escape = escape_plain};
    const struct order order = order_default(rows, export->metric);
    report_rows(&report, rows, export->metric, &order);
    rows_close(rows);
    profile_release(tree);
}

/* A format describes each metric once, so that description has to cover both sides, and any loss.
 */
static void describe_accuracy(struct profile *profile, const struct document *document,
                              const struct document *baseline)
{
    struct metrics *metrics = &profile->metrics;
    for (metric_id metric = 0; profile->compared && metric < profile_metric_count(profile);
         metric++) {
        const enum accuracy before = metrics->at[profile_baseline(profile, metric)].accuracy;
        metrics->at[metric].accuracy = MAX(metrics->at[metric].accuracy, before);
    }

    if (document_is_incomplete(document) || (profile->compared && document_is_incomplete(baseline)))
        metrics_mark_all_estimated(
            metrics, "It was exported from a profile that was cut off or had lost a part.");
}

/* The rows of a tree are its nodes. */
static struct change change_at(const struct export *export, node_id node, bool self_only)
{
    struct rows *rows = export->context;
    if (node == TREE_ROOT)
        return noise_test_total(rows->profile, export->metric);
    return noise_test_row(rows, node, export->metric, self_only ? FIELD_SELF : FIELD_TOTAL);
}

static void write_profile(struct export export, struct profile *profile,
                          const struct document *baseline, const struct format *format)
{
    struct profile *tree = profile_as_tree(profile, export.error);
    if (!tree)
        return;

    /* The tree may be the one on show, so a shallow copy takes the export's descriptions. */
    struct profile described = *tree;
    if (tree->owner == tree)
        described.owner = &described; /* or it would pass for a zoom */
    describe_accuracy(&described, export.document, baseline);
    if (format->read)
        means_round_copy(&described);
    export.profile = &described;

    struct recorded samples = {0}, baseline_samples = {0};
    if (format->writes_samples)
        samples = samples_gather(&described, 0, format->writes_lines);
    if (format->writes_samples && described.compared)
        baseline_samples =
            samples_gather(&described, profile_baseline(&described, 0), format->writes_lines);
    export.samples = &samples;
    export.baseline_samples = &baseline_samples;

    struct rows *rows = rows_open(tree, VIEW_TREE);
    export.change_at = change_at;
    export.context = rows;
    if (!format->write(&export))
        fail(export.error, "this profile cannot be written as %s", format->name);

    rows_close(rows);
    recorded_free(&samples);
    recorded_free(&baseline_samples);
    means_free_copy(&described, tree);
    profile_release(tree);
}

bool export_omits_baseline(const struct analysis *analysis, const struct format *format)
{
    return analysis->shown && analysis->shown->compared && !format->writes_comparisons;
}

/* What is written: the profile on show, or only its new side. `*metric` is renumbered to suit. */
static struct profile *profile_to_write(const struct analysis *analysis,
                                        const struct format *format, metric_id *metric)
{
    if (!export_omits_baseline(analysis, format))
        return analysis->shown;

    struct profile *profile = vec_last(&analysis->stages)->profile;
    *metric = metrics_find(&profile->metrics, text_of(analysis->shown->metrics.at[*metric].name));
    assert(*metric != NO_ID);
    return profile;
}

static bool is_written(const struct profile *profile, const struct format *format, metric_id chosen,
                       metric_id metric)
{
    /* A format that cannot hold the chosen one says so itself. */
    if (metric == chosen)
        return true;
    if (format->writes_one_metric)
        return false;
    return !format->writes_metric || format->writes_metric(profile, chosen, metric);
}

void export_add_omitted_metrics(struct buffer *out, const struct analysis *analysis,
                                const struct format *format, metric_id chosen)
{
    /* Nobody takes a picture for a copy of the profile. */
    if (!format->read)
        return;

    const struct profile *profile = profile_to_write(analysis, format, &chosen);
    const char *separator = "";
    for (metric_id metric = 0; metric < profile_metric_count(profile); metric++) {
        if (is_written(profile, format, chosen, metric) || profile_magnitude(profile, metric) == 0)
            continue;
        buffer_printf(out, "%s%s", separator, profile->metrics.at[metric].name);
        separator = ", ";
    }
}

/* Whether the file would hold no cost at all. */
static bool is_empty(const struct profile *profile, const struct format *format, metric_id chosen)
{
    for (metric_id column = 0; column < profile->metrics.count; column++) {
        const metric_id metric = column % profile_metric_count(profile);
        if (is_written(profile, format, chosen, metric) && profile_magnitude(profile, column) != 0)
            return false;
    }
    return true;
}

/* This gives the reason before any work is done. What keeps a file safe is safe_file_close(). */
static bool check_destination(const struct session *session, const struct export_request *request,
                              bool empty, struct error *error)
{
    const char *path = request->path;
    if (session_reads(session, strcmp(path, "-") == 0 ? "/dev/stdout" : path))
        return fail(
            error, "%s: this is an input, and will not be written over; choose another name", path);

    if (destination_of(path) != DESTINATION_EXISTING)
        return true;
    if (empty)
        return fail(error, "%s: not replaced, because there is no cost to export", path);
    if (!request->may_replace)
        return fail(error, "%s: this file exists; choose another name, or replace it with --force",
                    path);
    return true;
}

bool export_analysis(const struct session *session, const struct analysis *analysis,
                     const struct export_request *request, struct error *error)
{
    if (!analysis->shown)
        return fail(error, "this file has no stacks to export");

    const struct format *format = request->format;
    if (!format)
        format = export_format_for(request->path, session, analysis);

    metric_id metric = request->metric;
    struct profile *profile = profile_to_write(analysis, format, &metric);

    struct safe_file file;
    const bool empty = is_empty(profile, format, metric);
    if (!check_destination(session, request, empty, error) ||
        !safe_file_open(&file, request->path, request->may_replace && !empty, error))
        return false;

    const struct document *baseline = analysis_baseline(analysis, session);
    const struct export export = {.metric = metric,
                                  .document = &session->document,
                                  .title = session_title(session),
                                  .output = &file.output,
                                  .error = error};
    if (format == &text_tree)
        write_text_tree(&export, profile, baseline);
    else
        write_profile(export, profile, baseline, format);
    return safe_file_close(&file, error);
}

/* The files of profilers that have no reader here, recognised only to say how to convert them. */
#include "formats/refusals.h"

#include "formats/format.h"
#include "formats/json/detect.h"

#include <dirent.h>

/* A table's header may be below a few notes. */
static bool has_header(struct text head, bool (*is_header)(struct text line))
{
    enum { LINES_TRIED = 50 };
    struct text line;
    for (int tried = 0; tried < LINES_TRIED && text_take_line(&head, &line); tried++)
        if (is_header(text_trim(line)))
            return true;
    return false;
}

/* What Deep Copy puts on the clipboard, or `xctrace export` writes. */
static bool is_instruments_header(struct text line)
{
    return text_ends(line, "\tSymbol Name") || text_ends(line, "\tSymbol Names") ||
           text_starts(line, "<trace-query-result") || text_starts(line, "<trace-toc");
}

static bool detect_instruments(struct text head)
{
    return has_header(head, is_instruments_header);
}

const struct format instruments_format = {
    .name = "instruments",
    .description = "Instruments profile",
    .detect = detect_instruments,
    .refusal = "this is from Apple's Instruments, which proftui does not read; open it in "
               "speedscope and export that, or record with 'sample PID -file FILE'"};

static bool is_vtune_header(struct text line)
{
    text_take(&line, "\"");
    return text_starts(line, "Function") && text_find(line, "CPU Time") &&
           (text_starts(line, "Function Stack") || text_find(line, "Module"));
}

static bool detect_vtune(struct text head)
{
    return has_header(head, is_vtune_header);
}

const struct format vtune_format = {
    .name = "vtune",
    .description = "VTune report",
    .detect = detect_vtune,
    .refusal = "this is from Intel's VTune, which proftui does not read; convert a "
               "top-down CSV report with 'inferno-collapse-vtune FILE | proftui'"};

/* A dump of events, or a table from Windows Performance Analyzer. */
static bool is_xperf_header(struct text line)
{
    return text_is(line, "BeginHeader") ||
           (text_starts(line, "SampledProfile,") && text_find(line, "TimeStamp,")) ||
           (text_find(line, "Weight (in view)") && text_find(line, ","));
}

static bool detect_xperf(struct text head)
{
    return has_header(head, is_xperf_header);
}

const struct format xperf_format = {
    .name = "xperf",
    .description = "xperf dump",
    .detect = detect_xperf,
    .refusal = "this is from xperf or Windows Performance Analyzer, which proftui does not read; "
               "fold its stacks with UIforETW's xperf_to_collapsedstacks.py"};

/* By default it is a hash in Ruby's Marshal format, whose first keys are these symbols. */
static bool detect_stackprof(struct text head)
{
    enum { KEYS_BYTES = 100 };
    if (text_starts(head, "\4\10{")) {
        head.length = MIN(head.length, KEYS_BYTES);
        return text_find(head, ":\tmode") && text_find(head, ":\rinterval");
    }

    const struct text json = json_find_document(head);
    return json_has_key(json, "missed_samples") && json_has_top_key(json, "mode");
}

const struct format stackprof_format = {
    .name = "stackprof",
    .description = "stackprof profile",
    .detect = detect_stackprof,
    .refusal = "this is a profile from Ruby's stackprof, which proftui does not read; record with "
               "raw: true, and convert it with 'stackprof --stackcollapse FILE | proftui'"};

static const char *refusal_by_ending(const char *name)
{
    static const struct {
        const char *ending;
        const struct format *format;
    } endings[] = {
        {".trace.zip", &instruments_format},
        {"form.template", &instruments_format}, /* in every .trace folder */
        {".vtune", &vtune_format},              /* in a result's folder */
        {".amplxe", &vtune_format},
        {".etl", &xperf_format},
    };

    for (size_t i = 0; i < LENGTH(endings); i++)
        if (text_ends(text_of(name), endings[i].ending))
            return endings[i].format->refusal;
    return NULL;
}

const char *refusal_by_name(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return refusal_by_ending(path);

    const char *refusal = NULL;
    for (const struct dirent *entry; !refusal && (entry = readdir(folder));)
        refusal = refusal_by_ending(entry->d_name);
    closedir(folder);
    return refusal;
}

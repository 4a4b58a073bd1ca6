/* LLVM sample profiles in text form. */
#include "formats/llvm/recorder.h"
#include "formats/llvm/text_line.h"

#include <inttypes.h>

enum {
    DETECTION_LINES = 200,
    /* After this many records whose lines add up to their totals, the next is expected to. */
    CONVINCING_RECORDS = 10
};

struct text_reader {
    struct load *load;
    struct recorder recorder;
    struct sample_line line;
    id_vec last_target; /* by function: where it was last a call target, plus 1 */
    bool in_data;       /* past whatever prose precedes the first indented line */
    size_t max_depth;   /* deeper lines may belong to one that was damaged */
    uint64_t skipped, first_skipped;
    uint64_t stated, counted; /* the open record's total, and the sum of its lines */
    bool all_added_up;        /* those two were equal in every earlier record */
};

/* "Last login: Mon 09:30:15" has the form of a header. */
static bool ends_in_time_of_day(struct text text)
{
    static const char pattern[] = "0:00:00";
    text = text_trim_right(text);
    if (text.length < strlen(pattern))
        return false;
    size_t start = text.length - strlen(pattern);
    for (size_t i = 0; pattern[i]; i++)
        if (pattern[i] == ':' ? text.at[start + i] != ':' : !is_digit(text.at[start + i]))
            return false;
    start -= start && is_digit(text.at[start - 1]);
    return start == 0 || is_blank(text.at[start - 1]) ||
           (start > 1 && text.at[start - 1] == 'T' && is_digit(text.at[start - 2]));
}

/* A header and then a line of its body, or nothing but headers. */
static bool detect(struct text head)
{
    struct sample_line line = {0};
    bool after_header = false, only_headers = true, found = false;
    struct text text;
    for (size_t seen = 0; !found && seen < DETECTION_LINES && text_take_line(&head, &text);) {
        const enum line_kind kind = sample_line_parse(&line, text);
        if (kind == LINE_IGNORED)
            continue;
        found = after_header && kind != LINE_HEADER && kind != LINE_DAMAGED;
        after_header = kind == LINE_HEADER && !ends_in_time_of_day(text);
        only_headers &= after_header;
        seen++;
    }
    vec_free(&line.targets);
    return found || (after_header && only_headers);
}

static context_id read_context(struct text_reader *reader, struct text name)
{
    struct records *records = reader->recorder.records;
    struct context context = {.caller = NO_ID};
    if (text_starts(name, "[") && text_ends(name, "]")) {
        records->has_contexts = true;
        name = text_between(name.at + 1, text_end(name) - 1);
        struct text caller;
        for (code_site site; context_take_caller(&name, &caller, &site);) {
            context.function = functions_add_named(reader->load->functions, caller);
            context = (struct context){.site = site, .caller = records_context(records, context)};
        }
    }
    context.function = functions_add_named(reader->load->functions, name);
    return records_context(records, context);
}

static void read_header(struct text_reader *reader)
{
    const struct sample_line *line = &reader->line;
    recorder_close_record(&reader->recorder);
    recorder_open_record(&reader->recorder, read_context(reader, line->name), line->head,
                         line->count);
    reader->all_added_up &= reader->counted == reader->stated;
    reader->stated = line->count;
    reader->counted = 0;
}

/* A target that one line names twice keeps its last count. */
static void read_target(struct text_reader *reader, const struct named_target *target,
                        size_t first_of_line)
{
    struct bodies *bodies = &reader->recorder.records->bodies;
    const function_id function = functions_add_named(reader->load->functions, target->name);
    if (reader->line.targets.count > 1) {
        vec_extend(&reader->last_target, (size_t)function + 1);
        uint32_t *last = &reader->last_target.at[function];
        if (*last > first_of_line && *last <= bodies->targets.count &&
            bodies->targets.at[*last - 1].function == function) {
            bodies->targets.at[*last - 1].count = target->count;
            return;
        }
        *last = (uint32_t)bodies->targets.count + 1;
    }
    recorder_add_target(&reader->recorder, function, target->count);
}

static void read_indented(struct text_reader *reader, enum line_kind kind)
{
    const struct sample_line *line = &reader->line;
    struct recorder *recorder = &reader->recorder;
    const size_t first_target = recorder->records->bodies.targets.count;
    recorder_return_to(recorder, line->depth);
    if (kind == LINE_SAMPLES) {
        recorder_add_line(recorder, line->site, line->count);
        reader->counted += line->count;
        for (size_t i = 0; i < line->targets.count; i++)
            read_target(reader, &line->targets.at[i], first_target);
    } else if (kind == LINE_INLINED) {
        recorder_open_call(recorder, line->site,
                           functions_add_named(reader->load->functions, line->name), line->count);
    } else if (recorder->path.count > 1) {
        recorder->records->bodies.all.at[vec_last(&recorder->path)->first_piece].duplicated =
            (line->count & ATTRIBUTE_DUPLICATED) != 0;
    }
}

static void skip_line(struct text_reader *reader)
{
    reader->max_depth = MIN(reader->max_depth, reader->line.depth);
    if (reader->skipped++ == 0)
        reader->first_skipped = reader->load->input->line;
}

static bool is_prose(const struct text_reader *reader, enum line_kind kind, struct text text)
{
    return kind == LINE_HEADER ? ends_in_time_of_day(text)
                               : kind == LINE_DAMAGED && !reader->recorder.path.count;
}

static void read_line(struct text_reader *reader, struct text text)
{
    const enum line_kind kind = sample_line_parse(&reader->line, text);
    if (kind == LINE_IGNORED || (!reader->in_data && is_prose(reader, kind, text)))
        return;
    reader->in_data |= kind != LINE_HEADER;
    if (reader->line.depth <= reader->max_depth)
        reader->max_depth = SIZE_MAX;
    if (kind == LINE_HEADER)
        read_header(reader);
    else if (kind == LINE_DAMAGED || reader->max_depth != SIZE_MAX || !reader->recorder.path.count)
        skip_line(reader);
    else
        read_indented(reader, kind);
}

/* The format has no end mark, and a total need not be the sum of its lines. */
static bool seems_cut_off(const struct text_reader *reader)
{
    return reader->counted < reader->stated &&
           (reader->load->input->line_unfinished ||
            (reader->all_added_up && reader->recorder.records->all.count >= CONVINCING_RECORDS));
}

static void warn_of_losses(const struct text_reader *reader)
{
    if (reader->skipped)
        load_warn_at(reader->load, AT_LINE(reader->first_skipped),
                     "skipped %" PRIu64 " %s that cannot be read or placed, starting here",
                     reader->skipped, reader->skipped == 1 ? "line" : "lines");
    else if (seems_cut_off(reader))
        load_warn(reader->load,
                  "the file may be cut off here: the last record's lines hold %" PRIu64
                  " of its %" PRIu64 " samples",
                  reader->counted, reader->stated);
}

static bool read_text(struct load *load)
{
    struct text_reader reader = {.load = load,
                                 .recorder = recorder_start(load),
                                 .max_depth = SIZE_MAX,
                                 .all_added_up = true};
    for (struct text text; input_line(load->input, &text);)
        read_line(&reader, text);
    warn_of_losses(&reader);
    const bool read = reader.recorder.path.count
                          ? recorder_finish(&reader.recorder)
                          : load_fail_at(load, WHOLE_FILE, "there is no line NAME:TOTAL:HEAD");
    recorder_free(&reader.recorder);
    vec_free(&reader.line.targets);
    vec_free(&reader.last_target);
    return read;
}

const struct format llvm_text_format = {.name = "llvm-text",
                                        .description = "LLVM sample profile",
                                        .kind = "llvm",
                                        .detect = detect,
                                        .read = read_text};

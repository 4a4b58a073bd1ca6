/* LLVM sample profiles in text form. */
#include "formats/llvm/recorder.h"
#include "formats/llvm/text_line.h"
#include "formats/scan/tally.h"

enum { DETECTION_LINES = 200, DAMAGED_PER_SOUND = 4, SHORT_LINE_BYTES = 24 };

/* The format has no end mark, and a total need not be the sum of its lines. So a cut shows only as
 * a last record that breaks a rule which the rest of the file keeps. */
enum { CONVINCING_RECORDS = 3, CONVINCING_BODIES = 10 };

struct totals_check {
    uint64_t stated, counted; /* the open record's total, and the sum of its lines */
    size_t agreeing, others;  /* the earlier records in which those two are equal, or are not */
    bool awaits_line;         /* the last line opened a body that has samples */
    size_t filled, hollow;    /* the earlier such bodies that went on with a line, or did not */
};

struct text_reader {
    struct load *load;
    struct recorder recorder;
    const struct sample_lines *lines; /* of the chunk that is being read */
    size_t first_name;                /* of the line in hand */
    uint64_t line_number;
    id_vec last_mention; /* by function: an index into the targets */
    bool in_data;        /* past whatever prose precedes the first indented line */
    size_t max_depth;    /* deeper lines may belong to one that was damaged */
    struct tally skipped;
    struct totals_check totals;
};

/* "main.c:10:5" has the form of a header too, so a header must be followed by a line of its body,
 * and most lines after it must be sound. Headers alone agree with their totals only if those are 0.
 */
static bool detect(struct text head)
{
    struct sample_lines lines = {0};
    size_t seen = 0, empty_records = 0, sound = 0, damaged = 0;
    bool after_header = false, has_body = false;
    for (struct text text; seen < DETECTION_LINES && text_take_line(&head, &text);) {
        const struct sample_line line = *sample_lines_add(&lines, text);
        if (line.kind == LINE_IGNORED)
            continue;

        seen++;
        has_body |= after_header && line.kind != LINE_HEADER && line.kind != LINE_DAMAGED;
        after_header = line.kind == LINE_HEADER && !line.ends_in_time_of_day;
        empty_records += after_header && line.count == 0 && *vec_last(&lines.name_counts) == 0;
        if (has_body && line.kind == LINE_DAMAGED)
            damaged++;
        else if (has_body)
            sound++;
    }
    sample_lines_free(&lines);

    if (has_body)
        return damaged <= sound * DAMAGED_PER_SOUND;
    return seen > 0 && empty_records == seen;
}

/* Of one of the names of the line in hand. */
static inline uint64_t count_at(const struct text_reader *reader, size_t name)
{
    return reader->lines->name_counts.at[reader->first_name + name];
}

static inline function_id function_named_at(const struct text_reader *reader, size_t name)
{
    return chunk_names_function(reader->load->functions, &reader->lines->names,
                                reader->first_name + name);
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

static void read_header(struct text_reader *reader, const struct sample_line *line)
{
    recorder_close_record(&reader->recorder);
    const struct text name = hashed_text(reader->lines->names.texts.at[reader->first_name]);
    recorder_open_record(&reader->recorder, read_context(reader, name), count_at(reader, 0),
                         line->count);

    struct totals_check *totals = &reader->totals;
    if (totals->counted != totals->stated)
        totals->others++;
    else if (totals->stated)
        totals->agreeing++;
    totals->stated = line->count;
    totals->counted = 0;
}

/* A target that one line names twice keeps its last count. */
static void drop_repeated_targets(struct text_reader *reader, size_t count)
{
    struct bodies *bodies = &reader->recorder.records->bodies;
    struct call_target *targets = bodies->targets.at + bodies->targets.count - count;
    vec_extend(&reader->last_mention, functions_count(reader->load->functions));
    for (size_t i = 0; i < count; i++)
        reader->last_mention.at[targets[i].function] = (uint32_t)i;

    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (reader->last_mention.at[targets[i].function] == i)
            targets[kept++] = targets[i];
    bodies->targets.count -= count - kept;
}

static void read_samples(struct text_reader *reader, const struct sample_line *line)
{
    recorder_add_line(&reader->recorder, line->site, line->count);
    reader->totals.counted += line->count;

    for (size_t i = 0; i < line->name_count; i++)
        recorder_add_target(&reader->recorder, function_named_at(reader, i), count_at(reader, i));
    if (line->name_count > 1)
        drop_repeated_targets(reader, line->name_count);
}

static void read_indented(struct text_reader *reader, const struct sample_line *line)
{
    struct recorder *recorder = &reader->recorder;
    recorder_return_to(recorder, line->depth);
    if (line->kind == LINE_SAMPLES) {
        read_samples(reader, line);
    } else if (line->kind == LINE_INLINED) {
        recorder_open_call(recorder, line->site, function_named_at(reader, 0), count_at(reader, 0));
    } else if (recorder->path.count > 1) {
        recorder->records->bodies.all.at[vec_last(&recorder->path)->first_piece].duplicated =
            (line->count & ATTRIBUTE_DUPLICATED) != 0;
    }
}

static void skip_line(struct text_reader *reader, const struct sample_line *line)
{
    reader->max_depth = MIN(reader->max_depth, line->depth);
    tally_add(&reader->skipped, AT_LINE(reader->line_number));
}

static bool is_prose(const struct text_reader *reader, const struct sample_line *line)
{
    if (line->kind == LINE_HEADER)
        return line->ends_in_time_of_day;
    return line->kind == LINE_DAMAGED && !reader->recorder.path.count;
}

/* Called before the line is read, while the body of the line before is the innermost. */
static void note_hollow_bodies(struct text_reader *reader, const struct sample_line *line)
{
    struct totals_check *totals = &reader->totals;
    if (totals->awaits_line && line->depth >= reader->recorder.path.count)
        totals->filled++;
    else if (totals->awaits_line)
        totals->hollow++;

    if (line->kind == LINE_INLINED)
        totals->awaits_line = count_at(reader, 0) > 0;
    else
        totals->awaits_line = line->kind == LINE_HEADER && line->count > 0;
}

static void read_line(struct text_reader *reader, const struct sample_line *line)
{
    reader->line_number++;
    if (line->kind == LINE_IGNORED || (!reader->in_data && is_prose(reader, line)))
        return;
    reader->in_data |= line->kind != LINE_HEADER;
    note_hollow_bodies(reader, line);

    if (line->depth <= reader->max_depth)
        reader->max_depth = SIZE_MAX;
    const bool has_no_place = reader->max_depth != SIZE_MAX || !reader->recorder.path.count;
    if (line->kind == LINE_HEADER)
        read_header(reader, line);
    else if (line->kind == LINE_DAMAGED || has_no_place)
        skip_line(reader, line);
    else
        read_indented(reader, line);
}

static void read_lines(struct text_reader *reader, const struct sample_lines *lines)
{
    reader->lines = lines;
    reader->first_name = 0;
    for (size_t i = 0; i < lines->all.count; i++) {
        read_line(reader, &lines->all.at[i]);
        reader->first_name += lines->all.at[i].name_count;
    }
}

static bool seems_cut_off(const struct text_reader *reader)
{
    const struct totals_check *totals = &reader->totals;
    if (totals->counted >= totals->stated)
        return false;

    /* LLVM ends every line, so an unfinished one is half the evidence already. */
    const size_t convincing = reader->load->input->line_unfinished ? 1 : CONVINCING_RECORDS;
    if (totals->agreeing >= convincing && totals->others == 0)
        return true;
    return totals->awaits_line && totals->filled >= CONVINCING_BODIES && totals->hollow == 0;
}

static void warn_of_losses(const struct text_reader *reader)
{
    tally_warn(&reader->skipped, reader->load, "skipped", "line", "that cannot be read or placed");
    if (reader->skipped.count == 0 && seems_cut_off(reader))
        load_warn(reader->load,
                  "the file may be cut off here: the last record's lines hold %" PRIu64
                  " of its %" PRIu64 " samples",
                  reader->totals.counted, reader->totals.stated);
}

static bool read_text(struct load *load)
{
    struct text_reader reader = {
        .load = load, .recorder = recorder_start(load), .max_depth = SIZE_MAX};
    recorder_expect(&reader.recorder, load->input->status->size / SHORT_LINE_BYTES);

    struct chunks *chunks = chunks_open(load->input, &sample_line_scanner, NULL);
    for (const struct chunk *chunk; (chunk = chunks_next(chunks));)
        read_lines(&reader, chunk->result);
    chunks_close(chunks);

    warn_of_losses(&reader);
    const bool read = reader.recorder.path.count
                          ? recorder_finish(&reader.recorder)
                          : load_fail_at(load, WHOLE_FILE, "there is no line NAME:TOTAL:HEAD");
    recorder_free(&reader.recorder);
    vec_free(&reader.last_mention);
    return read;
}

const struct format llvm_text_format = {.name = "llvm-text",
                                        .description = "LLVM sample profile",
                                        .kind = "llvm",
                                        .detect = detect,
                                        .read = read_text};

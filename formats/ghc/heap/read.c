/* GHC heap profiles (.hp): a header, then censuses of "label<TAB>bytes" lines. */
#include "formats/ghc/heap/labels.h"
#include "formats/scan/decimal.h"
#include "formats/scan/scan.h"
#include "formats/scan/tally.h"

static const char labels_are_cut[] =
    "GHC cuts a long label, so the totals of outer callers are too low. +RTS -L500 keeps more of "
    "each stack, and an eventlog (-l) keeps 255 frames.";

struct reader {
    struct load *load;
    struct censuses censuses;
    struct tally bad_lines, unfinished;
    uint64_t census_line;
    uint64_t ended;                       /* how many censuses have */
    bool first_is_empty, latest_is_empty; /* GHC begins and ends with such a census */
};

/* What follows `start` on the first line that begins with it, or an empty text. */
static struct text find_line(struct text head, const char *start)
{
    const char *const first = head.at;
    for (const char *found; (found = text_find(head, start));) {
        const struct text above = text_trim_right(text_between(first, found));
        head = text_between(found + strlen(start), text_end(head));
        if (above.length == 0 || text_ends(above, "\n"))
            return text_take_until(&head, '\n');
    }
    return TEXT("");
}

static const char value_unit_line[] = "VALUE_UNIT \"bytes\"";

/* Without its header, or with a log's prefix on each line, a file would pass for folded stacks, and
 * its censuses would be added up. */
static bool detect(struct text head)
{
    return text_starts(find_line(head, "SAMPLE_UNIT "), "\"") ||
           (text_find(head, "SAMPLE_UNIT \"seconds\"") && text_find(head, value_unit_line)) ||
           (text_find(find_line(head, "BEGIN_SAMPLE "), ".") &&
            text_find(find_line(head, "END_SAMPLE "), "."));
}

/* Takes a header's string from after its opening quote. A quote inside it is doubled, and a line
 * break is written as it is. */
static void read_quoted(struct input *input, struct text line, struct buffer *string)
{
    string->count = 0;
    do {
        while (line.length) {
            const char byte = *line.at;
            line = text_after(line, 1);
            if (byte == '"' && !text_take(&line, "\""))
                return;
            buffer_add_byte(string, byte);
        }
        buffer_add_byte(string, '\n');
        input_need(input, strlen("DATE \""));
    } while (!text_starts(input_unread(input), "DATE \"") && input_line(input, &line));
}

static void state_command(struct document *document, struct text command)
{
    document_state(document, "program", text_take_word(&(struct text){command.at, command.length}));
    document_state(document, "command", command);
}

/* Given a line that does not start as any line of the header does. */
static bool check_for_prefix(struct load *load, struct text line)
{
    const char *found = text_find(line, value_unit_line);
    if (!found)
        return true;

    return load_fail(load,
                     "this heap profile has a prefix at the start of each line (\"%.*s\"), as a "
                     "log adds; remove it, with cut or sed",
                     TEXT_ARG(text_between(line.at, found)));
}

/* Reads up to VALUE_UNIT, the header's last line. Whatever is above JOB is passed over. */
static bool read_header(struct load *load)
{
    struct buffer string = {0};
    struct text line;
    bool in_seconds = true, ended = false, sound = true;
    while (sound && !ended && input_line(load->input, &line)) {
        line = text_trim_left(line);
        if (text_take(&line, "JOB \"")) {
            read_quoted(load->input, line, &string);
            state_command(load->document, buffer_text(&string));
        } else if (text_take(&line, "DATE \"")) {
            document_state(load->document, "date", text_take_until(&line, '"'));
        } else if (text_take(&line, "SAMPLE_UNIT ")) {
            in_seconds = text_is(text_trim(line), "\"seconds\"");
        } else if (text_take(&line, "VALUE_UNIT ")) {
            ended = true;
        } else {
            sound = check_for_prefix(load, line);
        }
    }
    vec_free(&string);

    if (!sound)
        return false;
    if (!ended)
        return load_fail(load, "the header is missing, or cut off before VALUE_UNIT");
    return (in_seconds && text_is(text_trim(line), "\"bytes\"")) ||
           load_fail(load, "the units in the header are not GHC's seconds and bytes");
}

/* Under some locales GHC 8 wrote a decimal comma. */
static bool read_time(struct text seconds, int64_t *nanoseconds)
{
    char *copy = text_copy(text_trim(seconds));
    char *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    struct text rest = text_of(copy);
    struct decimal value;
    const bool valid = decimal_take(&rest, &value) && rest.length == 0 && value.digits >= 0 &&
                       decimal_scale(value, 9, nanoseconds);
    free(copy);
    return valid;
}

static void drop_unfinished(struct reader *reader)
{
    if (reader->censuses.open)
        tally_add(&reader->unfinished, AT_LINE(reader->census_line));
    censuses_drop(&reader->censuses);
}

static bool begin_census(struct reader *reader, struct text time)
{
    int64_t nanoseconds;
    drop_unfinished(reader);
    reader->census_line = reader->load->input->line;
    if (!read_time(time, &nanoseconds))
        return false;
    censuses_begin(&reader->censuses, nanoseconds);
    return true;
}

static void end_census(struct reader *reader)
{
    const size_t samples_before = reader->censuses.sample_count;
    censuses_end(&reader->censuses);
    reader->latest_is_empty = reader->censuses.sample_count == samples_before;
    if (reader->ended++ == 0)
        reader->first_is_empty = reader->latest_is_empty;
}

/* The bytes are the last word, since a label may hold blanks and tabs. */
static bool read_band(struct censuses *censuses, struct text line)
{
    const struct text digits = take_last_digits(&line), label = text_trim_right(line);
    int64_t bytes;
    if (label.length == line.length || !text_to_integer(digits, &bytes))
        return false;
    censuses_add(censuses, text_trim_left(label), bytes);
    return true;
}

static bool read_line(struct reader *reader, struct text line)
{
    const bool in_census = reader->censuses.open;
    struct text words = text_trim_left(line);
    if (text_take(&words, "BEGIN_SAMPLE "))
        return begin_census(reader, words);
    if (text_starts(words, "END_SAMPLE ")) {
        end_census(reader);
        return in_census;
    }
    if (!in_census)
        return text_starts(words, "MARK ");
    /* A band on an unfinished line is dropped with its census, and that is warned of. */
    return read_band(&reader->censuses, line) || reader->load->input->line_unfinished;
}

/* Reads lines for as long as each has the expected band and is spelled as GHC writes it. The label
 * then tells where the number starts, and nothing has to be searched for. A file of 120 MB loads in
 * 187 ms, against 232 ms line by line. */
static void read_expected_bands(struct censuses *censuses, struct input *input)
{
    for (band_id band; (band = censuses_expected_band(censuses)) != NO_ID;) {
        const struct text label = censuses->keys.texts.at[band];
        struct text rest = input_unread(input);
        if (!text_has_prefix(rest, label))
            return;

        rest = text_after(rest, label.length);
        uint64_t bytes;
        if (!text_take(&rest, "\t") || !text_take_unsigned(&rest, &bytes) || bytes > INT64_MAX)
            return;
        text_take(&rest, "\r");
        if (!text_take(&rest, "\n"))
            return;

        censuses_add_to_band(censuses, band, (int64_t)bytes);
        input->at = rest.at;
        input->line++;
    }
}

static void read_censuses(struct reader *reader)
{
    struct input *input = reader->load->input;
    for (struct text line; input_line(input, &line);) {
        line = text_trim_right(line);
        if (line.length && !read_line(reader, line))
            tally_add(&reader->bad_lines, AT_LINE(input->line));
        if (reader->censuses.open)
            read_expected_bands(&reader->censuses, input);
    }

    const bool is_growing = input->status->is_growing;
    if (is_growing)
        censuses_drop(&reader->censuses);
    drop_unfinished(reader);

    tally_warn(&reader->bad_lines, reader->load, "left out", "line", "that cannot be read");
    tally_warn(&reader->unfinished, reader->load, "left out", "heap sample",
               "cut off before END_SAMPLE");
    if (reader->first_is_empty && !reader->latest_is_empty && reader->unfinished.count == 0 &&
        !is_growing)
        load_warn(reader->load,
                  "the profile is cut off here, without its empty last sample; a program that is "
                  "killed or still running has not written its later ones");
}

static void add_bands(struct censuses *censuses, struct functions *functions,
                      enum breakdown breakdown)
{
    id_vec frames = {0};
    for (band_id band = 0; band < censuses->band_count; band++) {
        const struct text label = censuses->keys.texts.at[band];
        if (breakdown == BY_STACK) {
            if (!stack_of_label(label, functions, &frames))
                censuses->heap->estimate = labels_are_cut;
            heap_add_band(censuses->heap, label, frames.at, frames.count);
        } else {
            censuses_name_band(censuses, functions, label, breakdown);
        }
    }
    vec_free(&frames);
}

static void explain_absence(const struct reader *reader)
{
    /* The runtime writes one empty sample at the start and another at exit. */
    const size_t taken = reader->ended > 2 ? reader->ended - 2 : 0;
    struct buffer selectors = {0};
    selectors_of_run(&selectors, reader->load->document);

    char *reason = censuses_explain_absence(taken, buffer_text(&selectors));
    load_note_at(reader->load, WHOLE_FILE, "%s", reason);
    free(reason);
    vec_free(&selectors);
}

static bool read_heap(struct load *load)
{
    if (!read_header(load))
        return false;

    struct reader reader = {.load = load, .censuses.heap = &load->document->heap};
    struct censuses *censuses = &reader.censuses;
    read_censuses(&reader);

    const enum breakdown breakdown =
        breakdown_of_run(load->document, censuses->keys.texts.at, censuses->band_count);
    add_bands(censuses, load->functions, breakdown);
    const bool finished = censuses_finish(censuses, breakdown, load);
    censuses_free(censuses);

    if (load->document->heap.censuses.count == 0 && !load->input->status->is_growing)
        explain_absence(&reader);
    return finished;
}

const struct format ghc_heap_format = {
    .name = "ghc-heap", .description = "GHC heap profile", .detect = detect, .read = read_heap};

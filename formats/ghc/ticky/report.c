/* The ticky report of +RTS -r. Its one table has a row for each counter:
 *
 *     Entries      Alloc    Alloc'd  Non-void Arguments      STG Name
 *     ---------------------------------------------------------------
 *       80001    3840000          0   1 M                    Work.$wsize{v r2lN} (fun) */
#include "formats/ghc/ticky/counters.h"
#include "formats/scan/scan.h"
#include "formats/scan/tally.h"
#include "model/builder.h"

enum { ENTRIES, ALLOC, ALLOCATED_OF_IT, NUMBER_COUNT };

struct row {
    int64_t numbers[NUMBER_COUNT];
};

struct reader {
    struct load *load;
    size_t widths[NUMBER_COUNT];
    bool has_summary; /* the runtime's totals are above the table, so it is not a pasted part */
    struct ticky_counters counters;
    VEC(struct row) rows; /* by counter */
};

static bool is_heading(struct text line)
{
    line = text_trim(line);
    return text_starts(line, "Entries ") && text_ends(line, " STG Name") &&
           text_find(line, " Alloc");
}

static bool detect(struct text head)
{
    for (struct text line; text_take_line(&head, &line);)
        if (is_heading(line))
            return true;
    return false;
}

/* The report's first line is the command, with each of the program's arguments in quotes. */
static void state_command(struct document *document, struct text line)
{
    struct text program = text_after(line, 1);
    document_state(document, "program", path_base_name(text_take_until(&program, '\'')));
    document_state(document, "command", text_trim(line));
}

/* Each number ends under the end of its heading. The widths differ between versions of GHC. */
static void measure_columns(struct reader *reader, struct text heading)
{
    for (size_t i = 0; i < NUMBER_COUNT; i++) {
        const size_t left = heading.length;
        text_take_word(&heading);
        reader->widths[i] = left - heading.length;
    }
}

static bool find_table(struct reader *reader)
{
    for (struct text line; input_line(reader->load->input, &line);) {
        if (is_heading(line)) {
            measure_columns(reader, line);
            return true;
        }

        if (text_starts(line, "'") && text_find(line, "+RTS"))
            state_command(reader->load->document, line);
        reader->has_summary |= text_starts(line, "ENTERS:");
    }
    return load_fail_at(reader->load, WHOLE_FILE, "the ticky report has no table of counters");
}

/* Nothing separates the numbers, so one that fills its column touches the one before. Digits that
 * reach to the end of the next column are therefore two numbers. */
static bool take_number(const struct reader *reader, size_t column, struct text *line,
                        int64_t *value)
{
    size_t end = line->length - text_trim_left(*line).length;
    while (end < line->length && is_digit(line->at[end]))
        end++;

    const size_t width = reader->widths[column];
    if (column + 1 < NUMBER_COUNT && end >= width + reader->widths[column + 1])
        end = width;

    const struct text digits = text_trim_left((struct text){line->at, end});
    *line = text_after(*line, end);
    return text_to_integer(digits, value);
}

static bool read_row(struct reader *reader, struct text line)
{
    struct row row;
    for (size_t column = 0; column < NUMBER_COUNT; column++)
        if (!take_number(reader, column, &line, &row.numbers[column]))
            return false;

    /* The kinds of the arguments are one word, or nothing if there are none. */
    int64_t arity;
    if (!text_to_integer(text_take_word(&line), &arity))
        return false;
    if (arity > 0)
        text_take_word(&line);
    if (text_trim(line).length == 0)
        return false;

    ticky_counters_add(&reader->counters, line);
    vec_push(&reader->rows, row);
    return true;
}

static void read_table(struct reader *reader)
{
    struct input *input = reader->load->input;
    struct tally bad_lines = {0};
    bool has_end = false;

    for (struct text line; !has_end && input_line(input, &line);) {
        const struct text words = text_trim(line);
        has_end = text_starts(words, "***");
        if (has_end || words.length == 0 || text_starts(words, "---"))
            continue;

        const bool is_cut = reader->has_summary && input->line_unfinished;
        if (!is_cut && !read_row(reader, line))
            tally_add(&bad_lines, AT_LINE(input->line));
    }

    tally_warn(&bad_lines, reader->load, "left out", "line", "that cannot be read");
    if (reader->has_summary && !has_end)
        load_warn(reader->load, "the report is cut off here, inside its table");
}

static bool build_profile(struct reader *reader)
{
    struct load *load = reader->load;
    if (reader->rows.count == 0)
        return load_fail_at(load, WHOLE_FILE,
                            "the ticky report has no counters; compile the modules of interest "
                            "with -ticky");

    struct builder builder;
    builder_start(&builder, load->functions, NULL);
    const metric_id alloc = builder_add_metric(&builder, &ticky_alloc_metric);
    const metric_id entries = builder_add_metric(&builder, &ticky_entries_metric);

    function_id *functions = ticky_counters_functions(&reader->counters, load->functions);
    for (size_t i = 0; i < reader->rows.count; i++) {
        const node_id node = builder_append(&builder, TREE_ROOT, functions[i]);
        builder_add(&builder, node, alloc, reader->rows.at[i].numbers[ALLOC]);
        builder_add(&builder, node, entries, reader->rows.at[i].numbers[ENTRIES]);
    }
    free(functions);

    load->document->profile = builder_finish(&builder, load->error);
    return load->document->profile != NULL;
}

static bool read_ticky(struct load *load)
{
    struct reader reader = {.load = load};
    if (!find_table(&reader))
        return false;

    read_table(&reader);
    const bool built = build_profile(&reader);
    ticky_counters_free(&reader.counters);
    vec_free(&reader.rows);
    return built;
}

const struct format ghc_ticky_format = {
    .name = "ghc-ticky", .description = "GHC ticky report", .detect = detect, .read = read_ticky};

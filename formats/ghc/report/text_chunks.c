#include "formats/ghc/report/text_chunks.h"

#include "formats/ghc/report/text_names.h"
#include "formats/ghc/report/text_usual.h"

struct scratch {
    struct ghc_restored restored[NAMES_AT_ONCE];
    struct name_numbers names;
    id_vec functions;
};

/* Gives the row's names, or nothing if the line is no row or a count needs more than 32 bits. */
static struct text scan_any_numbers(const struct ghc_columns *columns, struct text line,
                                    struct scanned_line *scanned)
{
    struct ghc_row row = {0};
    const struct text names = ghc_read_numbers(columns, line, &row);

    for (metric_id metric = 0; metric < GHC_METRICS; metric++) {
        if (row.cost[metric] > UINT32_MAX)
            return TEXT("");
        scanned->cost[metric] = (uint32_t)row.cost[metric];
    }
    memcpy(scanned->self, row.printed.self, sizeof scanned->self);
    memcpy(scanned->inherited, row.printed.inherited, sizeof scanned->inherited);
    return names;
}

static inline struct row_names scan_line(const struct ghc_columns *columns, struct text line,
                                         struct scanned_line *scanned)
{
    struct text names = {line.at, columns->id};
    if (!ghc_read_usual_numbers(columns, line, scanned->cost))
        names = scan_any_numbers(columns, line, scanned);

    scanned->depth = (uint32_t)ghc_indentation(names);
    return row_names_of(columns, names, scanned->depth);
}

/* Returns the number of lines. */
static size_t scan_batch(const struct ghc_layout *layout, struct scratch *scratch,
                         struct input *input, struct scanned_line *lines)
{
    struct row_names names[NAMES_AT_ONCE];
    size_t count = 0;
    for (struct text line; count < NAMES_AT_ONCE && input_line(input, &line); count++) {
        lines[count] = (struct scanned_line){.offset = (uint32_t)(line.at - input->buffer)};
        line = ghc_restore_line(layout, &scratch->restored[count], line);
        names[count] = scan_line(&layout->columns, line, &lines[count]);
    }

    uint32_t numbers[NAMES_AT_ONCE];
    name_numbers_add(&scratch->names, &layout->columns, names, count, numbers);
    for (size_t i = 0; i < count; i++)
        lines[i].name = numbers[i];
    return count;
}

static void scan(const void *layout, struct chunk *chunk)
{
    struct scanned_lines *lines = chunk->result;
    struct scratch *scratch = chunk->scratch;
    struct input *input = &chunk->input;

    for (lines->all.count = 0; input->at < input->end;) {
        vec_reserve(&lines->all, lines->all.count + NAMES_AT_ONCE);
        lines->all.count += scan_batch(layout, scratch, input, lines->all.at + lines->all.count);
    }

    /* Its last number may have lost digits. */
    if (input->line_unfinished && lines->all.count)
        vec_last(&lines->all)->name = NO_ID;

    lines->name_count = scratch->names.count;
    lines->functions = &scratch->functions;
}

static void free_result(void *result)
{
    struct scanned_lines *lines = result;
    vec_free(&lines->all);
}

static void free_scratch(void *block)
{
    struct scratch *scratch = block;
    for (size_t i = 0; i < NAMES_AT_ONCE; i++)
        ghc_restored_free(&scratch->restored[i]);
    name_numbers_free(&scratch->names);
    vec_free(&scratch->functions);
}

struct chunks *ghc_chunks_open(struct input *input, const struct ghc_layout *layout)
{
    static const struct chunk_scanner scanner = {.find_start = chunk_start_at_line,
                                                 .scan = scan,
                                                 .result_size = sizeof(struct scanned_lines),
                                                 .scratch_size = sizeof(struct scratch),
                                                 .free_result = free_result,
                                                 .free_scratch = free_scratch};
    return chunks_open(input, &scanner, layout);
}

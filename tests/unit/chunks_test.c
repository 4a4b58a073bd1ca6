/* However an input is cut into chunks, its reader sees each line once, with the right number. */
#include "base/buffer.h"
#include "base/progress.h"
#include "formats/input/chunks.h"
#include "tests/unit/suites.h"

#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

struct seen_line {
    struct text text;
    uint64_t number, next_offset;
};

typedef VEC(struct seen_line) seen_lines;

static void scan_lines(const void *context, struct chunk *chunk)
{
    (void)context;
    seen_lines *lines = chunk->result;
    lines->count = 0;
    for (struct text line; input_line(&chunk->input, &line);)
        vec_push(lines, (struct seen_line){line, chunk->input.line, input_offset(&chunk->input)});
}

static void free_lines(void *result)
{
    vec_free((seen_lines *)result);
}

static const struct chunk_scanner line_scanner = {chunk_start_at_line, scan_lines,
                                                  sizeof(seen_lines), .free_result = free_lines};

static void log_line(struct buffer *log, struct seen_line line)
{
    buffer_add_unsigned(log, line.number);
    buffer_add(log, line.text);
    buffer_add_unsigned(log, line.next_offset);
}

static void log_plainly(struct buffer *log, struct input *input, uint64_t last)
{
    for (struct text line; input->line < last && input_line(input, &line);)
        log_line(log, (struct seen_line){line, input->line, input_offset(input)});
}

static void log_in_chunks(struct buffer *log, struct input *input,
                          const struct chunk_scanner *scanner, uint64_t last)
{
    struct chunks *chunks = chunks_open(input, scanner, NULL);
    for (const struct chunk *chunk; input->line < last && (chunk = chunks_next(chunks));) {
        const seen_lines *lines = chunk->result;
        for (size_t i = 0; i < lines->count && input->line < last; i++) {
            struct seen_line line = lines->at[i];
            line.number += chunk->lines_before;
            log_line(log, line);
            input->at += line.next_offset - input_offset(input);
            input->line = line.number;
        }
    }
    chunks_close(chunks);
}

static FILE *file_of_lines(size_t count, bool is_compressed)
{
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(&text, i % 7 < 4 ? "\n\t" : "\r\n");
        buffer_repeat(&text, (char)('a' + i % 26), i % 1000 == 999 ? 300000 : i * i % 41);
    }

    FILE *file = tmpfile();
    gzFile out = gzdopen(dup(fileno(file)), is_compressed ? "w1" : "wT");
    gzwrite(out, text.at, (unsigned)text.count);
    gzclose(out);
    vec_free(&text);
    return file;
}

static struct input *open_from_start(FILE *file, struct input_status *status)
{
    *status = (struct input_status){0};
    lseek(fileno(file), 0, SEEK_SET);
    return input_open(fileno(file), status);
}

/* It starts late, stops early, reads on plainly, and then reads the rest in chunks again. */
static void expect_same_lines(FILE *file, const struct chunk_scanner *scanner, uint64_t stop)
{
    struct buffer expected = {0}, seen = {0};
    struct input_status status;
    struct input *input = open_from_start(file, &status);
    log_plainly(&expected, input, UINT64_MAX);
    const struct input at_end = *input;
    input_close(input);

    input = open_from_start(file, &status);
    log_plainly(&seen, input, 2);
    log_in_chunks(&seen, input, scanner, stop);
    log_plainly(&seen, input, stop + 3);
    log_in_chunks(&seen, input, scanner, UINT64_MAX);
    assert_true(text_equal(buffer_text(&seen), buffer_text(&expected)));
    assert_true(input->line == at_end.line && input->line_unfinished == at_end.line_unfinished);
    assert_false(input_more(input) || input->at < input->end || status.failure.message);

    input_close(input);
    vec_free(&expected);
    vec_free(&seen);
}

static void any_cuts_give_the_same_lines(void **state)
{
    (void)state;
    static const char *const sizes[] = {"1", "50", "3000", "100000", "0"};
    for (size_t kind = 0; kind < 4; kind++) {
        const size_t count = kind < 2 ? 60 : 6500;
        FILE *file = file_of_lines(count, kind % 2);
        for (size_t i = 0; i < LENGTH(sizes); i++) {
            setenv("PROFTUI_CHUNK_BYTES", sizes[i], true);
            expect_same_lines(file, &line_scanner, count / 3);
            expect_same_lines(file, &line_scanner, count - 5);
        }
        fclose(file);
    }
    unsetenv("PROFTUI_CHUNK_BYTES");
}

static void expect_failure(struct input *input, const char *message)
{
    struct buffer seen = {0};
    log_in_chunks(&seen, input, &line_scanner, UINT64_MAX);
    assert_true(input->line < 6500);
    assert_string_equal(input->status->failure.message, message);

    error_clear(&input->status->failure);
    input_close(input);
    vec_free(&seen);
}

static bool cancel_halfway(void *context, uint64_t done, uint64_t total)
{
    (void)context;
    return done < total / 2;
}

static void a_cancel_ends_the_chunks(void **state)
{
    (void)state;
    FILE *file = file_of_lines(6500, false);
    struct input_status status;
    progress_watch(cancel_halfway, NULL);
    expect_failure(open_from_start(file, &status), "cancelled");
    progress_watch(NULL, NULL);
    fclose(file);
}

static void a_file_that_is_truncated_meanwhile_is_not_taken_for_whole(void **state)
{
    (void)state;
    FILE *file = file_of_lines(6500, false);
    struct input_status status;
    struct input *input = open_from_start(file, &status);
    assert_int_equal(ftruncate(fileno(file), 0), 0);
    expect_failure(input, "the file became shorter while it was read");
    fclose(file);
}

int chunks_suite(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_cuts_give_the_same_lines), cmocka_unit_test(a_cancel_ends_the_chunks),
        cmocka_unit_test(a_file_that_is_truncated_meanwhile_is_not_taken_for_whole)};
    return cmocka_run_group_tests_name("chunks", tests, NULL, NULL);
}

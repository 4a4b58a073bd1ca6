/* The work that GHC's readers do after the last byte shows progress, and can be cancelled. */
#include "base/progress.h"
#include "formats/registry.h"
#include "tests/unit/suites.h"

#include <fcntl.h>
#include <unistd.h>

struct watcher {
    const struct input_status *status;
    uint64_t polls;     /* since the file was read */
    uint64_t cancel_at; /* the number of the poll that cancels, or 0 */
};

static bool watch(void *context, uint64_t done, uint64_t total)
{
    (void)done;
    struct watcher *watcher = context;
    if (total == watcher->status->size)
        return true;
    return ++watcher->polls != watcher->cancel_at;
}

/* Returns the number of polls. */
static uint64_t load_and_cancel(const char *name, uint64_t cancel_at)
{
    char *path = string_printf("%s/%s", getenv("TEST_DATA"), name);
    const int descriptor = open(path, O_RDONLY);
    assert_true(descriptor >= 0);

    struct input_status status = {0};
    struct functions functions = {0};
    struct document document = {0};
    struct error error = {0};
    struct load load = {.name = "file",
                        .options = &(struct load_options){0},
                        .input = input_open(descriptor, &status),
                        .functions = &functions,
                        .document = &document,
                        .error = &error};

    struct watcher watcher = {.status = &status, .cancel_at = cancel_at};
    progress_watch(watch, &watcher);
    const bool loaded = load_input(&load);
    progress_watch(NULL, NULL);

    assert_int_equal(loaded, cancel_at == 0);
    if (cancel_at)
        assert_string_equal(error.message, "file: cancelled");

    error_clear(&error);
    document_free(&document);
    functions_free(&functions);
    close(descriptor);
    free(path);
    return watcher.polls;
}

static void check_every_cancel(const char *name, uint64_t fewest_polls)
{
    const uint64_t polls = load_and_cancel(name, 0);
    assert_true(polls >= fewest_polls);
    for (uint64_t cancel_at = 1; cancel_at <= polls; cancel_at++)
        load_and_cancel(name, cancel_at);
}

static void reconciling_a_rounded_report_can_be_cancelled(void **state)
{
    (void)state;
    /* For time and for allocation: at the start, at each round, and before the summary. */
    check_every_cancel("ghc-text/basic-p.prof", 6);
}

static void following_the_bands_of_a_heap_can_be_cancelled(void **state)
{
    (void)state;
    /* At each census. */
    check_every_cancel("ghc-heap/heap-hT.hp", 11);
}

int ghc_suite(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reconciling_a_rounded_report_can_be_cancelled),
        cmocka_unit_test(following_the_bands_of_a_heap_can_be_cancelled)};
    return cmocka_run_group_tests_name("ghc", tests, NULL, NULL);
}

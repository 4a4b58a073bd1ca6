/* Finding a profile's source files on disk. */
#include "base/progress.h"
#include "session/source_file.h"
#include "tests/unit/suites.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A search that stopped after the first file would take it for the only one. */
static const char *const folders[] = {"near", "far", "far/below"};
static const char *const namesakes[] = {"near/util.js", "far/below/util.js"};

static int make_files(void **state)
{
    char *root = text_copy(TEXT("/tmp/proftui-source-XXXXXX"));
    assert_non_null(mkdtemp(root));
    const int folder = open(root, O_RDONLY | O_DIRECTORY);
    for (size_t i = 0; i < LENGTH(folders); i++)
        assert_int_equal(mkdirat(folder, folders[i], S_IRWXU), 0);
    for (size_t i = 0; i < LENGTH(namesakes); i++)
        assert_int_equal(mknodat(folder, namesakes[i], S_IFREG | S_IRUSR, 0), 0);

    *state = root;
    return close(folder);
}

static int remove_files(void **state)
{
    char *root = *state;
    const int folder = open(root, O_RDONLY | O_DIRECTORY);
    for (size_t i = 0; i < LENGTH(namesakes); i++)
        unlinkat(folder, namesakes[i], 0);
    for (size_t left = LENGTH(folders); left > 0; left--)
        unlinkat(folder, folders[left - 1], AT_REMOVEDIR);
    close(folder);

    const int status = rmdir(root);
    free(root);
    return status;
}

static void a_cancelled_search_settles_on_no_file(void **state)
{
    const char *profile_path = "app.cpuprofile";
    struct session session = {.document.format = "cpuprofile",
                              .inputs.paths = {.at = &profile_path, .count = 1}};
    const struct function callback = {.symbol = TEXT("(anonymous)"), .location = TEXT("util.js:1")};
    const function_id function = functions_add(&session.functions, &callback);

    unsigned polls = 0;
    for (bool is_done = false; !is_done; polls++) {
        unsigned polls_left = polls;
        progress_watch(cancel_in_time, &polls_left);
        struct source_answer answer = source_find(&session, *state, function, TEXT("util.js"));
        is_done = !progress_cancelled();
        progress_watch(NULL, NULL);

        assert_null(answer.path);
        assert_int_equal(answer.candidates.count, is_done ? LENGTH(namesakes) : 0);
        source_candidates_free(&answer.candidates);
    }

    assert_true(polls > LENGTH(folders));
    session_free(&session);
}

int source_suite(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test_setup_teardown(
        a_cancelled_search_settles_on_no_file, make_files, remove_files)};
    return cmocka_run_group_tests_name("source", tests, NULL, NULL);
}

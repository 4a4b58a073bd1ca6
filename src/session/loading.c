/* A table of functions is not safe for two threads. So only the first file is read into the
 * session's. Each of the others gets a table of its own, and joins the session's when all the files
 * before it have, which numbers the functions the same whichever thread is quickest. */
#include "session/loading.h"

#include "base/threads.h"
#include "document/adopt.h"
#include "formats/registry.h"

struct reading {
    struct functions own;
    struct error error;
};

struct loading {
    const struct wanted_file *files;
    struct functions *shared;
    struct document *documents;
    struct reading *readings;
    size_t joined;
    struct error *error;
};

static void read_file(void *context, size_t index)
{
    const struct loading *loading = context;
    const struct wanted_file *file = &loading->files[index];
    struct reading *reading = &loading->readings[index];
    struct functions *functions = index == 0 ? loading->shared : &reading->own;
    load_file(file->path, file->options, functions, &loading->documents[index], &reading->error);
}

static void join_functions(struct document *document, struct functions *own,
                           struct functions *shared)
{
    const struct format *format = format_named(document->format);
    function_id *in_shared =
        format->join ? format->join(shared, own) : functions_add_all(shared, own);

    document_move_functions(document, own, shared, in_shared);
    free(in_shared);
}

static bool take_file(void *context, size_t index)
{
    struct loading *loading = context;
    struct reading *reading = &loading->readings[index];
    if (reading->error.message)
        return fail(loading->error, "%s", reading->error.message);

    if (index > 0)
        join_functions(&loading->documents[index], &reading->own, loading->shared);
    functions_free(&reading->own);
    loading->joined++;
    return true;
}

/* Two readers would each get some of its bytes. */
static bool check_standard_input(const struct wanted_file *files, size_t count, struct error *error)
{
    size_t mentions = 0;
    for (size_t i = 0; i < count; i++)
        mentions += strcmp(files[i].path, "-") == 0;
    return mentions <= 1 || fail(error, "standard input can be read only once");
}

size_t load_files(const struct wanted_file *files, size_t count, struct functions *functions,
                  struct document *documents, struct error *error)
{
    if (!check_standard_input(files, count, error))
        return 0;

    struct loading loading = {.files = files,
                              .shared = functions,
                              .documents = documents,
                              .readings = memory_zeroed(count, sizeof(struct reading)),
                              .error = error};
    const struct jobs jobs = {count, &loading, read_file, take_file};
    if (!jobs_run(&jobs))
        fail(error, "cancelled");

    for (size_t i = loading.joined; i < count; i++) {
        functions_free(&loading.readings[i].own);
        error_clear(&loading.readings[i].error);
    }
    free(loading.readings);
    return loading.joined;
}

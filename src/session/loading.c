/* A table of functions is not safe for two threads. So only the first job reads into the
 * session's. The other files are read into tables of their own, which join the session's in the
 * order of the files. That numbers the functions the same whichever thread is quickest.
 *
 * Where there are many files, one job reads a batch of neighbours. They mostly have the same
 * functions, and so share a table. Whether a function has moved or is a namesake of one can be
 * judged only from all the earlier files, so a batch that meets that question is read again with a
 * table for each file. */
#include "session/loading.h"

#include "base/threads.h"
#include "document/adopt.h"
#include "formats/registry.h"

#include <sys/stat.h>

/* Each batch learns the names anew, so there are only enough to keep some cores busy. */
enum { MOST_WITHOUT_BATCHES = 48, BATCHES = 12 };

struct reading {
    struct functions own;    /* empty if the file shares an earlier one's */
    struct functions *table; /* that it was read into */
    struct error error;
};

struct loading {
    const struct wanted_file *files;
    size_t count, batch_size;
    struct functions *shared;
    struct document *documents;
    struct reading *readings;
    size_t joined;
    struct error *error;
};

function_id *document_join_table(const struct document *document, const struct functions *own,
                                 struct functions *shared)
{
    const struct format *format = format_named(document->format);
    return format->join ? format->join(shared, own) : functions_add_all(shared, own);
}

static size_t batch_end(const struct loading *loading, size_t batch)
{
    return MIN((batch + 1) * loading->batch_size, loading->count);
}

static struct functions *choose_table(const struct loading *loading, size_t index, bool may_share)
{
    if (index < loading->batch_size)
        return loading->shared;

    /* The two sides of a comparison may be of formats that join in different ways. */
    const bool can_share =
        may_share && index % loading->batch_size > 0 && loading->files[index].options.joins_a_sum;
    return can_share ? loading->readings[index - 1].table : &loading->readings[index].own;
}

/* False if sharing a table has spoilt it. */
static bool read_files(const struct loading *loading, size_t batch, bool may_share)
{
    struct reader_memory memory = {0};
    bool is_spoilt = false;
    for (size_t i = batch * loading->batch_size; i < batch_end(loading, batch) && !is_spoilt; i++) {
        const struct wanted_file *file = &loading->files[i];
        struct reading *reading = &loading->readings[i];
        reading->table = choose_table(loading, i, may_share);
        if (reading->table == &reading->own)
            reader_memory_free(&memory);
        if (!load_next_file(file->path, &file->options, reading->table, &memory,
                            &loading->documents[i], &reading->error))
            break;
        is_spoilt = may_share && reading->table != loading->shared && reading->table->has_moved_one;
    }

    reader_memory_free(&memory);
    return !is_spoilt;
}

static bool can_read_twice(const struct loading *loading, size_t batch)
{
    for (size_t i = batch * loading->batch_size; i < batch_end(loading, batch); i++) {
        const char *path = loading->files[i].path;
        struct stat status;
        if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
            return false;
    }
    return true;
}

static void read_batch(void *context, size_t batch)
{
    const struct loading *loading = context;
    if (read_files(loading, batch, can_read_twice(loading, batch)))
        return;

    for (size_t i = batch * loading->batch_size; i < batch_end(loading, batch); i++) {
        document_free(&loading->documents[i]);
        functions_free(&loading->readings[i].own);
    }
    read_files(loading, batch, false);
}

static bool take_batch(void *context, size_t batch)
{
    struct loading *loading = context;
    function_id *in_shared = NULL;
    for (; loading->joined < batch_end(loading, batch); loading->joined++) {
        struct reading *reading = &loading->readings[loading->joined];
        struct document *document = &loading->documents[loading->joined];
        if (reading->error.message) {
            fail(loading->error, "%s", reading->error.message);
            break;
        }

        if (reading->table == &reading->own) {
            free(in_shared);
            functions_adopt_strings(loading->shared, &reading->own);
            in_shared = document_join_table(document, &reading->own, loading->shared);
            functions_free(&reading->own);
        }
        if (in_shared)
            document_move_functions(document, loading->shared, in_shared);
    }

    free(in_shared);
    return !loading->error->message;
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

    struct loading loading = {
        .files = files,
        .count = count,
        .batch_size = count <= MOST_WITHOUT_BATCHES ? 1 : (count + BATCHES - 1) / BATCHES,
        .shared = functions,
        .documents = documents,
        .readings = memory_zeroed(count, sizeof(struct reading)),
        .error = error};
    const size_t batches = (count + loading.batch_size - 1) / loading.batch_size;
    const struct jobs jobs = {batches, &loading, read_batch, take_batch};
    if (!jobs_run(&jobs))
        fail(error, "cancelled");

    for (size_t i = loading.joined; i < count; i++) {
        functions_free(&loading.readings[i].own);
        error_clear(&loading.readings[i].error);
    }
    free(loading.readings);
    return loading.joined;
}

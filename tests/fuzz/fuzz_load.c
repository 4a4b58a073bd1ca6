/* A libFuzzer harness: loads the input, and reads every view of what loads. scripts/fuzz runs it.
 * FUZZ_FORMAT names the reader (by default it is detected), and FUZZ_EXE a gmon.out's program. */
#include "formats/registry.h"
#include "report/report.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void read_views(const struct document *document, struct profile *profile)
{
    struct output output = {.descriptor = open("/dev/null", O_WRONLY)};
    const struct report report = {.output = &output,
                                  .title = "fuzz",
                                  .document = document,
                                  .escape = escape_plain,
                                  .limit = 50};
    report_info(&report, profile, profile ? profile->metrics.preferred : 0);
    for (enum view view = VIEW_TREE; profile && view <= VIEW_FLAT; view++) {
        struct rows *rows = rows_open(profile, view);
        const struct order order = order_default(rows, profile->metrics.preferred);
        report_rows(&report, rows, profile->metrics.preferred, &order);
        rows_close(rows);
    }
    if (document->heap.breakdown)
        report_heap(&report, document->heap.peak, SIZE_MAX, BAND_SIZE, false);
    report_lifetimes(&report);
    output_finish(&output);
    close(output.descriptor);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const int descriptor = memfd_create("input", 0);
    if (descriptor < 0 || pwrite(descriptor, bytes, size, 0) != (ssize_t)size)
        abort();
    const struct load_options options = {.executable = getenv("FUZZ_EXE"),
                                         .format = getenv("FUZZ_FORMAT")};
    struct functions functions = {0};
    struct document document = {0};
    struct error error = {0};
    struct load load = {.name = "fuzz",
                        .options = &options,
                        .functions = &functions,
                        .document = &document,
                        .error = &error};
    if (load_descriptor(&load, descriptor))
        read_views(&document, document.profile);
    document_free(&document);
    functions_free(&functions);
    error_clear(&error);
    close(descriptor);
    return 0;
}

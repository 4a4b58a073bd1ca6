#include "formats/registry.h"

/* A format with a magic number comes before any that is known by its shape. */
#define FORMATS(ROW)              \
    ROW(ghc_eventlog_format)      \
    ROW(jfr_format)               \
    ROW(gmon_format)              \
    ROW(llvm_binary_format)       \
    ROW(llvm_compact_format)      \
    ROW(llvm_instrumented_format) \
    ROW(perf_data_format)         \
    ROW(gperftools_format)        \
    ROW(pstats_format)            \
    ROW(ghc_heap_format)          \
    ROW(ghc_json_format)          \
    ROW(ghc_text_format)          \
    ROW(ghc_lifetimes_format)     \
    ROW(ghc_retainer_format)      \
    ROW(ghc_ticky_format)         \
    ROW(stackprof_format)         \
    ROW(chrome_trace_format)      \
    ROW(firefox_format)           \
    ROW(dhat_format)              \
    ROW(speedscope_format)        \
    ROW(heapprofile_format)       \
    ROW(cpuprofile_format)        \
    ROW(v8_snapshot_format)       \
    ROW(go_heap_text_format)      \
    ROW(massif_format)            \
    ROW(heaptrack_format)         \
    ROW(callgrind_format)         \
    ROW(gprof_text_format)        \
    ROW(macos_sample_format)      \
    ROW(jstack_format)            \
    ROW(goroutines_format)        \
    ROW(bpftrace_format)          \
    ROW(bcc_format)               \
    ROW(dtrace_format)            \
    ROW(instruments_format)       \
    ROW(vtune_format)             \
    ROW(xperf_format)             \
    ROW(llvm_text_format)         \
    ROW(perf_script_format)       \
    ROW(pprof_format)             \
    ROW(folded_format)            \
    ROW(svg_format)

#define DECLARE(name) extern const struct format name;
#define LIST(name) &(name),

FORMATS(DECLARE)
const struct format *const all_formats[] = {FORMATS(LIST) NULL};

const struct format *format_named(const char *name)
{
    for (const struct format *const *format = all_formats; *format; format++)
        if (strcmp((*format)->name, name) == 0)
            return *format;
    return NULL;
}

const struct format *format_for_file_name(const char *path)
{
    const struct format *best = NULL;
    size_t longest = 0;
    for (const struct format *const *format = all_formats; *format; format++) {
        for (size_t i = 0; i < LENGTH((*format)->endings) && (*format)->endings[i]; i++) {
            const char *ending = (*format)->endings[i];
            if (text_ends(text_of(path), ending) && strlen(ending) > longest) {
                best = *format;
                longest = strlen(ending);
            }
        }
    }
    return best;
}

const struct format *format_detected(struct text head)
{
    for (const struct format *const *format = all_formats; *format; format++)
        if ((*format)->detect && (*format)->detect(head))
            return *format;
    return NULL;
}

#include "document/runtime/runtime.h"

const char *const phase_names[PHASE_KIND_COUNT] = {[PHASE_SYNC] = "non-moving sync",
                                                   [PHASE_CYCLE] = "concurrent cycle",
                                                   [PHASE_MARK] = "concurrent mark",
                                                   [PHASE_SWEEP] = "concurrent sweep"};

void runtime_add_thread_name(struct buffer *name, const struct runtime *runtime, uint32_t thread)
{
    const struct haskell_thread *known = &runtime->threads.at[thread];
    if (known->label != NO_ID) {
        buffer_add(name, runtime->thread_labels.texts.at[known->label]);
        return;
    }

    buffer_add_string(name, "thread ");
    buffer_add_unsigned(name, known->number);
}

void runtime_free(struct runtime *runtime)
{
    if (!runtime)
        return;

    for (size_t i = 0; i < runtime->thread_logs.count; i++)
        vec_free(&runtime->thread_logs.at[i].words);
    vec_free(&runtime->thread_logs);
    vec_free(&runtime->threads);
    interner_free(&runtime->thread_labels);

    vec_free(&runtime->capabilities);
    vec_free(&runtime->collections);
    vec_free(&runtime->phases);
    vec_free(&runtime->sparks);
    free(runtime);
}

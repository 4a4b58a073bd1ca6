#include "session/source_texts.h"

static void explain_no_file(const struct session *session, struct error *error)
{
    if (text_starts(text_of(session->document.format), "perf"))
        fail(error,
             "No source is known for this row: that takes the recorded program, built with -g");
    else if (strcmp(session->document.format, "ghc-heap") == 0)
        fail(error, "A .hp file names no source files; the eventlog of +RTS -hc -l does");
    else
        fail(error, "The profile gives no source file for this row");
}

static void read_text(const struct source_texts *texts, function_id function, struct text file,
                      struct source_text *text)
{
    if (!file.length) {
        explain_no_file(texts->session, &text->error);
        return;
    }

    text->found = source_find(texts->session, texts->folder, function, file);
    if (!text->found.path && text->found.candidates.count == 0)
        fail(&text->error, "Cannot find %.*s; --source DIR says where to look", TEXT_ARG(file));
    if (!text->found.path || !source_read(text->found.path, &text->contents, &text->error))
        return;

    struct text rest = buffer_text(&text->contents);
    text_take(&rest, "\xef\xbb\xbf");
    for (struct text line; text_take_line(&rest, &line);)
        vec_push(&text->lines, line);
}

const struct source_text *source_texts_get(struct source_texts *texts, function_id function,
                                           struct text file)
{
    const uint32_t id = source_file_id(texts->session, function, file);
    vec_extend(&texts->by_file, (size_t)id + 1);
    struct source_slot *slot = &texts->by_file.at[id];
    if (!slot->text) {
        slot->text = memory_zeroed(1, sizeof *slot->text);
        read_text(texts, function, file, slot->text);
    }
    return slot->text;
}

void source_texts_forget(struct source_texts *texts)
{
    for (size_t i = 0; i < texts->by_file.count; i++) {
        struct source_text *text = texts->by_file.at[i].text;
        if (!text)
            continue;

        source_candidates_free(&text->found.candidates);
        error_clear(&text->error);
        vec_free(&text->contents);
        vec_free(&text->lines);
        free(text);
    }
    vec_free(&texts->by_file);
}

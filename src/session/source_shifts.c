#include "session/source_shifts.h"

#include "formats/scan/scan.h"

#define SEVERAL (NO_ID - 1)

/* By the number of a symbol: the one function of a side that has it, in a file of this name. */
static id_vec functions_by_symbol(const struct profile *side, struct text file, bool is_whole_path,
                                  struct interner *symbols)
{
    id_vec found = {0};
    bool *is_used = profile_functions_used(side);
    for (function_id id = 0; id < functions_count(side->functions); id++) {
        const struct function *function = function_at(side->functions, id);
        if (!is_used[id])
            continue;

        const struct text path = function_file(function);
        if (!text_equal(is_whole_path ? path : path_base_name(path), file))
            continue;

        const uint32_t symbol = interner_add(symbols, function->symbol);
        while (found.count <= symbol)
            vec_push(&found, NO_ID);
        found.at[symbol] = found.at[symbol] == NO_ID ? id : SEVERAL;
    }
    free(is_used);
    return found;
}

struct source_shifts source_shifts_find(struct session *session, const char *file)
{
    struct source_shifts shifts = {.file = file};
    if (!session->baseline.profile || !session->document.profile)
        return shifts;

    struct functions *functions = &session->functions;
    struct interner symbols = {0};
    id_vec now = functions_by_symbol(session->document.profile, text_of(file), true, &symbols);
    id_vec before = functions_by_symbol(session->baseline.profile, path_base_name(text_of(file)),
                                        false, &symbols);

    for (size_t i = 0; i < MIN(now.count, before.count); i++) {
        if (now.at[i] >= SEVERAL || before.at[i] >= SEVERAL)
            continue;

        const struct span old = span_of(function_at(functions, before.at[i])->location);
        const struct span new = span_of(function_at(functions, now.at[i])->location);
        struct function_shift shift = {.old_file = functions_keep(functions, old.file)};
        if (old.first_line && new.first_line) {
            shift.old_line = old.first_line;
            shift.new_line = new.first_line;
        }
        vec_push(&shifts.functions, shift);
    }

    vec_free(&now);
    vec_free(&before);
    interner_free(&symbols);
    return shifts;
}

int64_t source_shifts_follow(const struct source_shifts *shifts, const struct frame *frame)
{
    bool is_in_file = frame->file == shifts->file;
    struct function_shift nearest = {0};
    for (size_t i = 0; i < shifts->functions.count; i++) {
        const struct function_shift *shift = &shifts->functions.at[i];
        if (shift->old_file != frame->file)
            continue;

        is_in_file = true;
        if (shift->old_line <= frame->line && shift->old_line > nearest.old_line)
            nearest = *shift;
    }

    if (!is_in_file || frame->line == 0)
        return 0;
    return (int64_t)frame->line - nearest.old_line + nearest.new_line;
}

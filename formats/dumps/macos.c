/* The call graph of macOS's `sample`: a tree from each thread down, with inclusive counts.
 *
 *     75 Thread_52000   DispatchQueue_1: com.apple.main-thread  (serial)
 *     + 66 main  (in shop) + 189  [0x100003afd]  shop.c:45
 *     + ! 41 build_tree  (in shop) + 80  [0x100005810] */
#include "formats/dumps/dump.h"
#include "formats/perf/names.h"
#include "formats/scan/scan.h"

enum { COLUMNS_PER_LEVEL = 2 };

struct macos {
    bool is_in_graph;
    size_t margin;
    VEC(int64_t) own; /* for the thread and each open frame: what its callees have not taken */
    bool is_skipping; /* up to the next thread, after a damaged line */
};

/* The dump's stack holds the open frames, innermost first. */
static void close_levels(struct dump *dump, size_t level)
{
    struct macos *state = dump->state;
    for (; state->own.count > level; state->own.count--) {
        if (*vec_last(&state->own) > 0)
            dump_charge(dump, 0, *vec_last(&state->own));

        if (state->own.count == 1) {
            dump_clear_stack(dump);
        } else {
            dump_move_to_leaf(dump, 1);
            dump->functions.count--;
            dump->frames.count--;
        }
    }
}

/* With callees missing, the open frames' own counts are not known. */
static void abandon_thread(struct dump *dump)
{
    struct macos *state = dump->state;
    if (!state->is_skipping)
        dump_drop_stack(dump);
    state->own.count = 0;
    state->is_skipping = true;
}

static void add_frame(struct dump *dump, struct text text)
{
    struct dump_frame frame = {.name = text};
    const char *module = text_find(text, "  (in ");
    const char *addresses = text_find(text, "  [0x");
    if (module || addresses)
        frame.name = text_between(text.at, module ? module : addresses);

    if (module) {
        struct text rest = text_between(module + strlen("  (in "), text_end(text));
        frame.module = text_take_until(&rest, ')');
    }
    if (addresses) {
        struct text place = text_between(addresses, text_end(text));
        text_take_until(&place, ']');
        struct text line = take_last_digits(&place);
        if (text_drop(&place, ":") && text_take_unsigned(&line, &frame.line))
            frame.file = text_trim(place);
    }

    if (text_is(frame.name, "???"))
        frame.name = perf_name_unknown_code(&dump->scratch, frame.module);
    dump_add_frame(dump, &frame);
    dump_move_to_leaf(dump, dump->functions.count - 1);
}

/* "Thread_52001: orders", with single blanks. */
static void name_thread(struct dump *dump, struct text text)
{
    struct buffer *name = &dump->scratch;
    name->count = 0;
    for (struct text word; (word = text_take_word(&text)).length;) {
        if (name->count)
            buffer_add_byte(name, ' ');
        buffer_add(name, word);
    }
    dump_add_label(dump, LABEL_THREAD, buffer_text(name));
}

static void take_graph_line(struct dump *dump, struct text line)
{
    struct macos *state = dump->state;
    size_t indent = 0;
    while (indent < line.length && line.at[indent] && strchr(" +!:|", line.at[indent]))
        indent++;
    if (state->margin == 0)
        state->margin = indent;

    struct text rest = text_after(line, indent);
    const size_t level = (indent - state->margin) / COLUMNS_PER_LEVEL;
    int64_t count;
    if (indent != state->margin + level * COLUMNS_PER_LEVEL || level > state->own.count ||
        !text_take_integer(&rest, &count) || count < 0 || !text_take(&rest, " ") ||
        dump->load->input->line_unfinished || (level > 0 && count > state->own.at[level - 1])) {
        abandon_thread(dump);
        return;
    }

    close_levels(dump, level);
    state->is_skipping = false;
    if (level == 0) {
        name_thread(dump, rest);
    } else {
        state->own.at[level - 1] -= count;
        add_frame(dump, rest);
    }
    vec_push(&state->own, count);
}

static void take_line(struct dump *dump, struct text line)
{
    struct macos *state = dump->state;
    if (text_is(line, "Call graph:")) {
        state->is_in_graph = true;
    } else if (!state->is_in_graph) {
        if (text_take(&line, "Path:"))
            document_state(dump->load->document, "program", text_trim(line));
    } else if (text_starts(line, "Total number in stack") || text_starts(line, "Sort by top") ||
               text_starts(line, "Binary Images:")) {
        close_levels(dump, 0);
        state->is_in_graph = false;
    } else if (line.length) {
        take_graph_line(dump, line);
    }
}

static void finish(struct dump *dump)
{
    struct macos *state = dump->state;
    if (state->is_in_graph)
        abandon_thread(dump);
    vec_free(&state->own);
}

static bool opens_graph(struct text line, struct text following)
{
    struct text next;
    int64_t count;
    if (text_starts(line, "Analysis of sampling ") && text_find(line, "(pid "))
        return true;
    return text_is(line, "Call graph:") && text_take_line(&following, &next) &&
           text_to_integer(text_take_word(&next), &count) &&
           text_starts(text_take_word(&next), "Thread_");
}

static bool detect(struct text head)
{
    return dump_has_line(head, opens_graph);
}

const struct dialect macos_dialect = {"macos-sample", sizeof(struct macos), take_line, finish};
const struct format macos_sample_format = {.name = "macos-sample",
                                           .description = "macOS sample report",
                                           .detect = detect,
                                           .read = dump_read};

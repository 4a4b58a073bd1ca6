/* Java's thread dumps, from jstack, jcmd or SIGQUIT. Each thread that has frames is one sample.
 *
 *     "main" #1 prio=5 os_prio=0 tid=0x00007fe430017ed0 nid=0x408a in Object.wait()
 *        java.lang.Thread.State: WAITING (on object monitor)
 *             at java.lang.Object.wait(java.base@17.0.15/Native Method)
 *             at shop.Shop.main(Shop.java:28) */
#include "formats/dumps/dump.h"
#include "formats/scan/scan.h"
#include "names/java.h"

struct jstack {
    bool is_in_dump, is_in_thread;
    size_t carrier_depth; /* the frames before those of a mounted virtual thread */
    int64_t dump_count, deadlock_count;
};

/* A name may hold quotes. The report of a deadlock repeats stacks, each under only a name. */
static bool parse_thread(struct text line, struct text *name)
{
    const char *closing = text_find_last(line, '"');
    if (!text_starts(line, "\"") || closing == line.at)
        return false;

    *name = text_between(line.at + 1, closing);
    const struct text details = text_between(closing + 1, text_end(line));
    return text_starts(details, " ") &&
           (text_find(details, " tid=") || text_find(details, " prio=") ||
            text_find(details, " Id=") || text_starts(details, " #"));
}

/* Removes a class loader and a module, as in "app//" and "java.base@17/". The slash in the name of
 * a lambda's class has a digit after it. */
static struct text without_module(struct text text)
{
    for (size_t i = text.length; i-- > 1;)
        if (text.at[i - 1] == '/' && !is_digit(text.at[i]))
            return text_after(text, i);
    return text;
}

static void add_frame(struct dump *dump, struct text text)
{
    const char *bracket = text_find_last(text, '(');
    if (!bracket || !text_drop(&text, ")")) {
        dump_drop_stack(dump);
        ((struct jstack *)dump->state)->is_in_thread = false;
        return;
    }

    struct dump_frame frame = {.name = without_module(text_between(text.at, bracket))};
    const char *dot = text_find_last(frame.name, '.');
    const struct text class = text_between(frame.name.at, dot ? dot : frame.name.at);
    frame.module = java_package_of(class);

    /* "Native Method" and "Unknown Source" name no file, but are in the same one as the rest. */
    struct text place = without_module(text_between(bracket + 1, text_end(text)));
    struct text file = text_take_until(&place, ':');
    if (!text_find(file, "."))
        file = TEXT("");
    text_take_unsigned(&place, &frame.line);

    dump->scratch.count = 0;
    java_add_source_path(&dump->scratch, class, file);
    frame.file = buffer_text(&dump->scratch);
    dump_add_frame(dump, &frame);
}

static void end_thread(struct dump *dump)
{
    struct jstack *state = dump->state;
    if (state->is_in_thread && dump->functions.count) {
        dump_move_to_leaf(dump, state->carrier_depth);
        dump_end_stack(dump, 1);
    }

    dump_clear_stack(dump);
    state->is_in_thread = false;
    state->carrier_depth = 0;
}

static void take_thread_line(struct dump *dump, struct text line)
{
    struct jstack *state = dump->state;
    line = text_trim_left(line);
    if (line.length == 0)
        end_thread(dump);
    else if (text_take(&line, "at "))
        add_frame(dump, line);
    else if (text_take(&line, "java.lang.Thread.State:"))
        dump_add_label(dump, TEXT("state"), text_take_word(&line));
    else if (text_starts(line, "Mounted virtual thread"))
        state->carrier_depth = dump->functions.count;
}

static void warn_if_in_dump(struct dump *dump)
{
    struct jstack *state = dump->state;
    if (!state->is_in_dump)
        return;

    load_warn(dump->load, "a dump is cut off here, so threads may be missing");
    dump_clear_stack(dump);
}

static void take_line(struct dump *dump, struct text line)
{
    struct jstack *state = dump->state;
    struct text name;
    if (text_starts(line, "Full thread dump ")) {
        warn_if_in_dump(dump);
        end_thread(dump);
        state->is_in_dump = true;
        document_state_number(dump->load->document, "dumps", ++state->dump_count);
    } else if (text_starts(line, "JNI global ref") || text_starts(line, "\"VM Thread\"")) {
        /* The machine's own threads, which have no frames, come last. */
        end_thread(dump);
        state->is_in_dump = false;
    } else if (text_starts(line, "Found one Java-level deadlock")) {
        document_state_number(dump->load->document, "deadlocks", ++state->deadlock_count);
    } else if (parse_thread(line, &name)) {
        /* Only the virtual machine's own dumps have an end to look for. */
        end_thread(dump);
        state->is_in_dump &= text_find(line, " tid=") || dump->load->input->line_unfinished;
        state->is_in_thread = true;
        dump_add_label(dump, LABEL_THREAD, name);
    } else if (state->is_in_thread) {
        take_thread_line(dump, line);
    }
}

static void finish(struct dump *dump)
{
    warn_if_in_dump(dump);
    end_thread(dump);
}

static bool opens_dump(struct text line, struct text following)
{
    struct text name, next;
    if (text_starts(line, "Full thread dump "))
        return text_ends(line, "):");
    if (!parse_thread(line, &name) || !text_take_line(&following, &next))
        return false;

    next = text_trim_left(next);
    return text_starts(next, "java.lang.Thread.State:") || text_starts(next, "at ");
}

static bool detect(struct text head)
{
    return dump_has_line(head, opens_dump);
}

const struct dialect jstack_dialect = {"jstack", sizeof(struct jstack), take_line, finish};
const struct format jstack_format = {
    .name = "jstack", .description = "Java thread dump", .detect = detect, .read = dump_read};

/* Go's dumps of its goroutines: grouped, from debug=1, or one by one, from debug=2 or a panic.
 *
 *     7 @ 0x47d96e 0x4d98b9 0x483e21                   goroutine 7 [chan receive, 5 minutes]:
 *     # labels: {"job":"stock"}                        main.wait(0x1)
 *     #  0x4d98b8  main.wait+0x18  ./shop.go:14            ./shop.go:14 +0x18
 *                                                      created by main.main in goroutine 1 */
#include "formats/dumps/dump.h"
#include "formats/scan/scan.h"

struct goroutines {
    enum { OUTSIDE, IN_GROUP, IN_GOROUTINE } place;
    bool is_whole; /* the last frame read is one that a stack can start with */

    int64_t count, stated_total, total;
    uint64_t outermost[2]; /* a group's last addresses; that of runtime.goexit has no line */
    struct buffer call;    /* a goroutine's line that is a frame if a place follows */
};

static void end_stack(struct dump *dump)
{
    struct goroutines *state = dump->state;
    if (state->place != OUTSIDE) {
        dump_end_stack(dump, state->count);
        state->total = saturating_add(state->total, state->count);
    }
    state->place = OUTSIDE;
}

static void open_stack(struct dump *dump, bool is_group, int64_t count)
{
    struct goroutines *state = dump->state;
    end_stack(dump);
    state->place = is_group ? IN_GROUP : IN_GOROUTINE;
    state->count = count;
    state->is_whole = false;
    state->call.count = 0;
}

static bool take_quoted(struct text *text, struct text *quoted)
{
    *text = text_trim_left(*text);
    if (!text_take(text, "\""))
        return false;

    size_t length = 0;
    while (length < text->length && text->at[length] != '"')
        length += text->at[length] == '\\' ? 2 : 1;
    if (length >= text->length)
        return false;

    *quoted = (struct text){text->at, length};
    *text = text_after(*text, length + 1);
    return true;
}

/* {"key":"value", "key":"value"} */
static void add_labels(struct dump *dump, struct text text)
{
    struct text key, value;
    text_take_until(&text, '{');
    while (take_quoted(&text, &key) && text_take(&text, ":") && take_quoted(&text, &value)) {
        dump_add_label(dump, key, value);
        text_take(&text, ",");
    }
}

/* "./shop.go:14", which in a goroutine may have " +0x18" and more after it. */
static bool parse_place(struct text text, struct dump_frame *frame)
{
    static const char *const extras[] = {" +0x", " fp=0x", " pc=0x"};
    text = text_trim_left(text);
    for (size_t i = 0; i < LENGTH(extras); i++) {
        const char *extra = text_find(text, extras[i]);
        if (extra)
            text = text_between(text.at, extra);
    }

    struct text line = take_last_digits(&text);
    if (!text_drop(&text, ":") || !text_take_unsigned(&line, &frame->line))
        return false;

    frame->file = text;
    return true;
}

/* In "net/http.(*conn).serve" it ends at the first dot after the last slash. */
static struct text package_of(struct text name)
{
    struct text rest = name;
    const char *slash = text_find_last(text_take_until(&rest, '['), '/');
    const char *dot = text_find(text_between(slash ? slash : name.at, text_end(name)), ".");
    return text_between(name.at, dot ? dot : name.at);
}

static bool parse_group(struct text line, int64_t *count, uint64_t outermost[2])
{
    if (!text_take_integer(&line, count) || *count < 0 || !text_take(&line, " @"))
        return false;

    for (uint64_t address; text_take(&line, " 0x") && take_hexadecimal(&line, &address);) {
        outermost[0] = outermost[1];
        outermost[1] = address;
    }
    return line.length == 0;
}

static void take_group_line(struct dump *dump, struct text line)
{
    struct goroutines *state = dump->state;
    if (text_take(&line, "# labels:")) {
        add_labels(dump, line);
        return;
    }

    uint64_t address;
    struct dump_frame frame = {0};
    text_take_word(&line);
    const struct text number = text_take_word(&line);
    struct text digits = number;
    if (!text_take(&digits, "0x") || !take_hexadecimal(&digits, &address))
        return;

    frame.name = name_without_offset(text_take_word(&line));
    frame.module = package_of(frame.name);
    if (frame.name.length == 0)
        frame.name = number;
    parse_place(line, &frame);
    dump_add_frame(dump, &frame);

    /* A frame's address is that of the call, one before the return address. */
    state->is_whole = frame.line > 0 &&
                      (address + 1 == state->outermost[0] || address + 1 == state->outermost[1]);
}

/* "goroutine 7 [select, 5 minutes]:", and after a fatal error "goroutine 7 gp=0x1 m=nil [...]:" */
static bool parse_goroutine(struct text line, struct text *details)
{
    uint64_t number;
    if (!text_take(&line, "goroutine ") || !text_take_unsigned(&line, &number) ||
        !text_drop(&line, ":") || !text_find(line, " ["))
        return false;

    text_take_until(&line, '[');
    *details = line;
    return text_find(line, "]") != NULL;
}

static void add_details(struct dump *dump, struct text details)
{
    struct text rest = details;
    struct text state = text_take_until(&rest, ']');
    const char *labels = text_find(state, " labels:");
    if (labels)
        state = text_between(state.at, labels);

    dump_add_label(dump, TEXT("state"), text_take_until(&state, ','));
    add_labels(dump, details);
}

/* Every goroutine but the first ends by saying who made it. */
static bool may_be_outermost(struct text name)
{
    return text_is(name, "main.main") || text_is(name, "runtime.main") ||
           text_is(name, "runtime.goexit") || text_find(name, ".init");
}

static void take_goroutine_line(struct dump *dump, struct text line)
{
    struct goroutines *state = dump->state;
    struct text call = buffer_text(&state->call);
    struct dump_frame frame = {0};
    state->call.count = 0;

    if (text_take(&line, "created by ")) {
        dump_add_label(dump, TEXT("created_by"), text_take_word(&line));
        end_stack(dump);
    } else if (text_starts(line, "...") && text_find(line, "elided")) {
        metrics_mark_estimated(builder_metrics(&dump->builder), ACCURACY_TOTALS_ESTIMATED,
                               "Go leaves frames out of deep stacks, so totals may be too low.");
    } else if (!is_blank(*line.at)) {
        buffer_add(&state->call, line);
    } else if (call.length && parse_place(line, &frame)) {
        const char *arguments = text_ends(call, ")") ? text_find_last(call, '(') : NULL;
        frame.name = arguments ? text_between(call.at, arguments) : call;
        frame.module = package_of(frame.name);
        dump_add_frame(dump, &frame);
        state->is_whole = may_be_outermost(frame.name);
    }
}

static bool parse_total(struct text line, int64_t *total)
{
    return text_take(&line, "goroutine profile: total ") && text_to_integer(line, total);
}

static void take_line(struct dump *dump, struct text line)
{
    struct goroutines *state = dump->state;
    struct text details;
    int64_t count;

    if (line.length == 0) {
        end_stack(dump);
    } else if (parse_total(line, &count)) {
        state->stated_total = saturating_add(state->stated_total, count);
    } else if (parse_goroutine(line, &details)) {
        open_stack(dump, false, 1);
        add_details(dump, details);
    } else if (dump->load->input->line_unfinished && text_starts(line, "goroutine")) {
        open_stack(dump, false, 1);
    } else if (state->place == IN_GOROUTINE) {
        take_goroutine_line(dump, line);
    } else if (parse_group(line, &count, state->outermost)) {
        open_stack(dump, true, count);
    } else if (state->place == IN_GROUP && text_starts(line, "#")) {
        take_group_line(dump, line);
    }
}

static void finish(struct dump *dump)
{
    struct goroutines *state = dump->state;
    if (state->is_whole)
        end_stack(dump);

    if (state->place != OUTSIDE)
        dump_drop_stack(dump);
    else if (state->stated_total > state->total)
        load_warn(dump->load,
                  "the dump is cut off or damaged: it has %" PRId64 " of %" PRId64 " goroutines",
                  state->total, state->stated_total);
    vec_free(&state->call);
}

static bool opens_dump(struct text line, struct text following)
{
    int64_t total;
    struct text details, call, place;
    if (parse_total(line, &total))
        return true;
    return parse_goroutine(line, &details) && text_take_line(&following, &call) &&
           text_take_line(&following, &place) && parse_place(place, &(struct dump_frame){0});
}

static bool detect(struct text head)
{
    return dump_has_line(head, opens_dump);
}

const struct dialect goroutine_dialect = {"goroutines", sizeof(struct goroutines), take_line,
                                          finish};
const struct format goroutines_format = {
    .name = "goroutines", .description = "Go goroutine dump", .detect = detect, .read = dump_read};

#include "formats/ghc/heap/labels.h"

#include "base/escape.h"
#include "formats/ghc/cost_centres.h"
#include "formats/scan/scan.h"

/* Takes the next word between +RTS and -RTS that starts with -h; it is empty if none is left. */
static struct text take_heap_flag(struct text *command, bool *for_runtime)
{
    while (command->length) {
        const struct text word = text_take_word(command);
        if (text_is(word, "+RTS"))
            *for_runtime = true;
        else if (text_is(word, "-RTS"))
            *for_runtime = false;
        else if (*for_runtime && text_starts(word, "-h"))
            return word;
    }
    return TEXT("");
}

static struct text command_of(const struct document *document)
{
    const struct fact *command = document_fact(document, "command");
    return command ? text_of(command->text) : TEXT("");
}

/* With more after its letter, as in -hcmain, a flag only selects closures. */
static enum breakdown breakdown_of_command(struct text command)
{
    static const char *const flags[BREAKDOWN_COUNT] = {
        [BY_STACK] = "-hc",        [BY_MODULE] = "-hm",     [BY_DESCRIPTION] = "-hd",
        [BY_TYPE] = "-hy",         [BY_RETAINER] = "-hr",   [BY_BIOGRAPHY] = "-hb",
        [BY_CLOSURE_TYPE] = "-hT", [BY_INFO_TABLE] = "-hi", [BY_ERA] = "-he"};

    enum breakdown found = BY_UNKNOWN;
    bool for_runtime = false;
    while (command.length) {
        const struct text flag = take_heap_flag(&command, &for_runtime);
        for (enum breakdown each = BY_STACK; each < BREAKDOWN_COUNT; each++)
            if (text_is(flag, flags[each]))
                found = each;
    }
    return found;
}

void selectors_of_run(struct buffer *selectors, const struct document *document)
{
    struct text command = command_of(document);
    bool for_runtime = false;
    while (command.length) {
        const struct text flag = take_heap_flag(&command, &for_runtime);
        if (flag.length <= strlen("-hc"))
            continue;

        if (selectors->count)
            buffer_add_byte(selectors, ' ');
        buffer_add(selectors, flag);
    }
}

/* The runtime prints it with %p, which on Windows is all 16 digits and no 0x. */
bool label_to_address(struct text label, uint64_t *address)
{
    enum { MOST_DIGITS = 16 };
    if (!text_take(&label, "0x") && label.length != MOST_DIGITS)
        return false;
    return take_hexadecimal(&label, address) && label.length == 0;
}

/* Removes the "(281)" that numbers a stack or a retainer set. */
static bool take_id(struct text *label)
{
    uint64_t id;
    return take_bracketed_number(label, "()", &id);
}

static bool is_nested_stack(struct text label)
{
    return take_id(&label) && (text_find(label, "/") || text_ends(label, ".CAF"));
}

static bool is_retainer_set(struct text label)
{
    return take_id(&label) && (text_find(label, ",") || text_is(label, "SYSTEM"));
}

static bool is_numbered(struct text label)
{
    return take_id(&label);
}

static bool is_phase_of_life(struct text label)
{
    return text_is(label, "INHERENT_USE");
}

static bool is_address(struct text label)
{
    uint64_t address;
    return label_to_address(label, &address);
}

static bool is_era(struct text label)
{
    int64_t era;
    return text_to_integer(label, &era);
}

static bool is_qualified_constructor(struct text label)
{
    return text_find(label, ":GHC.") || text_starts(label, "main:") || text_starts(label, "THUNK_");
}

static bool is_closure_description(struct text label)
{
    return text_starts(label, "<") && text_ends(label, ">");
}

static bool is_type(struct text label)
{
    return text_starts(label, "->") || text_is(label, "*");
}

static bool is_module(struct text label)
{
    return text_starts(label, "GHC.") || text_is(label, "Main");
}

static enum breakdown breakdown_of_labels(const struct text *labels, size_t count)
{
    /* One label that shows a sign settles it, so the surer signs come first. */
    static const struct {
        bool (*shows)(struct text label);
        enum breakdown breakdown;
    } signs[] = {{is_nested_stack, BY_STACK},
                 {is_retainer_set, BY_RETAINER},
                 {is_numbered, BY_STACK},
                 {is_phase_of_life, BY_BIOGRAPHY},
                 {is_address, BY_INFO_TABLE},
                 {is_closure_description, BY_DESCRIPTION},
                 {is_qualified_constructor, BY_CLOSURE_TYPE},
                 {is_type, BY_TYPE},
                 {is_module, BY_MODULE},
                 {is_era, BY_ERA}};
    for (size_t sign = 0; sign < LENGTH(signs); sign++)
        for (size_t i = 0; i < count; i++)
            if (signs[sign].shows(labels[i]))
                return signs[sign].breakdown;
    return BY_UNKNOWN;
}

enum breakdown breakdown_of_run(const struct document *document, const struct text *labels,
                                size_t count)
{
    const enum breakdown stated = breakdown_of_command(command_of(document));
    return stated != BY_UNKNOWN ? stated : breakdown_of_labels(labels, count);
}

static bool is_operator_byte(char c)
{
    return c && strchr("!#$%&*+./<=>?@\\^|-~:", c);
}

/* Whether the slash between `name` and `rest` belongs to an operator such as /, //, /= or </>.
 * No name is empty, none is "=", and none begins with a slash unless it is an operator. */
static bool slash_is_in_name(struct text name, struct text rest)
{
    if (name.length == 0 || rest.length == 0 || text_is(rest, "=") || text_starts(rest, "=/"))
        return true;
    if (text_take(&rest, "/") && rest.length && !is_operator_byte(*rest.at))
        return true;
    return (text_ends(name, "<") || text_ends(name, "</")) && text_starts(rest, ">");
}

static struct text take_name(struct text *names)
{
    for (size_t i = 0; i < names->length; i++) {
        const struct text name = {names->at, i}, rest = text_after(*names, i + 1);
        if (names->at[i] == '/' && !slash_is_in_name(name, rest)) {
            *names = rest;
            return name;
        }
    }
    const struct text last = *names;
    *names = text_after(last, last.length);
    return last;
}

/* Only a CAF is written with its module. */
static function_id cost_centre_named(struct functions *functions, struct text name)
{
    if (!text_ends(name, ".CAF"))
        return functions_add_cost_centre(functions, name, TEXT(""), TEXT(""));
    const struct text module = {name.at, name.length - strlen(".CAF")};
    return functions_add_cost_centre(functions, TEXT("CAF"), module, TEXT("<entire-module>"));
}

/* The name that the dots of a cut label fall in, less any character that they split. */
static function_id cost_centre_cut_short(struct functions *functions, struct text name)
{
    struct buffer shown = {0};
    struct text rest = {name.at, name.length - strlen("...")};
    const char *whole = rest.at;
    while (rest.length)
        if (utf8_take(&rest) >= 0)
            whole = rest.at;
    buffer_add(&shown, text_between(name.at, whole));
    buffer_add_string(&shown, "...");
    const function_id function = cost_centre_named(functions, buffer_text(&shown));
    vec_free(&shown);
    return function;
}

bool stack_of_label(struct text label, struct functions *functions, id_vec *frames)
{
    frames->count = 0;
    const bool is_root = !take_id(&label) && text_is(label, "MAIN");
    const bool is_cut = text_ends(label, "...") && !text_is(label, "...");
    while (label.length && !is_root) {
        const struct text name = take_name(&label);
        if (label.length || !is_cut)
            vec_push(frames, cost_centre_named(functions, name));
        else if (!text_is(name, "..."))
            vec_push(frames, cost_centre_cut_short(functions, name));
    }
    if (is_cut)
        vec_push(frames, functions_add_named(functions, TEXT("(stack cut by +RTS -L)")));
    vec_push(frames, main_cost_centre(functions));
    ids_reverse(frames->at, frames->count);
    return !is_cut;
}

/* heaptrack's recordings. Each line is a letter and hexadecimal numbers:
 *
 *     s LENGTH TEXT                               a string    these three count from 1,
 *     i ADDRESS MODULE [FUNCTION [FILE LINE]]...  an address  and 0 is none
 *     t ADDRESS CALLER                            a stack
 *     a SIZE STACK                                a kind of allocation, counted from 0
 *     + KIND   - KIND   c MILLISECONDS   R PAGES  the events */
#include "formats/heap/replay.h"
#include "formats/perf/names.h"
#include "formats/scan/scan.h"
#include "formats/scan/word_digits.h"

#include <inttypes.h>

enum { FIRST_WITH_LENGTHS = 3, LATEST_VERSION = 3, NANOSECONDS_IN_MILLISECOND = 1000000 };

/* Any part may be empty or 0. */
struct native_call {
    struct text name, library, file;
    uint64_t line;
};

struct heaptrack {
    struct load *load;
    struct heap_recorder recorder;
    struct replay replay;
    uint64_t version;

    VEC(struct text) strings;
    struct arena arena;
    VEC(struct call_range) addresses;
    VEC(struct native_call) inlined; /* of one address, innermost first */
    struct buffer name;

    uint64_t page_bytes, most_pages;
    bool is_complete;
};

static inline bool take_number(struct text *line, uint64_t *number)
{
    return text_take(line, " ") && take_hexadecimal(line, number);
}

static bool take_index(struct text *line, size_t limit, uint64_t *index)
{
    return take_number(line, index) && *index < limit;
}

static bool take_string(const struct heaptrack *reader, struct text *line, struct text *string)
{
    uint64_t index;
    if (!take_index(line, reader->strings.count, &index))
        return false;

    *string = reader->strings.at[index];
    return true;
}

static bool define_string(struct heaptrack *reader, struct text line)
{
    /* The length is not checked, as saving the file in another encoding changes it. */
    uint64_t length;
    if (reader->version >= FIRST_WITH_LENGTHS && !take_number(&line, &length))
        return false;

    text_take(&line, " ");
    vec_push(&reader->strings, arena_keep(&reader->arena, line));
    return true;
}

/* heaptrack's own tools charge these to their callers, as they do malloc(). */
static bool is_operator_new(struct text name)
{
    return text_starts(name, "operator new(unsigned ") ||
           text_starts(name, "operator new[](unsigned ");
}

static void add_call(struct heaptrack *reader, const struct native_call *call)
{
    struct functions *functions = reader->load->functions;
    struct function function = {
        .symbol = call->name, .module = perf_name_module(call->library), .location = call->file};
    if (call->name.length == 0)
        function.symbol = perf_name_unknown_code(&reader->name, function.module);

    struct frame place = {0};
    if (call->file.length && call->line > 0 && call->line <= UINT32_MAX)
        place = (struct frame){.file = functions_keep(functions, call->file),
                               .line = (uint32_t)call->line};
    heap_recorder_add_call(&reader->recorder, functions_add(functions, &function), place);
}

static bool define_address(struct heaptrack *reader, struct text line)
{
    uint64_t address;
    struct native_call call = {.name = TEXT(""), .file = TEXT("")};
    if (!take_number(&line, &address) || !take_string(reader, &line, &call.library))
        return false;

    reader->inlined.count = 0;
    do {
        if (line.length && !take_string(reader, &line, &call.name))
            return false;
        if (line.length &&
            !(take_string(reader, &line, &call.file) && take_number(&line, &call.line)))
            return false;
        if (!is_operator_new(call.name))
            vec_push(&reader->inlined, call);
    } while (line.length);

    const struct call_range calls = {(uint32_t)reader->recorder.heap->stacks.calls.count,
                                     (uint32_t)reader->inlined.count};
    for (size_t i = calls.count; i-- > 0;)
        add_call(reader, &reader->inlined.at[i]);
    vec_push(&reader->addresses, calls);
    return true;
}

/* A stack or a kind, each of which is two numbers. */
static inline bool define_pair(struct heaptrack *reader, char letter, uint64_t first,
                               uint64_t stack)
{
    if (stack >= reader->recorder.heap->stacks.all.count)
        return false;

    if (letter == 't' && first < reader->addresses.count)
        heap_recorder_add_stack(&reader->recorder, (uint32_t)stack, reader->addresses.at[first]);
    else if (letter == 'a' && first <= INT64_MAX)
        replay_add_kind(&reader->replay, (int64_t)first, (uint32_t)stack);
    else
        return false;
    return true;
}

static bool take_pair(struct heaptrack *reader, char letter, struct text line)
{
    uint64_t first, stack;
    return take_number(&line, &first) && take_number(&line, &stack) && line.length == 0 &&
           define_pair(reader, letter, first, stack);
}

static bool take_event(struct heaptrack *reader, char letter, struct text line)
{
    uint64_t number;
    if (!take_number(&line, &number) || line.length)
        return false;

    if (letter == '+' || letter == '-') {
        const struct heap_event event = {(uint32_t)MIN(number, UINT32_MAX), letter == '+'};
        return replay_events(&reader->replay, &event, 1) == 1;
    }

    if (letter == 'R')
        reader->most_pages = MAX(reader->most_pages, number);
    else
        replay_tick(&reader->replay, saturating_multiply((int64_t)MIN(number, INT64_MAX),
                                                         NANOSECONDS_IN_MILLISECOND));
    return true;
}

/* False for a damaged line. */
static bool take_line(struct heaptrack *reader, struct text line)
{
    const struct text rest = text_after(line, 1);
    switch (*line.at) {
    case 's':
        return define_string(reader, rest);
    case 'i':
        return define_address(reader, text_trim_right(rest));
    case 't':
    case 'a':
        return take_pair(reader, *line.at, text_trim_right(rest));
    case '+':
    case '-':
    case 'c':
    case 'R':
        return take_event(reader, *line.at, text_trim_right(rest));
    case 'X':
        document_state(reader->load->document, "command", text_trim(rest));
        return true;
    case 'I':
        return take_number(&(struct text){rest.at, rest.length}, &reader->page_bytes);
    case '#':
        reader->is_complete |= text_starts(line, "# strings:");
        return true;
    default:
        /* Notes, such as S for a suppression and A for a program that was already running. */
        return is_upper(*line.at) && (rest.length == 0 || *rest.at == ' ');
    }
}

/* "t 1f 2c" or "a 40 2d", in the input's window. */
static bool take_short_pair(struct heaptrack *reader, struct text line)
{
    const char *const first = line.at + 2;
    const uint64_t spaces = find_in_block(first, ' ');
    if (spaces == 0)
        return false;

    const char *const second = first + __builtin_ctzll(spaces) + 1;
    uint32_t numbers[2];
    return second < text_end(line) &&
           read_short_hexadecimal(first, (size_t)(second - 1 - first), &numbers[0]) &&
           read_short_hexadecimal(second, (size_t)(text_end(line) - second), &numbers[1]) &&
           define_pair(reader, *line.at, numbers[0], numbers[1]);
}

static inline bool is_event(char letter)
{
    /* One test for both, as which of them it is cannot be predicted. */
    return ((letter - '+') & ~('-' - '+')) == 0;
}

enum { BATCH_EVENTS = 512 };

/* Takes the usual lines at the start of the window, up to any other. The events among them are only
 * listed, which gives their kinds time to be fetched. Returns how many those are. */
static size_t list_events(struct heaptrack *reader, struct input *input, struct heap_event *events)
{
    const char *line = input->at;
    size_t count = 0, definitions = 0;
    uint64_t breaks = 0;
    for (const char *stride = line;
         breaks == 0 && stride < input->end && count + STRIDE_BYTES <= BATCH_EVENTS;
         stride += STRIDE_BYTES) {
        for (breaks = find_in_stride(stride, '\n'); breaks; breaks &= breaks - 1) {
            const struct text text = text_between(line, stride + __builtin_ctzll(breaks));
            if (line[1] != ' ')
                break;

            uint32_t kind;
            if (is_event(*line) && read_short_hexadecimal(line + 2, text.length - 2, &kind) &&
                kind < reader->replay.kind_count) {
                replay_expect(&reader->replay, kind);
                events[count++] = (struct heap_event){kind, *line == '+'};
            } else if (take_short_pair(reader, text)) {
                definitions++;
            } else {
                break;
            }
            line = text_end(text) + 1;
        }
    }

    input->at = line;
    input->line += count + definitions;
    return count;
}

/* Nearly every line is an event, a stack or a kind, so those are taken straight from the window,
 * many at a time. False if take_line() has to look at the next. */
static bool take_usual_lines(struct heaptrack *reader, struct input *input)
{
    const char *const start = input->at;
    struct heap_event events[BATCH_EVENTS];
    const size_t count = list_events(reader, input, events);
    const size_t taken = replay_events(&reader->replay, events, count);

    /* An event that cannot be ends the load, so it does no harm that what follows it is defined. */
    for (size_t left = count - taken; left > 0; input->line--) {
        do
            input->at--;
        while (input->at > start && input->at[-1] != '\n');
        left -= is_event(*input->at);
    }
    return taken == count && input->at > start;
}

/* Records are numbered by their order, so nothing after a damaged line can be trusted. */
static bool read_lines(struct heaptrack *reader)
{
    struct load *load = reader->load;
    for (struct text line; !reader->is_complete && input_line(load->input, &line);) {
        if (load->input->line_unfinished && !text_starts(line, "#"))
            break;
        if (text_starts(line, "x ") || text_starts(line, "m "))
            return load_fail_at(load, WHOLE_FILE,
                                "this is a raw heaptrack recording, which holds no function "
                                "names; convert it with 'heaptrack --interpret FILE'");
        if (line.length && !take_line(reader, line)) {
            load_warn(load, "this line is damaged, so the rest is skipped, and 'leaked' is what "
                            "was live here");
            return true;
        }
        while (take_usual_lines(reader, load->input))
            continue;
    }

    if (!reader->is_complete)
        load_warn(load, "the recording is cut off, so 'leaked' is what was live here");
    return true;
}

/* "v PROGRAM FILE". Before 1.0 the program's version served for both. */
static bool parse_version(struct text line, uint64_t *version)
{
    enum { OLDEST_PROGRAM = 0x10000 };
    uint64_t program;
    if (!text_take(&line, "v") || !take_number(&line, &program) || program < OLDEST_PROGRAM)
        return false;

    *version = 1;
    return line.length == 0 || (take_number(&line, version) && line.length == 0);
}

static bool read_version(struct heaptrack *reader)
{
    struct load *load = reader->load;
    for (struct text line; input_line(load->input, &line);) {
        if (!parse_version(text_trim_right(line), &reader->version))
            continue;

        return reader->version <= LATEST_VERSION ||
               load_fail(load, "version %" PRIu64 " of heaptrack's format is too new to read",
                         reader->version);
    }
    return load_fail_at(load, WHOLE_FILE, "there is no line with heaptrack's version");
}

static void state_facts(const struct heaptrack *reader, struct document *document)
{
    int64_t resident;
    if (!__builtin_mul_overflow(reader->most_pages, reader->page_bytes, &resident) && resident)
        document_state_number(document, "peak_resident_bytes", resident);
    document_state_number(document, "elapsed_nanoseconds", reader->replay.time);
}

static bool read_heaptrack(struct load *load)
{
    struct heaptrack reader = {.load = load};
    heap_recorder_start(&reader.recorder, load);
    vec_push(&reader.strings, TEXT(""));
    vec_push(&reader.addresses, (struct call_range){0});
    heap_recorder_add_stack(&reader.recorder, NO_ID, (struct call_range){0});

    const bool is_read = read_version(&reader) && read_lines(&reader) &&
                         replay_finish(&reader.replay, &reader.recorder, load);
    state_facts(&reader, load->document);

    heap_recorder_free(&reader.recorder);
    replay_free(&reader.replay);
    vec_free(&reader.strings);
    arena_free(&reader.arena);
    vec_free(&reader.addresses);
    vec_free(&reader.inlined);
    vec_free(&reader.name);
    return is_read;
}

/* The version is followed by the program's path in a raw file, and otherwise by its command. */
static bool detect(struct text head)
{
    bool follows_version = false;
    for (struct text line; text_take_line(&head, &line);) {
        if (follows_version && (text_starts(line, "X ") || text_starts(line, "x ")))
            return true;

        uint64_t version;
        if (line.length)
            follows_version = parse_version(text_trim_right(line), &version);
    }
    return false;
}

const struct format heaptrack_format = {.name = "heaptrack",
                                        .description = "heaptrack recording",
                                        .detect = detect,
                                        .read = read_heaptrack};

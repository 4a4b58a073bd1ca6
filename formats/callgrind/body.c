/* The lines that name a place ("fn=", "cfn=", "calls=") and those that give its costs. */
#include "formats/callgrind/reader.h"
#include "formats/scan/scan.h"

enum { SAFE_LENGTH = 18 }; /* of a number, which cannot wrap around in either base */

/* These scanners need no end: a line is followed by a line break or by the input's padding. The
 * file is nearly all short numbers, and 24 MB load in 124 ms like this, against 142 ms with `struct
 * text`. */
static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

/* Returns what follows the number, or NULL. Too many digits wrap around. */
static inline const char *scan_number(const char *at, uint64_t *number)
{
    if (!is_digit(*at))
        return NULL;

    uint64_t value = 0;
    at = scan_digits(at, &value);
    if (*at == 'x' && value == 0)
        for (at++; hex_value(*at) >= 0; at++)
            value = value << 4 | (uint64_t)hex_value(*at);

    *number = value;
    return at;
}

/* "12", "0x4f0", "+3", "-3" or "*"; the last three start from `position`. */
static inline const char *scan_position(const char *at, uint64_t *position)
{
    const char sign = *at;
    if (sign == '*')
        return at + 1;

    uint64_t number = 0;
    at = scan_number(at + (sign == '+' || sign == '-'), &number);
    if (sign == '+')
        *position += number;
    else if (sign == '-')
        *position -= number;
    else
        *position = number;
    return at;
}

/* The rare costs: negative, very long, or cachegrind's "." for 0. */
static const char *scan_odd_cost(const char *at, const char *end, int64_t *cost)
{
    struct text text = text_between(at, end);
    *cost = 0;
    return text_take(&text, ".") || text_take_integer(&text, cost) ? text.at : NULL;
}

static inline const char *scan_cost(const char *at, const char *end, int64_t *cost)
{
    uint64_t number = 0;
    const char *next = scan_number(at, &number);
    *cost = (int64_t)number;
    if (!next || next - at > SAFE_LENGTH || number > INT64_MAX)
        next = scan_odd_cost(at, end, cost);
    return next && (next == end || is_blank(*next)) ? next : NULL;
}

static void reorder(const struct header *header, struct costs *costs)
{
    struct costs by_event = {0};
    for (metric_id column = 0; column < costs->count; column++) {
        by_event.at[header->event_of[column]] = costs->at[column];
        by_event.count = MAX(by_event.count, header->event_of[column] + 1);
    }
    *costs = by_event;
}

bool callgrind_read_costs(const struct header *header, struct text text, struct costs *costs)
{
    const char *end = text_end(text);
    metric_id count = 0;
    for (const char *at = skip_blanks(text.at); at < end; at = skip_blanks(at)) {
        if (count == header->column_count)
            return false;
        at = scan_cost(at, end, &costs->at[count++]);
        if (!at)
            return false;
    }

    costs->count = count;
    if (header->is_reordered)
        reorder(header, costs);
    return true;
}

static struct level resolve(struct callgrind_reader *reader, struct naming naming)
{
    vec_extend(&reader->resolutions, (size_t)naming.function + 1);
    struct resolution *last = &reader->resolutions.at[naming.function];
    if (!last->is_known || last->object != naming.object || last->file != naming.file) {
        const struct function function = {
            .symbol = reader->functions.names.texts.at[naming.function],
            .module = path_base_name(name_table_known(&reader->objects, naming.object)),
            .location = name_table_known(&reader->files, naming.file)};
        *last = (struct resolution){true, naming.object, naming.file,
                                    sums_find_level(&reader->sums, function)};
    }
    return last->level;
}

/* cob= and cfi= hold for one call. Old Xdebug writes neither, but it has just listed the callee. */
static struct level take_callee(struct callgrind_reader *reader)
{
    struct naming callee = reader->callee;
    reader->callee.object = reader->callee.file = NO_ID;
    if (callee.file == NO_ID && reader->header.creator == BY_XDEBUG &&
        callee.function < reader->resolutions.count &&
        reader->resolutions.at[callee.function].is_known)
        return reader->resolutions.at[callee.function].level;

    if (callee.object == NO_ID)
        callee.object = reader->object;
    if (callee.file == NO_ID)
        callee.file = reader->file;
    return resolve(reader, callee);
}

static uint64_t last_address(const struct callgrind_reader *reader)
{
    return reader->last_position[reader->header.address_column];
}

static inline uint32_t known_line(const struct callgrind_reader *reader, uint64_t line)
{
    return reader->position.file && line <= UINT32_MAX ? (uint32_t)line : 0;
}

static inline uint64_t known_address(const struct callgrind_reader *reader, uint64_t address)
{
    return reader->position.binary ? address : 0;
}

static const char *read_positions(struct callgrind_reader *reader, const char *at)
{
    const struct header *header = &reader->header;
    for (unsigned column = 0; column < header->position_count; column++) {
        at = scan_position(skip_blanks(at), &reader->last_position[column]);
        if (!at || (unsigned char)*at > ' ')
            return NULL;
    }

    reader->position.line = known_line(reader, reader->last_position[header->line_column]);
    reader->position.address = known_address(reader, last_address(reader));
    return at;
}

static void defer_call(struct callgrind_reader *reader, const struct costs *costs)
{
    struct deferred_call call = {.caller = reader->sums.block,
                                 .position = reader->position,
                                 .callee = reader->callee,
                                 .target = reader->call_target,
                                 .cost = costs->count ? costs->at[0] : 0};
    call.callee.object = reader->object;
    if (call.callee.file == NO_ID)
        call.callee.file = reader->file;

    vec_push(&reader->deferred.all, call);
    reader->callee.file = NO_ID;
}

void callgrind_add_deferred_calls(struct callgrind_reader *reader)
{
    for (size_t i = 0; i < reader->deferred.all.count; i++) {
        const struct deferred_call *call = &reader->deferred.all.at[i];
        const struct naming callee = deferred_callee(&reader->deferred, call, &reader->functions);
        const struct costs costs = {.at = {call->cost}, .count = 1};

        sums_begin_block(&reader->sums, call->caller);
        sums_add_call(&reader->sums, &call->position, resolve(reader, callee), 0, &costs);
    }
}

static bool add_call(struct callgrind_reader *reader, int64_t count, const struct costs *costs)
{
    if (reader->callee.function == NO_ID)
        return false;

    /* pprof knows no counts, and writes 0 for each. */
    if (count == 0 && reader->callee.object == NO_ID &&
        callgrind_may_be_from_pprof(&reader->header))
        defer_call(reader, costs);
    else
        sums_add_call(&reader->sums, &reader->position, take_callee(reader), count, costs);
    return true;
}

/* Short decimal costs, each after one space. Returns what follows the line's break, or NULL. */
static inline const char *scan_usual_costs(const char *at, metric_id most, struct costs *costs)
{
    metric_id count = 0;
    while (*at == ' ') {
        const char *const digits = ++at;
        if (count == most || !is_digit(*at))
            return NULL;

        uint64_t cost = 0;
        at = scan_digits(at, &cost);
        if (at - digits > SAFE_LENGTH)
            return NULL;
        costs->at[count++] = (int64_t)cost;
    }

    costs->count = count;
    return *at == '\n' ? at + 1 : NULL;
}

/* A line's number, perhaps after an address. */
static bool has_usual_columns(const struct header *header)
{
    const bool has_address = header->address_column == 0;
    return header->line_column == has_address && header->position_count == 1U + has_address &&
           !header->is_reordered;
}

/* Most lines are self costs that follow another, so those are taken straight from the window, for
 * as long as they are written as Valgrind writes them. A 29 MB file loads in 0.7 of the time. */
static void take_usual_lines(struct callgrind_reader *reader)
{
    const struct header *header = &reader->header;
    struct input *input = reader->load->input;
    uint64_t *const last_line = &reader->last_position[header->line_column];

    for (const char *at = input->at;; input->at = at, input->line++) {
        uint64_t address = last_address(reader), line = *last_line;
        if (header->address_column == 0) {
            at = scan_position(at, &address);
            if (!at || *at++ != ' ')
                return;
        }

        struct costs costs;
        at = scan_position(at, &line);
        if (at)
            at = scan_usual_costs(at, header->column_count, &costs);
        if (!at)
            return;

        reader->last_position[0] = address; /* unless that column is the line's */
        *last_line = line;
        sums_add_next_self(&reader->sums, known_line(reader, line), known_address(reader, address),
                           &costs);
    }
}

bool callgrind_read_cost_line(struct callgrind_reader *reader, struct text line)
{
    const int64_t calls = reader->pending_calls;
    const uint64_t address_before = last_address(reader);
    reader->pending_calls = -1;

    const char *after = read_positions(reader, line.at);
    struct costs costs;
    if (!after || reader->sums.block.vertex == NO_ID ||
        !callgrind_read_costs(&reader->header, text_between(after, text_end(line)), &costs))
        return false;
    if (calls >= 0)
        return add_call(reader, calls, &costs);

    const bool may_go_on = sums_add_self(&reader->sums, &reader->position, &costs);
    if (callgrind_may_be_from_pprof(&reader->header)) {
        deferred_note_function(&reader->deferred, reader->block, last_address(reader));
        reader->previous_address = address_before;
    } else if (may_go_on && has_usual_columns(&reader->header)) {
        take_usual_lines(reader);
    }
    return true;
}

static void enter_file(struct callgrind_reader *reader, uint32_t file)
{
    if (file == reader->file)
        return;
    const struct text path = name_table_known(&reader->files, file);
    reader->file = file;
    reader->position.file = path.length ? functions_keep(reader->load->functions, path) : NULL;
}

static void begin_source_file(struct callgrind_reader *reader, uint32_t file)
{
    reader->function_file = file;
    enter_file(reader, file);
}

/* Valgrind's addresses count as the object's own symbols do. pprof's are as it was loaded, which
 * the file does not tell, so they are of no use. */
static void enter_object(struct callgrind_reader *reader, uint32_t object)
{
    const struct text path = name_table_known(&reader->objects, object);
    const bool has_addresses =
        reader->header.creator == BY_CALLGRIND && reader->header.address_column != POSITION_LIMIT;

    reader->object = object;
    reader->position.binary = NULL;
    if (path.length && has_addresses)
        reader->position.binary = functions_keep(reader->load->functions, path);
}

/* A converter for Python's lsprof writes fi= where it means fl=. */
static void enter_function(struct callgrind_reader *reader, uint32_t name)
{
    if (reader->function_file != NO_ID)
        enter_file(reader, reader->function_file);
    reader->block = (struct naming){reader->object, reader->file, name};
    sums_begin_block(&reader->sums, resolve(reader, reader->block));
    reader->pending_calls = -1;
    reader->header.has_body = reader->header.has_unchecked_body = true;
    reader->in_first_main =
        !reader->has_main && text_is(reader->functions.names.texts.at[name], "{main}");
    reader->has_main |= reader->in_first_main;
}

/* Even after a damaged count, the next line is a call's cost and must not pass for a self cost. */
static bool expect_call(struct callgrind_reader *reader, struct text value)
{
    int64_t count;
    const bool sound = text_to_integer(text_take_word(&value), &count) && count >= 0;
    reader->pending_calls = sound ? count : 0;

    /* pprof's targets are relative to the cost line before the caller's, against the manual. */
    if (callgrind_may_be_from_pprof(&reader->header)) {
        reader->call_target = reader->previous_address;
        scan_position(skip_blanks(value.at), &reader->call_target);
    }
    return sound;
}

bool callgrind_read_setting(struct callgrind_reader *reader, struct text key, struct text value)
{
    if (text_is(key, "calls") || text_is(key, "rcalls"))
        return expect_call(reader, value);
    if (text_is(key, "cfn"))
        reader->callee.function = name_table_read(&reader->functions, value);
    else if (text_is(key, "cfi") || text_is(key, "cfl"))
        reader->callee.file = name_table_read(&reader->files, value);
    else if (text_is(key, "cob"))
        reader->callee.object = name_table_read(&reader->objects, value);
    else if (text_is(key, "fn"))
        enter_function(reader, name_table_read(&reader->functions, value));
    else if (text_is(key, "fl"))
        begin_source_file(reader, name_table_read(&reader->files, value));
    else if (text_is(key, "fi") || text_is(key, "fe"))
        enter_file(reader, name_table_read(&reader->files, value));
    else if (text_is(key, "ob"))
        enter_object(reader, name_table_read(&reader->objects, value));
    else if (text_is(key, "jfi"))
        name_table_read(&reader->files, value);
    else if (text_is(key, "jfn") || text_is(key, "frfn"))
        name_table_read(&reader->functions, value);
    else
        return text_is(key, "jump") || text_is(key, "jcnd");
    return true;
}

#include "formats/firefox/contents.h"

#include "base/arithmetic.h"
#include "formats/json/json.h"

static const struct {
    const char *table, *name;
} column_keys[COLUMN_COUNT] = {[SAMPLE_STACK] = {"samples", "stack"},
                               [SAMPLE_TIME] = {"samples", "time"},
                               [SAMPLE_TIME_DELTA] = {"samples", "timeDeltas"},
                               [SAMPLE_WEIGHT] = {"samples", "weight"},
                               [MARKER_NAME] = {"markers", "name"},
                               [MARKER_START] = {"markers", "startTime"},
                               [MARKER_END] = {"markers", "endTime"},
                               [MARKER_PHASE] = {"markers", "phase"},
                               [MARKER_OWN_NAME] = {"markers", "data"},
                               [STACK_FRAME] = {"stackTable", "frame"},
                               [STACK_PREFIX] = {"stackTable", "prefix"},
                               [STACK_PREFIX_OFFSET] = {"stackTable", "prefixOffset"},
                               [FRAME_LOCATION] = {"frameTable", "location"},
                               [FRAME_FUNCTION] = {"frameTable", "func"},
                               [FRAME_ADDRESS] = {"frameTable", "address"},
                               [FRAME_LINE] = {"frameTable", "line"},
                               [FRAME_LIBRARY] = {"frameTable", "lib"},
                               [FUNC_NAME] = {"funcTable", "name"},
                               [FUNC_RESOURCE] = {"funcTable", "resource"},
                               [FUNC_FILE] = {"funcTable", "fileName"},
                               [FUNC_SOURCE] = {"funcTable", "source"},
                               [FUNC_LINE] = {"funcTable", "lineNumber"},
                               [FUNC_COLUMN] = {"funcTable", "columnNumber"},
                               [RESOURCE_LIBRARY] = {"resourceTable", "lib"},
                               [RESOURCE_NAME] = {"resourceTable", "name"},
                               [RESOURCE_TYPE] = {"resourceTable", "type"},
                               [SOURCE_FILE] = {"sources", "filename"}};

struct reader {
    struct json json;
    struct firefox_contents *contents;
    struct buffer own_name;
    VEC(struct text) quoted_processes; /* before 2017 a child's profile was JSON inside a string */
};

/* A raw table, until both its schema and its rows are known. */
enum { MOST_POSITIONS = 16 };

struct raw_table {
    number_vec positions[MOST_POSITIONS];
    uint32_t position_of[COLUMN_COUNT]; /* plus one */
    size_t row_count;
};

static enum column find_column(const char *table, struct text name)
{
    enum column column = 0;
    while (column < COLUMN_COUNT && !(strcmp(column_keys[column].table, table) == 0 &&
                                      text_is(name, column_keys[column].name)))
        column++;
    return column;
}

/* NULL if the key names no table that is read. Unlike the key, the result lasts. */
static const char *find_table(struct text key)
{
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        if (text_is(key, column_keys[column].table))
            return column_keys[column].table;
    return NULL;
}

static double read_number(struct json *json)
{
    struct decimal number;
    if (!json_at_number(json))
        json_skip(json);
    else if (json_decimal(json, &number))
        return decimal_to_double(number);
    return NAN;
}

/* A string, or the digits of a number: ids have been both. */
static struct text read_text(struct reader *reader)
{
    struct json *json = &reader->json;
    struct text text = TEXT("");
    const bool is_number = json_at_number(json);
    if (is_number ? !json_extent(json, &text) : !json_string_if_any(json, &text))
        return TEXT("");

    text = arena_keep(&reader->contents->strings, text);
    if (is_number)
        json_skip(json);
    return text;
}

/* performance.measure() and samply's marker files give all their markers one name, and put the
 * program's own in the payload. */
static double read_payload(struct reader *reader)
{
    struct json *json = &reader->json;
    double name = NAN;
    bool has_own_name = false;
    reader->own_name.count = 0;

    for (struct text key, type; json_next_key(json, &key);) {
        if (text_is(key, "type"))
            has_own_name = json_string_if_any(json, &type) &&
                           (text_is(type, "UserTiming") || text_is(type, "SimpleMarker"));
        else if (!text_is(key, "name"))
            json_skip(json);
        else if (json_peek(json) == '"')
            json_string_into(json, &reader->own_name);
        else
            name = read_number(json);
    }

    if (!has_own_name)
        return NAN;
    if (reader->own_name.count == 0)
        return name;

    struct firefox_contents *contents = reader->contents;
    const size_t index = vec_push(&contents->own_names,
                                  arena_keep(&contents->strings, buffer_text(&reader->own_name)));
    return -1 - (double)index;
}

static double read_cell(struct reader *reader)
{
    return json_take(&reader->json, '{') ? read_payload(reader) : read_number(&reader->json);
}

/* The opening bracket has been taken. */
static void read_cells(struct reader *reader, number_vec *column)
{
    column->count = 0;
    while (json_next_item(&reader->json)) {
        const double cell = read_cell(reader);
        if (!reader->json.failed)
            vec_push(column, cell);
    }
}

static void pad(number_vec *column, size_t count)
{
    while (column->count < count)
        vec_push(column, NAN);
}

/* A row may stop early. The opening bracket of the list has been taken. */
static void read_rows(struct reader *reader, struct raw_table *raw)
{
    struct json *json = &reader->json;
    while (json_next_item(json) && json_open(json, '[')) {
        for (size_t position = 0; json_next_item(json); position++) {
            const double cell = read_cell(reader);
            if (position < MOST_POSITIONS && !isnan(cell)) {
                pad(&raw->positions[position], raw->row_count);
                vec_push(&raw->positions[position], cell);
            }
        }
        raw->row_count += !json->failed;
    }
}

static void read_schema(struct json *json, const char *table, struct raw_table *raw)
{
    if (!json_open_if_any(json, '{'))
        return;

    for (struct text key; json_next_key(json, &key);) {
        const enum column column = find_column(table, key);
        const double position = read_number(json);
        if (column < COLUMN_COUNT && position >= 0 && position < MOST_POSITIONS)
            raw->position_of[column] = (uint32_t)position + 1;
    }
}

static void take_raw_columns(struct tables *tables, struct raw_table *raw)
{
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        if (raw->position_of[column] == 0)
            continue;

        number_vec *cells = &raw->positions[raw->position_of[column] - 1];
        pad(cells, raw->row_count);
        cells->count = raw->row_count;

        vec_free(&tables->columns[column]);
        tables->columns[column] = *cells;
        *cells = (number_vec){0};
    }

    for (size_t position = 0; position < MOST_POSITIONS; position++)
        vec_free(&raw->positions[position]);
}

/* "data" is the rows of a raw table, and also a column of the processed markers. */
static void read_list(struct reader *reader, struct tables *tables, struct raw_table *raw,
                      enum column column, bool may_be_rows)
{
    if (!json_open_if_any(&reader->json, '['))
        return;

    if (column == COLUMN_COUNT || (may_be_rows && json_peek(&reader->json) == '['))
        read_rows(reader, raw);
    else
        read_cells(reader, &tables->columns[column]);
}

static void read_table(struct reader *reader, const char *table, struct tables *tables,
                       struct text *weight_type)
{
    struct json *json = &reader->json;
    struct raw_table raw = {0};
    if (!json_open_if_any(json, '{'))
        return;

    for (struct text key; json_next_key(json, &key);) {
        const enum column column = find_column(table, key);
        const bool is_data = text_is(key, "data");
        if (column < COLUMN_COUNT || is_data)
            read_list(reader, tables, &raw, column, is_data);
        else if (text_is(key, "schema"))
            read_schema(json, table, &raw);
        else if (text_is(key, "weightType") && weight_type)
            *weight_type = read_text(reader);
        else
            json_skip(json);
    }
    take_raw_columns(tables, &raw);
}

static void read_strings(struct reader *reader, struct tables *tables)
{
    if (!json_open_if_any(&reader->json, '['))
        return;

    while (json_next_item(&reader->json)) {
        const struct text string = read_text(reader);
        if (!reader->json.failed)
            vec_push(&tables->strings, string);
    }
}

static uint64_t read_address(struct json *json)
{
    const double address = read_number(json);
    return address >= 0 && address < 0x1p64 ? (uint64_t)address : 0;
}

static void read_libraries(struct reader *reader, struct tables *tables)
{
    struct json *json = &reader->json;
    if (!json_open_if_any(json, '['))
        return;

    while (json_next_item(json) && json_open(json, '{')) {
        struct library library = {.name = TEXT(""), .path = TEXT(""), .code_id = TEXT("")};
        for (struct text key; json_next_key(json, &key);) {
            if (text_is(key, "name"))
                library.name = read_text(reader);
            else if (text_is(key, "path"))
                library.path = read_text(reader);
            else if (text_is(key, "codeId"))
                library.code_id = read_text(reader);
            else if (text_is(key, "start"))
                library.start = read_address(json);
            else if (text_is(key, "end"))
                library.end = read_address(json);
            else if (text_is(key, "offset"))
                library.offset = read_address(json);
            else
                json_skip(json);
        }
        vec_push(&tables->libraries, library);
    }
}

/* For a key of a thread, of the file, or of its "shared". It skips any that is none of the tables.
 */
static void read_tables_field(struct reader *reader, struct text key, struct tables *tables,
                              struct text *weight_type)
{
    const char *table = find_table(key);
    if (table)
        read_table(reader, table, tables, weight_type);
    else if (text_is(key, "stringTable") || text_is(key, "stringArray"))
        read_strings(reader, tables);
    else if (text_is(key, "libs"))
        read_libraries(reader, tables);
    else
        json_skip(&reader->json);
}

static void read_thread(struct reader *reader, uint32_t process)
{
    const struct text none = TEXT("");
    struct listed_thread thread = {.process = process,
                                   .name = none,
                                   .id = none,
                                   .process_name = none,
                                   .process_id = none,
                                   .weight_type = none};

    for (struct text key; json_next_key(&reader->json, &key);) {
        if (text_is(key, "name"))
            thread.name = read_text(reader);
        else if (text_is(key, "tid"))
            thread.id = read_text(reader);
        else if (text_is(key, "processName"))
            thread.process_name = read_text(reader);
        else if (text_is(key, "pid"))
            thread.process_id = read_text(reader);
        else
            read_tables_field(reader, key, &thread.tables, &thread.weight_type);
    }
    vec_push(&reader->contents->threads, thread);
}

/* Takes the opening brace of the next item. Any other item is put aside or skipped. */
static bool open_item(struct reader *reader)
{
    if (json_peek(&reader->json) != '"')
        return json_open_if_any(&reader->json, '{');

    const struct text quoted = read_text(reader);
    if (quoted.length)
        vec_push(&reader->quoted_processes, quoted);
    return false;
}

static void read_threads(struct reader *reader, uint32_t process)
{
    if (!json_open_if_any(&reader->json, '['))
        return;

    while (json_next_item(&reader->json))
        if (open_item(reader))
            read_thread(reader, process);
}

static void read_meta(struct reader *reader, struct listed_process *process)
{
    struct json *json = &reader->json;
    if (!json_open_if_any(json, '{'))
        return;

    for (struct text key; json_next_key(json, &key);) {
        if (text_is(key, "interval")) {
            process->interval = read_number(json);
        } else if (text_is(key, "startTime")) {
            process->start_time = read_number(json);
        } else if (text_is(key, "product")) {
            process->product = read_text(reader);
        } else if (!text_is(key, "sampleUnits")) {
            json_skip(json);
        } else if (json_open_if_any(json, '{')) {
            while (json_next_key(json, &key)) {
                struct text ignored, *unit = text_is(key, "time") ? &process->time_unit : &ignored;
                *unit = read_text(reader);
            }
        }
    }
}

static void read_process_field(struct reader *reader, uint32_t index, struct text key)
{
    struct listed_process *process = &reader->contents->processes.at[index];
    if (text_is(key, "meta"))
        read_meta(reader, process);
    else if (text_is(key, "threads"))
        read_threads(reader, index);
    else if (!text_is(key, "shared"))
        read_tables_field(reader, key, &process->shared, NULL);
    else if (json_open_if_any(&reader->json, '{'))
        while (json_next_key(&reader->json, &key))
            read_tables_field(reader, key, &process->shared, NULL);
}

static uint32_t add_process(struct firefox_contents *contents)
{
    const struct listed_process process = {
        .interval = NAN, .start_time = NAN, .product = TEXT(""), .time_unit = TEXT("ms")};
    return (uint32_t)vec_push(&contents->processes, process);
}

/* Reads one profile, and those of the processes that are nested in it. */
static void read_processes(struct reader *reader)
{
    struct json *json = &reader->json;
    id_vec open = {0};
    bool in_list = false;    /* of the innermost one's processes; those around it are in theirs */
    bool is_wrapped = false; /* Firefox's older DevTools saved the profile under a key */
    vec_push(&open, add_process(reader->contents));
    json_open(json, '{');

    while (open.count && !json->failed) {
        struct text key;
        if (in_list && !json_next_item(json)) {
            in_list = false;
        } else if (in_list) {
            in_list = !open_item(reader);
            if (!in_list)
                vec_push(&open, add_process(reader->contents));
        } else if (!json_next_key(json, &key)) {
            const bool ends_wrapped = is_wrapped && open.count == 1;
            if (ends_wrapped)
                is_wrapped = false;
            else
                open.count--;
            in_list = !ends_wrapped;
        } else if (text_is(key, "profile") && open.count == 1 && !is_wrapped) {
            is_wrapped = json_open_if_any(json, '{');
        } else if (text_is(key, "processes")) {
            in_list = json_open_if_any(json, '[');
        } else {
            read_process_field(reader, *vec_last(&open), key);
        }
    }
    vec_free(&open);
}

struct text_feed {
    struct feed feed;
    struct text unread;
};

static size_t read_from_text(struct feed *feed, char *to, size_t room)
{
    struct text *unread = &((struct text_feed *)feed)->unread;
    const size_t count = MIN(room, unread->length);
    memcpy(to, unread->at, count);
    *unread = text_after(*unread, count);
    return count;
}

static void close_text(struct feed *feed)
{
    (void)feed;
}

static void read_quoted_process(struct reader *reader, struct text quoted, struct load *load)
{
    struct input_status status = {0};
    struct text_feed feed = {{read_from_text, close_text}, quoted};
    struct input *input = input_from(&feed.feed, &status);

    json_start(&reader->json, input);
    read_processes(reader);
    if (reader->json.failed)
        load_warn_at(load, WHOLE_FILE, "the profile of a child process is malformed");

    json_stop(&reader->json);
    input_close(input);
    error_clear(&status.failure);
}

void firefox_contents_read(struct firefox_contents *contents, struct load *load)
{
    *contents = (struct firefox_contents){0};
    struct reader reader = {.contents = contents};
    json_start_document(&reader.json, load->input);
    read_processes(&reader);

    contents->damaged = reader.json.failed;
    json_warn_at_end(&reader.json, load);
    json_stop(&reader.json);

    for (size_t i = 0; i < reader.quoted_processes.count; i++)
        read_quoted_process(&reader, reader.quoted_processes.at[i], load);
    vec_free(&reader.quoted_processes);
    vec_free(&reader.own_name);
}

static void free_tables(struct tables *tables)
{
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        vec_free(&tables->columns[column]);
    vec_free(&tables->strings);
    vec_free(&tables->libraries);
}

void firefox_contents_free(struct firefox_contents *contents)
{
    for (size_t i = 0; i < contents->processes.count; i++)
        free_tables(&contents->processes.at[i].shared);
    for (size_t i = 0; i < contents->threads.count; i++)
        free_tables(&contents->threads.at[i].tables);

    vec_free(&contents->processes);
    vec_free(&contents->threads);
    vec_free(&contents->own_names);
    arena_free(&contents->strings);
}

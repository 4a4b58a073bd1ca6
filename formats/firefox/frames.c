#include "formats/firefox/frames.h"

#include "formats/scan/scan.h"

#include <inttypes.h>

static struct functions *functions_of(const struct frame_namer *namer)
{
    return namer->scripts.functions;
}

static const char *kept(const struct frame_namer *namer, struct text path)
{
    return path.length ? functions_keep(functions_of(namer), path) : NULL;
}

/* Without a whole build id there is no telling whether the file is the one that ran. */
static bool read_build_id(struct text hex, struct build_id *id)
{
    enum { SHORTEST = 8, LONGEST = 64 };
    char bytes[LONGEST];
    const size_t size = hex.length / 2;
    if (hex.length % 2 != 0 || size < SHORTEST || size > LONGEST)
        return false;

    for (size_t i = 0; i < size; i++) {
        const int high = hex_value(hex.at[2 * i]), low = hex_value(hex.at[2 * i + 1]);
        if (high < 0 || low < 0)
            return false;
        bytes[i] = (char)(high * 16 + low);
    }
    *id = build_id_of((struct text){bytes, size});
    return true;
}

/* NULL if the file does not say enough to find it. */
static struct binary *binary_of(struct frame_namer *namer, const struct library *library)
{
    struct binary_request request = {.path = kept(namer, library->path)};
    if (!request.path || !read_build_id(library->code_id, &request.build_id))
        return NULL;

    namer->text.count = 0;
    buffer_add(&namer->text, library->code_id);
    buffer_add(&namer->text, library->path);
    const uint32_t index = interner_add(&namer->binary_keys, buffer_text(&namer->text));
    if (index == namer->opened.count)
        vec_push(&namer->opened, (struct opened_library){binary_open(&request)});
    return namer->opened.at[index].binary;
}

/* `offset` counts from where the library's first byte was loaded. False if it has no name. */
static bool add_symbols(struct frame_namer *namer, const struct library *library, uint64_t offset,
                        named_level_vec *levels)
{
    struct binary *binary = binary_of(namer, library);
    uint64_t base;
    if (!binary || !binary_address_of(binary, 0, &base))
        return false;

    const uint64_t address = base + offset;
    if (!binary_symbol_at(binary, address))
        return false;

    const struct code_owner owner = {binary, library->name, .path = kept(namer, library->path)};
    namer->code.functions = functions_of(namer);
    code_namer_add(&namer->code, &owner, address, levels);
    return true;
}

static void add_plain(struct frame_namer *namer, struct text name, struct text module,
                      named_level_vec *levels)
{
    const struct function function = {.symbol = name.length ? name : TEXT("(anonymous)"),
                                      .module = module};
    vec_push(levels,
             (struct named_level){.function = functions_add(functions_of(namer), &function)});
}

static void add_unnamed(struct frame_namer *namer, struct text name, const struct library *library,
                        named_level_vec *levels)
{
    interner_add(&namer->unnamed, library->name);
    add_plain(namer, name, library->name, levels);
}

/* `place` counts from 1. V8's frames are named in the same way, so the two can be compared. */
static void add_with_source(struct frame_namer *namer, struct call_frame place, struct text module,
                            uint32_t running_line, named_level_vec *levels)
{
    place.line--;
    place.column--;
    function_id id = call_frame_function(&namer->scripts, &place, module);

    struct frame frame = {0};
    if (running_line != NO_ID && running_line > 0) {
        frame.file = kept(namer, function_file(function_at(functions_of(namer), id)));
        frame.line = frame.file ? running_line : 0;
    }
    vec_push(levels, (struct named_level){id, frame});
}

static const struct tables *library_holder(struct thread_tables tables)
{
    return tables.own->libraries.count ? tables.own : tables.shared;
}

static bool read_bare_address(struct text name, uint64_t *address)
{
    return text_take(&name, "0x") && take_hexadecimal(&name, address) && name.length == 0;
}

/* Gecko records return addresses, which may be past the end of the line that made the call. */
static void add_raw_address(struct frame_namer *namer, const struct tables *holder,
                            struct text name, uint64_t address, bool is_leaf,
                            named_level_vec *levels)
{
    for (size_t i = 0; i < holder->libraries.count; i++) {
        const struct library *library = &holder->libraries.at[i];
        if (address < library->start || address >= library->end)
            continue;

        const uint64_t offset = address - library->start + library->offset;
        if (add_symbols(namer, library, is_leaf ? offset : offset - 1, levels))
            return;

        /* The offset, unlike the address, is the same in every process and run. */
        char *offset_name = string_printf("0x%" PRIx64, offset);
        add_unnamed(namer, text_of(offset_name), library, levels);
        free(offset_name);
        return;
    }
    add_plain(namer, name, TEXT(""), levels);
}

/* Removes ":12" from the end. */
static bool take_position(struct text *text, int64_t *number)
{
    struct text rest = *text;
    if (!text_to_integer(take_last_digits(&rest), number) || !text_drop(&rest, ":") ||
        rest.length == 0)
        return false;
    *text = rest;
    return true;
}

/* "name (url:12:3)[7]" or "url:12", where the column and the source's index may be missing. */
static bool parse_script(struct text location, struct call_frame *place)
{
    struct text rest = location;
    if (text_drop(&rest, "]") && take_last_digits(&rest).length && text_drop(&rest, "["))
        location = rest;
    *place = (struct call_frame){.name = TEXT("")};

    if (text_drop(&location, ")")) {
        const char *bracket = NULL;
        for (rest = location; text_find(rest, " (");
             rest = text_between(bracket + 1, text_end(rest)))
            bracket = text_find(rest, " (");
        if (!bracket)
            return false;
        place->name = text_between(location.at, bracket);
        location = text_between(bracket + 2, text_end(location));
    } else if (text_find(location, " ")) {
        return false;
    }

    int64_t last;
    if (!take_position(&location, &last))
        return false;
    if (take_position(&location, &place->line))
        place->column = last;
    else
        place->line = last;

    place->url = location;
    return true;
}

static void add_raw_frame(struct frame_namer *namer, struct thread_tables tables, uint32_t frame,
                          struct text location, bool is_leaf, named_level_vec *levels)
{
    uint64_t address;
    struct call_frame place;
    const char *in = text_find(location, " (in ");

    if (read_bare_address(location, &address)) {
        add_raw_address(namer, library_holder(tables), location, address, is_leaf, levels);
    } else if (in && text_find(text_between(in, text_end(location)), ")")) {
        struct text library = text_between(in + strlen(" (in "), text_end(location));
        add_plain(namer, text_between(location.at, in), text_take_until(&library, ')'), levels);
    } else if (parse_script(location, &place)) {
        add_with_source(namer, place, TEXT(""), tables_index(tables, FRAME_LINE, frame), levels);
    } else {
        add_plain(namer, location, TEXT(""), levels);
    }
}

/* NULL if it is in none. */
static const struct library *library_of(struct thread_tables tables, uint32_t frame,
                                        uint32_t function)
{
    uint32_t index = tables_index(tables, FRAME_LIBRARY, frame);
    if (index == NO_ID)
        index =
            tables_index(tables, RESOURCE_LIBRARY, tables_index(tables, FUNC_RESOURCE, function));

    const struct tables *holder = library_holder(tables);
    return index < holder->libraries.count ? &holder->libraries.at[index] : NULL;
}

static struct text module_of(struct thread_tables tables, const struct library *library,
                             uint32_t function)
{
    enum { LIBRARY_RESOURCE = 1 };
    if (library)
        return library->name;

    const uint32_t resource = tables_index(tables, FUNC_RESOURCE, function);
    const struct text name = tables_string(tables, RESOURCE_NAME, resource);
    return name.at && tables_index(tables, RESOURCE_TYPE, resource) == LIBRARY_RESOURCE ? name
                                                                                        : TEXT("");
}

static int64_t position_of(struct thread_tables tables, enum column column, uint32_t function)
{
    const uint32_t position = tables_index(tables, column, function);
    return position == NO_ID ? 0 : position;
}

/* The addresses of callers have already been moved back into their calls. */
static void add_processed_frame(struct frame_namer *namer, struct thread_tables tables,
                                uint32_t frame, uint32_t function, struct text name,
                                named_level_vec *levels)
{
    const struct library *library = library_of(tables, frame, function);
    const uint32_t offset = tables_index(tables, FRAME_ADDRESS, frame);
    uint64_t written;
    if (library && offset != NO_ID && read_bare_address(name, &written)) {
        if (!add_symbols(namer, library, offset, levels))
            add_unnamed(namer, name, library, levels);
        return;
    }

    struct text file = tables_string(tables, FUNC_FILE, function);
    if (!file.at)
        file = tables_string(tables, SOURCE_FILE, tables_index(tables, FUNC_SOURCE, function));
    const struct text module = module_of(tables, library, function);
    if (file.length == 0) {
        add_plain(namer, name, module, levels);
        return;
    }

    const struct call_frame place = {name, file, position_of(tables, FUNC_LINE, function),
                                     position_of(tables, FUNC_COLUMN, function)};
    add_with_source(namer, place, module, tables_index(tables, FRAME_LINE, frame), levels);
}

void frame_namer_add(struct frame_namer *namer, struct thread_tables tables, uint32_t frame,
                     bool is_leaf, named_level_vec *levels)
{
    const struct text location = tables_string(tables, FRAME_LOCATION, frame);
    const uint32_t function = tables_index(tables, FRAME_FUNCTION, frame);
    const struct text name = tables_string(tables, FUNC_NAME, function);

    if (location.at) {
        add_raw_frame(namer, tables, frame, location, is_leaf, levels);
    } else if (name.at) {
        add_processed_frame(namer, tables, frame, function, name, levels);
    } else {
        namer->incomplete = true;
        add_plain(namer, TEXT("[unknown]"), TEXT(""), levels);
    }
}

void frame_namer_free(struct frame_namer *namer)
{
    for (size_t i = 0; i < namer->opened.count; i++)
        binary_close(namer->opened.at[i].binary);

    call_frames_free(&namer->scripts);
    interner_free(&namer->binary_keys);
    vec_free(&namer->opened);
    interner_free(&namer->unnamed);
    code_namer_free(&namer->code);
    vec_free(&namer->text);
}

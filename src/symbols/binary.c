#include "symbols/binary_parts.h"
#include "symbols/elf_symbols.h"
#include "symbols/listed_symbols.h"
#include "symbols/search.h"

static bool is_stripped(const struct binary *binary)
{
    return !binary->file.has_symbol_table && !binary->debug_file.has_symbol_table &&
           !elf_file_has(&binary->file, ".gnu_debugdata");
}

struct binary *binary_open(const struct binary_request *request)
{
    struct binary *binary = memory_zeroed(1, sizeof *binary);
    binary->aliases = request->aliases;
    binary->status = search_binary(&binary->file, request);
    if (binary->status != BINARY_FOUND)
        return binary;

    if (!elf_file_has_dwarf(&binary->file))
        search_debug_file(&binary->debug_file, &binary->file, request);
    if (is_stripped(binary))
        binary->status = BINARY_STRIPPED;

    const struct elf_file *described = &binary->file;
    if (elf_file_has_dwarf(&binary->debug_file))
        described = &binary->debug_file;
    binary->debug_info = debug_info_open(described, &binary->symbols, request->symfs);
    return binary;
}

struct binary *binary_open_kernel(const struct kernel_request *request)
{
    struct binary *binary = memory_zeroed(1, sizeof *binary);
    binary->status = listed_symbols_of_kernel(&binary->symbols, request);
    binary->has_read_symbols = true;
    return binary;
}

struct binary *binary_open_jit(uint32_t pid, const char *symfs)
{
    struct binary *binary = memory_zeroed(1, sizeof *binary);
    binary->status = listed_symbols_of_jit(&binary->symbols, pid, symfs);
    binary->has_read_symbols = true;
    return binary;
}

void binary_close(struct binary *binary)
{
    if (!binary)
        return;

    unwind_rules_free(&binary->unwind_rules);
    debug_info_close(binary->debug_info);
    symbol_table_free(&binary->symbols);
    elf_file_close(&binary->embedded_file);
    elf_file_close(&binary->debug_file);
    elf_file_close(&binary->file);
    free(binary);
}

enum binary_status binary_status(const struct binary *binary)
{
    return binary->status;
}

const char *binary_path(const struct binary *binary)
{
    return binary->file.path;
}

struct binary_target binary_target(const struct binary *binary)
{
    return binary->file.target;
}

bool binary_address_of(const struct binary *binary, uint64_t offset, uint64_t *address)
{
    for (size_t i = 0; i < binary->file.segments.count; i++) {
        const struct elf_segment *segment = &binary->file.segments.at[i];
        if (offset >= segment->offset && offset - segment->offset < segment->size) {
            *address = segment->address + (offset - segment->offset);
            return true;
        }
    }
    return false;
}

struct text binary_code_at(const struct binary *binary, uint64_t address)
{
    const struct text bytes = elf_file_bytes(&binary->file);
    for (size_t i = 0; i < binary->file.segments.count; i++) {
        const struct elf_segment *segment = &binary->file.segments.at[i];
        if (segment->offset > bytes.length || address < segment->address)
            continue;

        const uint64_t size = MIN(segment->size, bytes.length - segment->offset);
        const uint64_t skipped = address - segment->address;
        if (skipped < size)
            return (struct text){bytes.at + segment->offset + skipped, (size_t)(size - skipped)};
    }
    return TEXT("");
}

const struct symbol_table *binary_symbols(struct binary *binary)
{
    if (binary->has_read_symbols)
        return &binary->symbols;

    binary->has_read_symbols = true;
    elf_symbols_add(&binary->symbols, &binary->file, &binary->debug_file, &binary->embedded_file,
                    binary->aliases);
    if (binary->aliases == ALIAS_AS_PERF)
        elf_symbols_add_stubs(&binary->symbols, &binary->file);
    symbol_table_settle(&binary->symbols, binary->aliases);
    return &binary->symbols;
}

const struct symbol *binary_symbol_at(struct binary *binary, uint64_t address)
{
    return symbol_table_at(binary_symbols(binary), address);
}

void binary_frames_at(struct binary *binary, uint64_t address, source_frames *frames)
{
    binary_symbols(binary);
    debug_info_frames_at(binary->debug_info, address, frames);
}

void binary_add_location(struct buffer *out, struct binary *binary, const struct symbol *symbol)
{
    const struct source_place place = debug_info_entry_place(binary->debug_info, symbol->address);
    if (place.file)
        buffer_printf(out, "%s:%u", place.file, place.line);
    else if (symbol->file)
        buffer_add_string(out, symbol->file);
}

/* Lets tests/symbols ask the library about binaries that it has compiled.
 *
 *   unit_tests symbolize PATH BUILD-ID SYMFS   Prints the status, and then a line for each address
 * on standard input: the symbol and each frame. unit_tests unwind PATH x86-64|aarch64 MASK Reads
 * the registers and then the stack from standard input, and prints each frame's symbol and the end.
 *
 * An empty BUILD-ID or SYMFS stands for none. */
#include "symbols/unwind.h"
#include "tests/unit/suites.h"

#include <inttypes.h>
#include <stdio.h>

static const char *or_empty(const char *string)
{
    return string ? string : "";
}

static struct build_id parse_build_id(const char *hex)
{
    struct build_id id = {0};
    for (; id.size < BUILD_ID_LIMIT && hex[0] && hex[1]; hex += 2)
        id.bytes[id.size++] = (unsigned char)strtoul((char[]){hex[0], hex[1], 0}, NULL, 16);
    return id;
}

static void print_address(struct binary *binary, uint64_t address, source_frames *frames)
{
    const struct symbol *symbol = binary_symbol_at(binary, address);
    printf("%s", symbol ? symbol->name : "");

    binary_frames_at(binary, address, frames);
    for (size_t i = 0; i < frames->count; i++) {
        const struct source_frame *frame = &frames->at[i];
        printf("\t%s\t%s\t%u\t%s\t%u", or_empty(frame->function), or_empty(frame->at.file),
               frame->at.line, or_empty(frame->declared.file), frame->declared.line);
    }
    printf("\n");
}

static void probe_symbols(char **arguments)
{
    static const char *const statuses[] = {"found",   "stripped", "missing",
                                           "rebuilt", "not ELF",  "unsupported"};
    const char *symfs = *arguments[2] ? arguments[2] : NULL;
    struct binary *binary = binary_open(
        &(struct binary_request){arguments[0], parse_build_id(arguments[1]), .symfs = symfs});
    printf("%s\n", statuses[binary_status(binary)]);

    source_frames frames = {0};
    for (char line[32]; fgets(line, sizeof line, stdin);)
        print_address(binary, strtoull(line, NULL, 16), &frames);
    vec_free(&frames);
    binary_close(binary);
}

/* The binary is taken to be loaded at its own addresses. */
static bool print_frame(void *binary, uint64_t address, struct code_place *place)
{
    *place = (struct code_place){binary, address};
    const struct symbol *symbol = binary_symbol_at(binary, address);
    if (symbol)
        printf("%s+%" PRIu64 "\n", symbol->name, address - symbol->address);
    return symbol || binary_code_at(binary, address).length;
}

static void probe_unwinder(char **arguments)
{
    static const char *const ends[] = {"complete", "ran out", "no rule"};
    static char input[1 << 17];
    const size_t size = fread(input, 1, sizeof input, stdin);

    struct thread_state state = {.register_mask = strtoull(arguments[2], NULL, 16)};
    state.processor = strcmp(arguments[1], "aarch64") == 0 ? PROCESSOR_AARCH64 : PROCESSOR_X86_64;
    const size_t register_bytes = 8 * (size_t)__builtin_popcountll(state.register_mask);
    state.registers = (struct text){input, MIN(size, register_bytes)};
    state.stack = text_between(text_end(state.registers), input + size);

    struct binary *binary = binary_open(&(struct binary_request){.path = arguments[0]});
    printf("%s\n", ends[unwind(&state, print_frame, binary)]);
    binary_close(binary);
}

int binary_probe(int count, char **arguments)
{
    if (count == 4 && strcmp(arguments[0], "symbolize") == 0)
        probe_symbols(arguments + 1);
    else if (count == 4 && strcmp(arguments[0], "unwind") == 0)
        probe_unwinder(arguments + 1);
    else
        return 2;
    return 0;
}

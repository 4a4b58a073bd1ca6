/* A libFuzzer harness for src/symbols; `scripts/fuzz binary` runs it. The input is an ELF file, and
 * its last bytes serve as the registers and the stack of a thread too. */
#include "symbols/unwind.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

enum { REGISTERS = 33, STACK_WORDS = 64, STACK_START = 0x7ff000 };

struct process {
    struct binary *binary;
    source_frames frames;
};

/* Every address is led into some function, so that random words make deep stacks. */
static bool visit(void *context, uint64_t address, struct code_place *place)
{
    struct process *process = context;
    const struct symbol_table *table = binary_symbols(process->binary);
    if (table->symbols.count) {
        const struct symbol *symbol = &table->symbols.at[address % table->symbols.count];
        address = symbol->address + (address >> 8) % MAX(symbol->size, 1);
    }

    *place = (struct code_place){process->binary, address};
    binary_symbol_at(process->binary, address);
    binary_frames_at(process->binary, address, &process->frames);
    const struct text code = binary_code_at(process->binary, address);
    return code.length && code.at[code.length - 1] != 'x';
}

static void unwind_from(struct process *process, const uint8_t *bytes, size_t size, uint64_t salt)
{
    /* Half of the words point into the stack. */
    uint64_t words[REGISTERS + STACK_WORDS];
    for (size_t i = 0; i < LENGTH(words); i++) {
        const uint64_t byte = bytes[size - 1 - i % size] + salt * (i + 1);
        words[i] = byte % 2 ? byte * 0x9e3779b97f4a7c15U : STACK_START + byte % 256 * 4;
    }

    const bool is_arm = binary_target(process->binary).machine == MACHINE_AARCH64;
    words[is_arm ? 31 : 7] = STACK_START;
    char *stack = memory_copy(words + REGISTERS, STACK_WORDS, sizeof *words);
    const struct thread_state state = {
        .processor = is_arm ? PROCESSOR_AARCH64 : PROCESSOR_X86_64,
        .register_mask = ~(uint64_t)bytes[size - 1] << 1 | 1,
        .registers = {(const char *)words, REGISTERS * sizeof *words},
        .stack = {stack, STACK_WORDS * sizeof *words}};
    unwind(&state, visit, process);
    free(stack);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const int descriptor = memfd_create("binary", 0);
    if (descriptor < 0 || pwrite(descriptor, bytes, size, 0) != (ssize_t)size)
        abort();

    char *path = string_printf("/proc/self/fd/%d", descriptor);
    struct process process = {.binary = binary_open(&(struct binary_request){.path = path})};
    for (uint64_t salt = 0; size && salt < 16; salt++)
        unwind_from(&process, bytes, size, salt);

    vec_free(&process.frames);
    binary_close(process.binary);
    free(path);
    close(descriptor);
    return 0;
}

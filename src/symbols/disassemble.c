#include "symbols/disassemble.h"

#ifdef HAVE_CAPSTONE

#include "base/progress.h"
#include "formats/scan/scan.h"
#include "names/demangle.h"
#include "names/haskell.h"
#include "symbols/capstone_library.h"

#if CS_API_MAJOR >= 6
#define CS_ARCH_ARM64 CS_ARCH_AARCH64
#endif

struct decoder {
    struct binary *binary;
    const struct symbol *symbol;
    bool is_x86;
    struct capstone_library library;
    csh capstone;
    cs_insn *decoded;
    struct buffer text;
};

static bool start(struct decoder *decoder)
{
    const struct binary_target target = binary_target(decoder->binary);
    cs_arch architecture = CS_ARCH_X86;
    cs_mode mode = target.machine == MACHINE_X86 ? CS_MODE_32 : CS_MODE_64;
    if (target.machine == MACHINE_AARCH64) {
        architecture = CS_ARCH_ARM64;
        mode = CS_MODE_LITTLE_ENDIAN;
    } else if (target.machine != MACHINE_X86 && target.machine != MACHINE_X86_64) {
        return false;
    }
    if (decoder->library.cs_open(architecture, mode, &decoder->capstone) != CS_ERR_OK)
        return false;

    decoder->is_x86 = architecture == CS_ARCH_X86;
    if (decoder->is_x86)
        decoder->library.cs_option(decoder->capstone, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
    decoder->library.cs_option(decoder->capstone, CS_OPT_DETAIL, CS_OPT_ON);
    decoder->decoded = memory_checked(decoder->library.cs_malloc(decoder->capstone));
    return true;
}

/* The bytes that say which memory an x86 instruction reads, from its ModRM byte on. */
static size_t operand_size(const uint8_t *modrm)
{
    const unsigned mode = modrm[0] >> 6;
    const bool has_index = mode != 3 && (modrm[0] & 7) == 4;
    const unsigned base = modrm[has_index] & 7;

    size_t size = has_index ? 2 : 1;
    if (mode == 1)
        size += 1;
    else if (mode == 2 || (mode == 0 && base == 5))
        size += 4;
    return size;
}

/* Capstone does not know the newer vector instructions, which the C library's string functions are
 * full of. They have a regular encoding, so the listing can keep in step after one. */
static size_t x86_unknown_size(struct text code)
{
    enum { VEX_2 = 0xc5, VEX_3 = 0xc4, EVEX = 0x62 };
    uint8_t bytes[8] = {0};
    memcpy(bytes, code.at, MIN(code.length, sizeof bytes));

    size_t prefix = 2;
    unsigned map = 1;
    if (bytes[0] == VEX_3 || bytes[0] == EVEX) {
        prefix = bytes[0] == EVEX ? 4 : 3;
        map = bytes[1] & 7;
    } else if (bytes[0] != VEX_2) {
        return 1;
    }

    const uint8_t opcode = bytes[prefix];
    const bool has_immediate =
        map == 3 || (map == 1 && ((opcode & 0xfc) == 0x70 || (opcode >= 0xc2 && opcode <= 0xc6)));
    return prefix + 1 + operand_size(&bytes[prefix + 1]) + has_immediate;
}

static size_t add_unknown(struct decoder *decoder, struct text code)
{
    const size_t whole = decoder->is_x86 ? x86_unknown_size(code) : 4;
    const size_t size = MIN(whole, code.length);
    buffer_add_string(&decoder->text, "(not decoded)");
    for (size_t i = 0; i < size; i++)
        buffer_printf(&decoder->text, " %02x", (unsigned char)code.at[i]);
    return size;
}

/* Where a direct branch leads is its last operand. */
static const struct symbol *branch_target(const struct decoder *decoder)
{
    const cs_insn *decoded = decoder->decoded;
    if (!decoder->library.cs_insn_group(decoder->capstone, decoded, CS_GRP_BRANCH_RELATIVE))
        return NULL;

    struct text operands = text_of(decoded->op_str);
    struct text last = text_take_last_word(&operands);
    text_take(&last, "#");

    uint64_t address = 0;
    if (!text_take(&last, "0x") || !take_hexadecimal(&last, &address))
        return NULL;
    return binary_symbol_at(decoder->binary, address);
}

static void add_name(struct buffer *out, struct text symbol)
{
    struct buffer name = {0};
    const bool is_decoded =
        (looks_mangled(symbol) && demangle(&name, symbol, WITHOUT_PARAMETERS)) ||
        (haskell_may_be_symbol(symbol) && haskell_decode_symbol(&name, symbol));
    buffer_add_string(out, " <");
    buffer_add(out, is_decoded ? buffer_text(&name) : symbol);
    buffer_add_byte(out, '>');
    vec_free(&name);
}

/* Writes the first instruction of `code` as the decoder's text, and returns its size. */
static size_t decode(struct decoder *decoder, struct text code, uint64_t address)
{
    decoder->text.count = 0;
    const uint8_t *bytes = (const uint8_t *)code.at;
    size_t left = code.length;
    if (!decoder->library.cs_disasm_iter(decoder->capstone, &bytes, &left, &address,
                                         decoder->decoded))
        return add_unknown(decoder, code);

    buffer_printf(&decoder->text, "%-7s %s", decoder->decoded->mnemonic, decoder->decoded->op_str);
    const struct symbol *target = branch_target(decoder);
    if (target && target != decoder->symbol)
        add_name(&decoder->text, text_of(target->name));
    return decoder->decoded->size;
}

bool disassemble(struct binary *binary, const struct symbol *symbol, instruction_vec *instructions,
                 struct arena *strings, struct error *error)
{
    struct text code = binary_code_at(binary, symbol->address);
    code.length = (size_t)MIN(code.length, symbol->size);
    if (!code.length)
        return fail(error, "The program's file does not hold this function's code");

    struct decoder decoder = {.binary = binary, .symbol = symbol};
    if (!capstone_library_load(&decoder.library, error))
        return false;
    if (!start(&decoder))
        return fail(error, "Only code for x86 and AArch64 can be disassembled");

    for (size_t done = 0; done < code.length && progress_step(instructions->count, 0);) {
        const uint64_t address = symbol->address + done;
        const size_t size = decode(&decoder, text_after(code, done), address);
        const struct text text = arena_keep(strings, text_trim(buffer_text(&decoder.text)));
        vec_push(instructions, (struct instruction){address, (uint32_t)size, text.at});
        done += size;
    }

    vec_free(&decoder.text);
    decoder.library.cs_free(decoder.decoded, 1);
    decoder.library.cs_close(&decoder.capstone);
    return !progress_cancelled() || fail(error, "Cancelled");
}

#else

bool disassemble(struct binary *binary, const struct symbol *symbol, instruction_vec *instructions,
                 struct arena *strings, struct error *error)
{
    (void)binary, (void)symbol, (void)instructions, (void)strings;
    return fail(error, "This proftui was built without Capstone, so it cannot disassemble");
}

#endif

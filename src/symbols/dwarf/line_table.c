#include "symbols/dwarf/line_table.h"

#include "symbols/elf_file.h"

#ifdef HAVE_DWARF

#include "formats/scan/bytes.h"

#include <dwarf.h>

struct reader {
    const struct line_sections *sections;
    struct line_table *table;
    struct bytes bytes;
    VEC(const char *) folders;

    /* From the header: */
    unsigned offset_size, version;
    unsigned instruction_size, line_range, first_special;
    int line_base;
    struct text operand_counts; /* of the standard opcodes, from 1 on */

    struct line_row state;
    size_t sequence_start;
};

static unsigned take_byte(struct bytes *bytes)
{
    return (unsigned)bytes_unsigned(bytes, 1);
}

/* The low 32 bits of an SLEB128 number. */
static uint32_t take_signed(struct bytes *bytes)
{
    uint32_t value = 0;
    unsigned shift = 0, byte;
    do {
        byte = take_byte(bytes);
        if (shift < 32) {
            value |= (byte & 0x7f) << shift;
            shift += 7;
        }
    } while (byte & 0x80);

    if (byte & 0x40 && shift < 32)
        value |= UINT32_MAX << shift;
    return value;
}

static struct bytes take_part(struct bytes *bytes, uint64_t size)
{
    struct bytes part = bytes_of(bytes_take(bytes, size));
    part.big_endian = bytes->big_endian;
    return part;
}

static const char *take_string(struct bytes *bytes)
{
    const struct text string = bytes_string(bytes);
    return string.length ? string.at : NULL;
}

static const char *string_in(struct text section, uint64_t offset)
{
    struct bytes bytes = bytes_of(section);
    bytes_take(&bytes, offset);
    return take_string(&bytes);
}

/* Two lists that each end with an empty name. Their numbers start from 1. */
static void read_files_before_5(struct reader *reader, struct bytes *header)
{
    vec_push(&reader->folders, NULL);
    for (const char *folder; (folder = take_string(header));)
        vec_push(&reader->folders, folder);

    vec_push(&reader->table->files, (struct line_file){0});
    for (struct line_file file = {0}; (file.name = take_string(header));) {
        const uint64_t folder = bytes_varint(header);
        bytes_varint(header); /* its time */
        bytes_varint(header); /* its size */
        file.folder = folder < reader->folders.count ? reader->folders.at[folder] : NULL;
        vec_push(&reader->table->files, file);
    }
}

struct field {
    const char *string;
    uint64_t number;
};

static struct field take_field(const struct reader *reader, struct bytes *header, uint64_t form)
{
    struct field field = {0};
    switch (form) {
    case DW_FORM_string:
        field.string = take_string(header);
        break;
    case DW_FORM_line_strp:
        field.string =
            string_in(reader->sections->line_strings, bytes_unsigned(header, reader->offset_size));
        break;
    case DW_FORM_strp:
        field.string =
            string_in(reader->sections->strings, bytes_unsigned(header, reader->offset_size));
        break;
    case DW_FORM_udata:
        field.number = bytes_varint(header);
        break;
    case DW_FORM_data1:
        field.number = bytes_unsigned(header, 1);
        break;
    case DW_FORM_data2:
        field.number = bytes_unsigned(header, 2);
        break;
    case DW_FORM_data4:
        field.number = bytes_unsigned(header, 4);
        break;
    case DW_FORM_data8:
        field.number = bytes_unsigned(header, 8);
        break;
    case DW_FORM_data16:
        bytes_take(header, 16);
        break;
    case DW_FORM_block:
        bytes_take(header, bytes_varint(header));
        break;
    default:
        bytes_fail(header);
    }
    return field;
}

/* A list that starts by saying which fields each of its entries has. */
static void read_described_list(struct reader *reader, struct bytes *header, bool is_of_folders)
{
    struct {
        uint64_t meaning, form;
    } fields[UINT8_MAX];
    const unsigned field_count = take_byte(header);
    for (unsigned i = 0; i < field_count; i++) {
        fields[i].meaning = bytes_varint(header);
        fields[i].form = bytes_varint(header);
    }

    for (uint64_t left = bytes_varint(header); left && field_count && !header->failed; left--) {
        struct line_file file = {0};
        for (unsigned i = 0; i < field_count; i++) {
            const struct field field = take_field(reader, header, fields[i].form);
            if (fields[i].meaning == DW_LNCT_path)
                file.name = field.string;
            if (fields[i].meaning == DW_LNCT_directory_index &&
                field.number < reader->folders.count)
                file.folder = reader->folders.at[field.number];
        }

        if (is_of_folders)
            vec_push(&reader->folders, file.name);
        else
            vec_push(&reader->table->files, file);
    }
}

/* Leaves the program in the reader's bytes. */
static bool read_header(struct reader *reader)
{
    struct bytes *bytes = &reader->bytes;
    uint64_t size = bytes_unsigned(bytes, 4);
    reader->offset_size = 4;
    if (size == UINT32_MAX) {
        reader->offset_size = 8;
        size = bytes_unsigned(bytes, 8);
    }
    *bytes = take_part(bytes, size);

    reader->version = (unsigned)bytes_unsigned(bytes, 2);
    if (reader->version < 2 || reader->version > 5)
        return false;
    if (reader->version == 5)
        bytes_take(bytes, 2); /* the sizes of an address and of a segment */

    struct bytes header = take_part(bytes, bytes_unsigned(bytes, reader->offset_size));
    reader->instruction_size = take_byte(&header);
    if (reader->version >= 4)
        take_byte(
            &header);   /* the operations in an instruction, which only Itanium has several of */
    take_byte(&header); /* whether rows start statements */
    reader->line_base = (int)(take_byte(&header) ^ 0x80) - 0x80;
    reader->line_range = take_byte(&header);
    reader->first_special = take_byte(&header);
    if (reader->line_range == 0 || reader->first_special == 0)
        return false;
    reader->operand_counts = bytes_take(&header, reader->first_special - 1);
    if (header.failed)
        return false;

    if (reader->version < 5) {
        read_files_before_5(reader, &header);
    } else {
        read_described_list(reader, &header, true);
        read_described_list(reader, &header, false);
    }
    return true;
}

static void start_sequence(struct reader *reader)
{
    reader->state = (struct line_row){.file = 1, .line = 1};
    reader->sequence_start = reader->table->rows.count;
}

static void end_sequence(struct reader *reader)
{
    struct line_table *table = reader->table;
    const uint64_t end = reader->state.address;
    uint64_t start = end;
    if (table->rows.count > reader->sequence_start)
        start = table->rows.at[reader->sequence_start].address;

    if (start >= reader->sections->code_start && start < end) {
        vec_push(&table->sequences,
                 (struct address_range){start, end, (uint32_t)table->sequence_starts.count});
        vec_push(&table->sequence_starts, (uint32_t)reader->sequence_start);
    } else {
        table->rows.count = reader->sequence_start;
    }
    start_sequence(reader);
}

static void run_extended(struct reader *reader)
{
    struct bytes operands = take_part(&reader->bytes, bytes_varint(&reader->bytes));
    const unsigned opcode = take_byte(&operands);
    if (opcode == DW_LNE_end_sequence)
        end_sequence(reader);
    else if (opcode == DW_LNE_set_address)
        reader->state.address = bytes_unsigned(&operands, MIN(bytes_left(&operands), 8));
}

static void advance(struct reader *reader, uint64_t instructions)
{
    reader->state.address += instructions * reader->instruction_size;
}

static void run_standard(struct reader *reader, unsigned opcode)
{
    struct bytes *bytes = &reader->bytes;
    switch (opcode) {
    case DW_LNS_copy:
        vec_push(&reader->table->rows, reader->state);
        break;
    case DW_LNS_advance_pc:
        advance(reader, bytes_varint(bytes));
        break;
    case DW_LNS_advance_line:
        reader->state.line += take_signed(bytes);
        break;
    case DW_LNS_set_file:
        reader->state.file = (uint32_t)bytes_varint(bytes);
        break;
    case DW_LNS_const_add_pc:
        advance(reader, (UINT8_MAX - reader->first_special) / reader->line_range);
        break;
    case DW_LNS_fixed_advance_pc:
        reader->state.address += bytes_unsigned(bytes, 2);
        break;
    default:
        for (unsigned left = (unsigned char)reader->operand_counts.at[opcode - 1]; left; left--)
            bytes_varint(bytes);
    }
}

/* One byte moves both the address and the line, and adds a row. */
static void run_special(struct reader *reader, unsigned opcode)
{
    const unsigned step = opcode - reader->first_special;
    advance(reader, step / reader->line_range);
    reader->state.line += (uint32_t)(reader->line_base + (int)(step % reader->line_range));
    vec_push(&reader->table->rows, reader->state);
}

static void run_program(struct reader *reader)
{
    start_sequence(reader);
    while (bytes_left(&reader->bytes)) {
        const unsigned opcode = take_byte(&reader->bytes);
        if (opcode >= reader->first_special)
            run_special(reader, opcode);
        else if (opcode)
            run_standard(reader, opcode);
        else
            run_extended(reader);
    }

    struct line_table *table = reader->table;
    table->rows.count = reader->sequence_start;
    vec_push(&table->sequence_starts, (uint32_t)table->rows.count);
    ranges_settle(&table->sequences);
}

void line_table_read(struct line_table *table, const struct line_sections *sections,
                     uint64_t offset)
{
    *table = (struct line_table){0};
    struct reader reader = {sections, table, .bytes = bytes_of(sections->lines)};
    reader.bytes.big_endian = sections->big_endian;
    bytes_take(&reader.bytes, offset);

    if (read_header(&reader))
        run_program(&reader);
    vec_free(&reader.folders);
}

void line_table_free(struct line_table *table)
{
    vec_free(&table->files);
    vec_free(&table->rows);
    vec_free(&table->sequence_starts);
    vec_free(&table->sequences);
}

/* Also gives the first row of its sequence. */
enum { NEAR_ROWS = 16 };

/* Addresses are mostly asked about in order, and one sequence can hold a whole program. This halves
 * the time that 180,000 of them take. */
static bool is_near_latest(const struct line_table *table, const uint32_t *starts, uint64_t address)
{
    const size_t latest = table->latest_row;
    if (latest < starts[0] || latest + NEAR_ROWS >= starts[1])
        return false;

    const struct line_row *row = &table->rows.at[latest];
    return row->address <= address && address < row[NEAR_ROWS].address;
}

static const struct line_row *find_row(struct line_table *table, uint64_t address,
                                       const struct line_row **first)
{
    const uint32_t sequence = ranges_find(&table->sequences, address);
    if (sequence == NO_ID)
        return NULL;

    const uint32_t *starts = &table->sequence_starts.at[sequence];
    const struct line_row *row = *first = &table->rows.at[starts[0]];
    size_t left = starts[1] - starts[0];
    if (is_near_latest(table, starts, address)) {
        row = &table->rows.at[table->latest_row];
        left = NEAR_ROWS;
    }

    for (; left > 1; left -= left / 2)
        if (row[left / 2].address <= address)
            row += left / 2;
    table->latest_row = (uint32_t)(row - table->rows.at);
    return row;
}

const struct line_row *line_table_at(struct line_table *table, uint64_t address)
{
    const struct line_row *first;
    return find_row(table, address, &first);
}

const struct line_row *line_table_first_at(struct line_table *table, uint64_t address)
{
    const struct line_row *first, *found = NULL;
    for (const struct line_row *row = find_row(table, address, &first);
         row && row->address == address; row = row > first ? row - 1 : NULL)
        if (row->line)
            found = row;
    return found;
}

#endif

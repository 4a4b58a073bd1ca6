/* LLVM sample profiles in binary form: plain, or extended with a table of sections. */
#include "formats/llvm/sections.h"

#include <inttypes.h>
#define ZLIB_CONST
#include <zlib.h>

#define PLAIN_MAGIC "\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53"
#define EXTENDED_MAGIC "\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53"

enum { KNOWN_VERSION = 103, TABLE_ENTRY_BYTES = 32, INFLATE_STEP = 1 << 20 };

/* These and the flags are those of llvm/ProfileData/SampleProf.h. */
enum section_type {
    SECTION_SUMMARY = 1,
    SECTION_NAMES = 2,
    SECTION_SYMBOLS = 3,
    SECTION_OFFSETS = 4,
    SECTION_METADATA = 5,
    SECTION_CONTEXTS = 6,
    SECTION_RECORDS = 32
};

/* The meaning of a flag in the high half depends on the type of the section. */
enum { FLAG_COMPRESSED = 1, FLAG_FLAT = 2, COMMON_FLAGS = FLAG_COMPRESSED | FLAG_FLAT };
enum {
    SUMMARY_IS_PARTIAL = 1,
    SUMMARY_HAS_CONTEXTS = 2,
    SUMMARY_HAS_FLOW_DISCRIMINATORS = 4,
    SUMMARY_IS_PREINLINED = 16,
    SUMMARY_HAS_VTABLES = 32
};
enum { NAMES_ARE_HASHES = 1, NAMES_ARE_FIXED = 2, NAMES_HAVE_SUFFIXES = 4 };
enum { METADATA_HAS_CHECKSUMS = 1, METADATA_HAS_ATTRIBUTES = 2 };

/* The sections that are read. Any other flag may change their layout. */
static const struct section_kind {
    enum section_type type;
    const char *name;
    uint32_t own_flags;
} section_kinds[] = {
    {SECTION_SUMMARY, "summary",
     SUMMARY_IS_PARTIAL | SUMMARY_HAS_CONTEXTS | SUMMARY_HAS_FLOW_DISCRIMINATORS |
         SUMMARY_IS_PREINLINED | SUMMARY_HAS_VTABLES},
    {SECTION_NAMES, "name table", NAMES_ARE_HASHES | NAMES_ARE_FIXED | NAMES_HAVE_SUFFIXES},
    {SECTION_METADATA, "metadata", METADATA_HAS_CHECKSUMS | METADATA_HAS_ATTRIBUTES},
    {SECTION_CONTEXTS, "context table", 0},
    {SECTION_RECORDS, "records", 0},
};

#define CONVERT_IT "; a newer llvm-profdata merge --sample --text converts it"

struct section {
    uint64_t type;
    uint32_t flags, own_flags;
    uint64_t offset, size;
};

struct binary_reader {
    struct load *load;
    struct text file;
    struct sections sections;
    uint64_t section_bytes; /* read so far; sound sections do not overlap */
    uint64_t inflated_bytes;
    uint64_t first_damage; /* an offset, or 0 */
    bool is_cut_off;
};

static bool detect(struct text head)
{
    return text_starts(head, PLAIN_MAGIC) || text_starts(head, EXTENDED_MAGIC);
}

static void note_damage(struct binary_reader *reader, uint64_t offset, const char *part,
                        uint64_t lost)
{
    load_warn_at(reader->load, AT_BYTE(offset), "damaged or cut-off %s: skipped %" PRIu64 " bytes",
                 part, lost);
    if (!reader->first_damage)
        reader->first_damage = offset;
}

static void read_plain(struct binary_reader *reader, struct bytes *bytes)
{
    size_t unread = bytes_left(bytes);
    sections_read_summary(&reader->sections, bytes);
    sections_read_names(&reader->sections, bytes, NAMES_STRINGS);
    if (!bytes->failed)
        unread = sections_read_records(&reader->sections, bytes);
    if (bytes->failed)
        note_damage(reader, reader->file.length - unread, "record", unread);
}

/* What a cut-off stream yields is kept, but nothing of a damaged one can be trusted. */
static bool inflate_section(struct binary_reader *reader, struct bytes *packed,
                            struct buffer *plain)
{
    const uint64_t size = bytes_varint(packed);
    const bool is_cut_off = bytes_varint(packed) > bytes_left(packed);
    if (packed->failed || size > WHOLE_INPUT_LIMIT - reader->inflated_bytes)
        return false;
    z_stream stream = {.next_in = (const Bytef *)packed->at, .avail_in = (uInt)bytes_left(packed)};
    int status = inflateInit(&stream);
    while (status == Z_OK && plain->count <= size) {
        stream.avail_out = (uInt)MIN(size - plain->count + 1, INFLATE_STEP);
        stream.next_out = (Bytef *)buffer_room(plain, stream.avail_out);
        status = inflate(&stream, Z_NO_FLUSH);
        plain->count = (size_t)((char *)stream.next_out - plain->at);
    }
    inflateEnd(&stream);
    if (status == Z_MEM_ERROR)
        memory_exhausted();
    reader->inflated_bytes += MIN(plain->count, size);
    return status == Z_STREAM_END ? plain->count == size
                                  : status == Z_BUF_ERROR && is_cut_off && reader->is_cut_off;
}

static enum name_form name_form_of(const struct section *section)
{
    if (section->own_flags & NAMES_ARE_FIXED)
        return NAMES_FIXED_HASHES;
    return section->own_flags & NAMES_ARE_HASHES ? NAMES_VARINT_HASHES : NAMES_STRINGS;
}

/* Returns the number of bytes that are lost if `bytes` fails. */
static size_t read_contents(struct sections *sections, const struct section *section,
                            struct bytes *bytes)
{
    const size_t size = bytes_left(bytes);
    if (section->type == SECTION_RECORDS)
        return sections_read_records(sections, bytes);
    if (section->type == SECTION_SUMMARY)
        sections_read_summary(sections, bytes);
    else if (section->type == SECTION_NAMES)
        sections_read_names(sections, bytes, name_form_of(section));
    else if (section->type == SECTION_CONTEXTS)
        sections_read_contexts(sections, bytes);
    else
        sections_read_attributes(sections, bytes, section->own_flags & METADATA_HAS_CHECKSUMS);
    return size;
}

/* NULL for a section that is not read. */
static const struct section_kind *kind_of(const struct section *section)
{
    for (size_t i = 0; i < LENGTH(section_kinds); i++)
        if (section_kinds[i].type == section->type)
            return &section_kinds[i];
    return NULL;
}

/* Of the metadata, a view needs only the attributes of inlined calls. */
static bool is_needed(const struct section *section, const struct records *records)
{
    if (section->type == SECTION_METADATA)
        return section->own_flags & METADATA_HAS_ATTRIBUTES && !records->has_contexts;
    return kind_of(section) != NULL;
}

static bool check_is_known(struct load *load, const struct section *section)
{
    /* These are aids for the compiler and hold no samples, whatever their layout. */
    if (section->type == SECTION_SYMBOLS || section->type == SECTION_OFFSETS)
        return true;

    const struct section_kind *kind = kind_of(section);
    if (!kind && section->size == 0)
        return true;
    if (!kind)
        return load_fail_at(load, WHOLE_FILE,
                            "LLVM's section type %" PRIu64 " is unknown" CONVERT_IT, section->type);

    const uint64_t unknown = (uint64_t)(section->own_flags & ~kind->own_flags) << 32 |
                             (section->flags & ~(uint32_t)COMMON_FLAGS);
    if (unknown)
        return load_fail_at(load, WHOLE_FILE, "flag %d of LLVM's %s section is unknown" CONVERT_IT,
                            __builtin_ctzll(unknown), kind->name);
    return true;
}

static void read_section(struct binary_reader *reader, const struct section *section,
                         struct text stored, const char *name)
{
    struct bytes bytes = bytes_of(stored);
    struct buffer plain = {0};
    const bool is_compressed = section->flags & FLAG_COMPRESSED;
    if (is_compressed && !inflate_section(reader, &bytes, &plain)) {
        note_damage(reader, section->offset, name, stored.length);
    } else {
        bytes = is_compressed ? bytes_of(buffer_text(&plain)) : bytes;
        const size_t lost = read_contents(&reader->sections, section, &bytes);
        if (bytes.failed)
            note_damage(reader, section->offset + (is_compressed ? 0 : stored.length - lost), name,
                        lost);
    }
    vec_free(&plain);
}

/* As much of a section as the file has. */
static struct text stored_part(struct binary_reader *reader, const struct section *section)
{
    struct text stored = text_after(reader->file, MIN(section->offset, reader->file.length));
    if (section->size > stored.length && !reader->is_cut_off) {
        reader->is_cut_off = true;
        load_warn_at(reader->load, AT_BYTE(reader->file.length),
                     "the file is cut off here, %" PRIu64 " bytes before the end of a section",
                     counts_add(section->offset, section->size) - reader->file.length);
    }
    stored.length = MIN(stored.length, section->size);
    return stored;
}

static struct section read_table_entry(struct bytes *table)
{
    struct section section = {.type = bytes_little_endian(table, 8)};
    section.flags = (uint32_t)bytes_little_endian(table, 4);
    section.own_flags = (uint32_t)bytes_little_endian(table, 4);
    section.offset = bytes_little_endian(table, 8);
    section.size = bytes_little_endian(table, 8);
    return section;
}

static bool read_extended(struct binary_reader *reader, struct bytes *table)
{
    struct records *records = reader->sections.recorder.records;
    const uint64_t count = bytes_little_endian(table, 8);
    if (table->failed || count > bytes_left(table) / TABLE_ENTRY_BYTES)
        return load_fail_at(reader->load, WHOLE_FILE, "the section table is damaged or cut off");
    for (uint64_t i = 0; i < count; i++) {
        const struct section section = read_table_entry(table);
        if (!check_is_known(reader->load, &section))
            return false;
        if (section.type == SECTION_SUMMARY) {
            records->has_contexts |= (section.own_flags & SUMMARY_HAS_CONTEXTS) != 0;
            reader->sections.has_vtables |= (section.own_flags & SUMMARY_HAS_VTABLES) != 0;
        }

        const struct text stored = stored_part(reader, &section);
        reader->section_bytes += stored.length;
        if (reader->section_bytes > reader->file.length)
            return load_fail_at(reader->load, WHOLE_FILE, "the sections overlap");
        if (stored.length && is_needed(&section, records))
            read_section(reader, &section, stored, kind_of(&section)->name);
    }
    return true;
}

/* A summary may leave lines out (see records_measure()), but it never has more than the file. */
static void check_summary(const struct binary_reader *reader)
{
    const struct records *records = reader->sections.recorder.records;
    const struct stated_sizes *stated = &reader->sections.stated;
    const size_t lines = records->bodies.lines.count;
    uint64_t samples = 0;
    for (size_t i = 0; i < lines; i++)
        samples += records->bodies.lines.at[i].count;
    if (stated->records > records->all.count)
        load_warn_at(reader->load, WHOLE_FILE,
                     "only %zu of the %" PRIu64 " functions in the file's summary are there",
                     records->all.count, stated->records);
    else if (stated->lines > lines || (stated->lines == lines && stated->samples != samples))
        load_warn_at(reader->load, WHOLE_FILE,
                     "the lines add up to %" PRIu64
                     " samples, but the file's summary says %" PRIu64,
                     samples, stated->samples);
}

static bool read_file(struct binary_reader *reader)
{
    struct bytes bytes = bytes_of(reader->file);
    const struct text magic = bytes_take(&bytes, strlen(PLAIN_MAGIC));
    const uint64_t version = bytes_varint(&bytes);
    if (!detect(magic) || bytes.failed)
        return load_fail_at(reader->load, WHOLE_FILE, "there is no whole LLVM profile header");
    if (version != KNOWN_VERSION)
        return load_fail_at(reader->load, WHOLE_FILE,
                            "version %" PRIu64 " of LLVM's binary encoding is unknown" CONVERT_IT,
                            version);
    if (text_is(magic, PLAIN_MAGIC))
        read_plain(reader, &bytes);
    else if (!read_extended(reader, &bytes))
        return false;
    if (!reader->sections.recorder.records->all.count &&
        (reader->first_damage || reader->is_cut_off))
        return load_fail_at(
            reader->load, AT_BYTE(reader->is_cut_off ? reader->file.length : reader->first_damage),
            "the file is damaged or cut off before its first whole record");
    check_summary(reader);

    /* The tree can then have the memory that the file took. */
    input_release(reader->load->input);
    return recorder_finish(&reader->sections.recorder);
}

static bool read_binary(struct load *load)
{
    if (!input_all(load->input))
        return false;
    struct binary_reader reader = {.load = load,
                                   .file = input_unread(load->input),
                                   .sections = {.recorder = recorder_start(load)}};
    const bool read = read_file(&reader);
    sections_free(&reader.sections);
    return read;
}

const struct format llvm_binary_format = {.name = "llvm-binary",
                                          .description = "binary LLVM sample profile",
                                          .kind = "llvm",
                                          .detect = detect,
                                          .read = read_binary};

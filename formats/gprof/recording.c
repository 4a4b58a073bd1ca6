#include "formats/gprof/recording.h"

#include "formats/scan/bytes.h"

#include <inttypes.h>

enum { HEADER_BYTES = 20, UNIT_BYTES = 15 };
enum tag { TAG_HISTOGRAM, TAG_ARC, TAG_BLOCK_COUNTS };

struct reader {
    struct load *load;
    const struct program *program;
    struct recording *recording;
    uint64_t *entry; /* by symbol: the address in it that its first arc leads to */
    size_t arcs, strays;
    bool has_histogram;
};

/* As in gprof, addresses are counted in units of two bytes. */
struct histogram {
    uint64_t low;
    double bin_width;
    uint32_t bins;
};

/* The caller has made sure that the bytes are there. */
static inline uint64_t take(const struct reader *reader, unsigned size)
{
    struct input *input = reader->load->input;
    struct bytes bytes = {
        .at = input->at, .end = input->end, .big_endian = reader->program->target.big_endian};
    input->at += size;
    return bytes_unsigned(&bytes, size);
}

static bool refuse_program(const struct reader *reader, const char *evidence)
{
    return load_fail_at(reader->load, WHOLE_FILE,
                        "it does not match the executable %s (%s); name the build that wrote it, "
                        "or run this one again",
                        reader->load->options->executable, evidence);
}

static bool need(const struct reader *reader, size_t size, const char *lost)
{
    if (input_need(reader->load->input, size))
        return true;
    load_warn(reader->load, "the file is cut off: %s are missing", lost);
    return false;
}

static void share_bin(const struct reader *reader, const struct histogram *histogram, uint32_t bin,
                      double ticks)
{
    const struct program *program = reader->program;
    const uint64_t low = histogram->low + (uint64_t)(histogram->bin_width * bin);
    const uint64_t high = histogram->low + (uint64_t)(histogram->bin_width * (bin + 1.0));
    const uint32_t first = symbol_table_before(program->table, 2 * low);
    for (size_t i = first == NO_ID ? 0 : first; i < program->table->symbols.count; i++) {
        const uint64_t from = MAX(low, program->table->symbols.at[i].address / 2);
        const uint64_t to = i + 1 < program->table->symbols.count
                                ? program->table->symbols.at[i + 1].address / 2
                                : high;
        if (from >= high)
            break;
        if (to > from)
            reader->recording->ticks[i] +=
                ticks * (double)(MIN(to, high) - from) / histogram->bin_width;
    }
}

static bool read_bins(const struct reader *reader, const struct histogram *histogram)
{
    static const char zeros[32];
    struct input *input = reader->load->input;
    for (uint32_t bin = 0; bin < histogram->bins;) {
        const uint32_t left = histogram->bins - bin, empty = sizeof zeros / 2;
        if (left >= empty && input_need(input, sizeof zeros) &&
            memcmp(input->at, zeros, sizeof zeros) == 0) {
            input->at += sizeof zeros;
            bin += empty;
            continue;
        }
        if (!input_need(input, 2)) {
            load_warn(reader->load,
                      "the file is cut off: the time of the last %.0f%% of the code and all the "
                      "calls are missing",
                      100.0 * left / histogram->bins);
            return false;
        }
        const uint64_t ticks = take(reader, 2);
        if (ticks)
            share_bin(reader, histogram, bin, (double)ticks);
        bin++;
    }
    return true;
}

/* The C library samples up to `etext`, rounded up to a whole bin. */
static bool ends_with_the_code(const struct program *program, uint64_t high)
{
    return !program->table->text_end || high == program->table->text_end ||
           high == (program->table->text_end + 3) / 4 * 4;
}

static bool read_histogram(struct reader *reader)
{
    struct recording *recording = reader->recording;
    struct input *input = reader->load->input;
    const unsigned pointer = reader->program->target.pointer_size;
    if (!need(reader, 2 * pointer + 8 + UNIT_BYTES + 1, "a histogram and all the calls"))
        return false;
    const uint64_t low = take(reader, pointer), high = take(reader, pointer);
    const uint32_t bins = (uint32_t)take(reader, 4), rate = (uint32_t)take(reader, 4);
    if (!reader->has_histogram) {
        if (!ends_with_the_code(reader->program, high))
            return refuse_program(reader, "their code differs in size");
        memcpy(recording->unit, input->at, UNIT_BYTES);
        recording->rate = rate ? rate : recording->rate;
    }
    if (high <= low || (high - low) / 2 == 0 || rate != recording->rate || !recording->unit[0] ||
        strncmp(recording->unit, input->at, UNIT_BYTES) != 0)
        return load_fail(reader->load, "a histogram's range, rate or unit is damaged");
    reader->has_histogram = true;
    input->at += UNIT_BYTES + 1;
    const uint64_t length = (high - low) / 2;
    return read_bins(reader, &(struct histogram){low / 2, (double)length / MAX(bins, 1), bins});
}

/* A function calls mcount from one place, and every arc into it leads there. */
static bool is_entry(const struct reader *reader, uint32_t callee, uint64_t address)
{
    const struct symbol *symbol = &reader->program->table->symbols.at[callee];
    if (!reader->entry[callee])
        reader->entry[callee] = address;
    return address == reader->entry[callee] &&
           (!symbol->size || address - symbol->address <= symbol->size);
}

/* Libraries are loaded well clear of the program's code, on either side. */
static bool is_in_library(const struct program *program, uint64_t address)
{
    const uint64_t gap = 1 << 20;
    const struct symbol *first = program->table->symbols.at,
                        *last = vec_last(&program->table->symbols);
    const uint64_t end = MAX(program->table->text_end, last->address + last->size);
    return address > end ? address - end > gap : address + gap < first->address;
}

static bool read_arc(struct reader *reader)
{
    const unsigned pointer = reader->program->target.pointer_size;
    if (!need(reader, 2 * pointer + 4, "the remaining calls"))
        return false;
    const uint64_t from = take(reader, pointer), to = take(reader, pointer);
    const struct recorded_call call = {symbol_table_before(reader->program->table, from),
                                       symbol_table_before(reader->program->table, to),
                                       (uint32_t)take(reader, 4)};
    const uint64_t end =
        reader->program->table->text_end ? reader->program->table->text_end : UINT64_MAX;
    const bool from_code = call.caller != NO_ID && from <= end;

    /* A library that was built with -pg notes the program's calls to it. Its address means nothing
     * after the run, and its time is not sampled. */
    if (from_code && is_in_library(reader->program, to)) {
        reader->recording->library_calls += call.count;
        return true;
    }

    const bool in_code = from_code && call.callee != NO_ID && to <= end;
    reader->arcs++;
    reader->strays += !in_code || !is_entry(reader, call.callee, to);
    if (in_code)
        vec_push(&reader->recording->calls, call);
    return true;
}

static bool skip_block_counts(const struct reader *reader)
{
    const size_t size = 2 * reader->program->target.pointer_size;
    if (!need(reader, 4, "the remaining records"))
        return false;
    for (uint64_t left = take(reader, 4); left > 0; left--) {
        if (!need(reader, size, "the remaining records"))
            return false;
        reader->load->input->at += size;
    }
    return true;
}

/* False when there is no more to read. */
static bool read_record(struct reader *reader)
{
    if (!input_need(reader->load->input, 1))
        return false;
    const struct place place = AT_BYTE(input_offset(reader->load->input));
    const uint64_t tag = take(reader, 1);
    switch (tag) {
    case TAG_HISTOGRAM:
        return read_histogram(reader);
    case TAG_ARC:
        return read_arc(reader);
    case TAG_BLOCK_COUNTS:
        return skip_block_counts(reader);
    default:
        load_warn_at(reader->load, place,
                     "unknown record type %" PRIu64
                     "; the rest of the file is lost, after %zu arcs",
                     tag, reader->arcs);
        return false;
    }
}

static bool read_header(const struct reader *reader)
{
    struct input *input = reader->load->input;
    if (!input_need(input, HEADER_BYTES + 1) || !text_starts(input_unread(input), "gmon"))
        return load_fail(reader->load, "the header of a gmon.out file is missing or cut off");
    input->at += 4;
    const uint64_t version = take(reader, 4);
    if (version == 1 << 24)
        return refuse_program(reader, "their byte order differs");
    if (version != 1)
        return load_fail(reader->load, "gmon.out version %" PRIu64 " is not known", version);
    input->at += HEADER_BYTES - 8;
    return true;
}

/* A few arcs may be damaged. When many miss their mark, the functions have moved. */
static bool check_arcs(const struct reader *reader)
{
    if (reader->strays > 1 && reader->strays > reader->arcs / 8)
        return refuse_program(reader, "its calls do not lead to that program's functions");
    if (reader->strays)
        load_warn_at(reader->load, WHOLE_FILE,
                     "%zu of %zu arcs do not lead to the start of a function; %s may have been "
                     "rebuilt or have lost some symbols",
                     reader->strays, reader->arcs, reader->load->options->executable);
    return true;
}

bool recording_read(struct recording *recording, struct load *load, const struct program *program)
{
    const size_t symbols = program->table->symbols.count;
    *recording = (struct recording){
        .ticks = memory_zeroed(symbols, sizeof(double)), .rate = 100, .unit = "seconds"};
    struct reader reader = {.load = load,
                            .program = program,
                            .recording = recording,
                            .entry = memory_zeroed(symbols, sizeof(uint64_t))};
    for (bool more = read_header(&reader); more;)
        more = read_record(&reader);
    free(reader.entry);
    return !load->error->message && check_arcs(&reader);
}

void recording_free(struct recording *recording)
{
    free(recording->ticks);
    vec_free(&recording->calls);
}

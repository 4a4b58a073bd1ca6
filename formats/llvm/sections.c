#include "formats/llvm/sections.h"

#include "base/progress.h"

/* The number of items in a list, each of which takes at least a byte. */
static inline uint64_t read_length(struct bytes *bytes)
{
    const uint64_t length = bytes_varint(bytes);
    if (length <= bytes_left(bytes))
        return length;
    bytes_fail(bytes);
    return 0;
}

static inline uint32_t read_entry_of(const id_vec *table, struct bytes *bytes)
{
    const uint64_t index = bytes_varint(bytes);
    if (index < table->count)
        return table->at[index];
    bytes_fail(bytes);
    return NO_ID;
}

static inline code_site read_site(struct bytes *bytes)
{
    const uint64_t offset = bytes_varint(bytes);
    const uint64_t discriminator = bytes_varint(bytes);
    if ((offset | discriminator) > UINT32_MAX)
        bytes_fail(bytes);
    return code_site_of((uint32_t)offset, (uint32_t)discriminator);
}

void sections_read_summary(struct sections *sections, struct bytes *bytes)
{
    struct records *records = sections->recorder.records;
    struct stated_sizes stated = {.samples = bytes_varint(bytes)};
    bytes_varint(bytes); /* the largest count */
    bytes_varint(bytes); /* the largest head count */
    stated.lines = bytes_varint(bytes);
    stated.records = bytes_varint(bytes);
    records->thresholds.count = 0;
    for (uint64_t left = read_length(bytes); left && !bytes->failed; left--) {
        struct stored_threshold threshold = {.millionths = bytes_varint(bytes)};
        threshold.count = bytes_varint(bytes);
        bytes_varint(bytes); /* how many lines reach it */
        vec_push(&records->thresholds, threshold);
    }
    if (bytes->failed)
        records->thresholds.count = 0;
    else
        sections->stated = stated;
}

/* A hash is named by its decimal digits, which go into `digits`. */
static struct text read_name(struct bytes *bytes, enum name_form form, struct buffer *digits)
{
    if (form == NAMES_STRINGS)
        return bytes_string(bytes);
    digits->count = 0;
    buffer_add_unsigned(digits, form == NAMES_FIXED_HASHES ? bytes_little_endian(bytes, 8)
                                                           : bytes_varint(bytes));
    return buffer_text(digits);
}

void sections_read_names(struct sections *sections, struct bytes *bytes, enum name_form form)
{
    struct buffer digits = {0};
    sections->recorder.records->has_hashed_names |= form != NAMES_STRINGS;
    sections->names.count = 0;
    for (uint64_t left = read_length(bytes); left; left--) {
        const struct text name = read_name(bytes, form, &digits);
        if (bytes->failed)
            break;
        vec_push(&sections->names, functions_add_named(sections->recorder.load->functions, name));
    }
    vec_free(&digits);
}

/* NO_ID if it is damaged. */
static context_id read_context(struct sections *sections, struct bytes *bytes)
{
    struct context context = {.caller = NO_ID};
    for (uint64_t left = read_length(bytes); left; left--) {
        context.function = read_entry_of(&sections->names, bytes);
        const code_site site = read_site(bytes);
        if (bytes->failed)
            return NO_ID;
        context = (struct context){.site = site,
                                   .caller = records_context(sections->recorder.records, context)};
    }
    return context.caller;
}

void sections_read_contexts(struct sections *sections, struct bytes *bytes)
{
    sections->contexts.count = 0;
    for (uint64_t left = read_length(bytes); left && !bytes->failed; left--) {
        const context_id context = read_context(sections, bytes);
        if (context == NO_ID)
            bytes_fail(bytes);
        else
            vec_push(&sections->contexts, context);
    }
}

/* Reads what follows a body's total, up to and including the number of its inlined calls. */
static void read_lines(struct sections *sections, struct bytes *cursor)
{
    struct bytes bytes = *cursor; /* a copy can stay in registers */
    for (uint64_t lines = read_length(&bytes); lines && !bytes.failed; lines--) {
        const code_site site = read_site(&bytes);
        recorder_add_line(&sections->recorder, site, bytes_varint(&bytes));
        for (uint64_t targets = read_length(&bytes); targets && !bytes.failed; targets--) {
            const function_id function = read_entry_of(&sections->names, &bytes);
            recorder_add_target(&sections->recorder, function, bytes_varint(&bytes));
        }
    }
    vec_push(&sections->remaining, read_length(&bytes));
    *cursor = bytes;
}

/* No view shows these, and their counts are no part of any total. */
static void skip_vtables(const struct sections *sections, struct bytes *bytes)
{
    for (uint64_t sites = read_length(bytes); sites && !bytes->failed; sites--) {
        read_site(bytes);
        for (uint64_t types = read_length(bytes); types && !bytes->failed; types--) {
            read_entry_of(&sections->names, bytes);
            bytes_varint(bytes); /* how often the type was seen */
        }
    }
}

static void read_bodies(struct sections *sections, struct bytes *bytes)
{
    sections->remaining.count = 0;
    read_lines(sections, bytes);
    while (sections->remaining.count && !bytes->failed) {
        if (*vec_last(&sections->remaining) == 0) {
            if (sections->has_vtables)
                skip_vtables(sections, bytes);
            sections->remaining.count--;
            continue;
        }

        --*vec_last(&sections->remaining);
        const code_site site = read_site(bytes);
        const function_id function = read_entry_of(&sections->names, bytes);
        recorder_return_to(&sections->recorder, sections->remaining.count);
        recorder_open_call(&sections->recorder, site, function, bytes_varint(bytes));
        read_lines(sections, bytes);
    }
}

static context_id read_record_context(struct sections *sections, struct bytes *bytes)
{
    struct records *records = sections->recorder.records;
    if (records->has_contexts)
        return read_entry_of(&sections->contexts, bytes);
    const struct context context = {.caller = NO_ID,
                                    .function = read_entry_of(&sections->names, bytes)};
    return bytes->failed ? NO_ID : records_context(records, context);
}

static bool read_record(struct sections *sections, struct bytes *bytes)
{
    const uint64_t head = bytes_varint(bytes);
    const context_id context = read_record_context(sections, bytes);
    if (bytes->failed)
        return false;
    recorder_open_record(&sections->recorder, context, head, bytes_varint(bytes));
    read_bodies(sections, bytes);
    (bytes->failed ? recorder_drop_record : recorder_close_record)(&sections->recorder);
    return !bytes->failed;
}

size_t sections_read_records(struct sections *sections, struct bytes *bytes)
{
    enum { SHORT_LINE_BYTES = 6 };
    const size_t size = bytes_left(bytes);
    recorder_expect(&sections->recorder, size / SHORT_LINE_BYTES);

    size_t unread = size;
    for (size_t i = 1; unread && read_record(sections, bytes); i++) {
        unread = bytes_left(bytes);
        if (i % 1024 == 0 && !progress_poll(size - unread, size))
            break;
    }
    return unread;
}

/* A record's metadata lists its bodies in the order in which the record did. */
static void read_record_attributes(struct sections *sections, struct bytes *bytes, body_id root,
                                   bool has_checksums)
{
    struct body *all = sections->recorder.records->bodies.all.at;
    uint64_t pending = 1;
    for (body_id body = root; pending && !bytes->failed; body++, pending--) {
        if (body > root && (body == all[root].end || read_site(bytes) != all[body].site ||
                            read_entry_of(&sections->names, bytes) != all[body].function)) {
            bytes_fail(bytes);
            break;
        }
        if (has_checksums)
            bytes_varint(bytes);
        all[body].duplicated = bytes_varint(bytes) & ATTRIBUTE_DUPLICATED && body > root;
        pending += read_length(bytes);
    }
}

void sections_read_attributes(struct sections *sections, struct bytes *bytes, bool has_checksums)
{
    const struct records *records = sections->recorder.records;
    body_id *roots = ids_unset(functions_count(sections->recorder.load->functions));
    for (size_t i = 0; i < records->all.count; i++)
        roots[record_body(records, i)->function] = records->all.at[i].body;
    while (bytes_left(bytes)) {
        const function_id function = read_entry_of(&sections->names, bytes);
        if (bytes->failed || roots[function] == NO_ID)
            bytes_fail(bytes);
        else
            read_record_attributes(sections, bytes, roots[function], has_checksums);
    }
    free(roots);
}

void sections_free(struct sections *sections)
{
    recorder_free(&sections->recorder);
    vec_free(&sections->names);
    vec_free(&sections->contexts);
    vec_free(&sections->remaining);
}

#include "formats/perf/data/survey.h"

enum { WORD = sizeof(uint64_t) };

bool survey_refuse(const struct survey *survey, const char *what)
{
    return load_fail_at(survey->load, WHOLE_FILE,
                        "%s; let perf decode it: perf script -i FILE | proftui", what);
}

/* Strings are padded with NULs. */
static struct text up_to_nul(struct text text)
{
    return text_take_until(&text, '\0');
}

static struct text take_rest_as_string(struct bytes *bytes)
{
    return up_to_nul(bytes_take(bytes, bytes_left(bytes)));
}

static struct text take_counted_string(struct bytes *bytes)
{
    return up_to_nul(bytes_take(bytes, take_u32(bytes)));
}

static void replace_string(char **string, struct text text)
{
    free(*string);
    *string = text_copy(text);
}

/* The features. */

static void read_build_id(struct survey *survey, uint16_t misc, struct bytes body)
{
    take_u32(&body); /* the machine's pid */
    struct text id = bytes_take(&body, BUILD_ID_LIMIT);
    const uint64_t size = bytes_unsigned(&body, 1);
    bytes_take(&body, 3);
    if (misc & MISC_BUILD_ID_SIZE)
        id.length = MIN(id.length, size);

    const enum cpu_mode mode = misc & MISC_MODE_MASK;
    if (!body.failed && mode != MODE_GUEST_KERNEL && mode != MODE_GUEST_USER)
        objects_note_build_id(&survey->objects, take_rest_as_string(&body), build_id_of(id));
}

static void read_build_ids(struct survey *survey, struct bytes section)
{
    while (bytes_left(&section)) {
        take_u32(&section); /* each has a record's header, with no type */
        const uint16_t misc = (uint16_t)bytes_unsigned(&section, sizeof(uint16_t));
        const uint64_t size = bytes_unsigned(&section, sizeof(uint16_t));
        read_build_id(survey, misc, take_array(&section, size - WORD, 1));
    }
}

static void read_event_names(struct survey *survey, struct bytes section)
{
    struct attributes *attributes = &survey->attributes;
    const uint32_t count = take_u32(&section);
    const uint32_t attribute_size = take_u32(&section);

    for (uint32_t i = 0; i < count && !section.failed; i++) {
        bytes_take(&section, attribute_size);
        const uint32_t id_count = take_u32(&section);
        const struct text name = take_counted_string(&section);
        struct bytes ids = take_array(&section, id_count, WORD);

        struct attribute *attribute = attributes_find(attributes, take_u64(&ids));
        if (id_count == 0 && i < attributes->all.count)
            attribute = &attributes->all.at[i];
        if (attribute)
            attribute_set_name(attribute, name);
    }
}

static void read_command(struct survey *survey, struct bytes section)
{
    struct buffer command = {0};
    for (uint32_t left = take_u32(&section); left > 0 && !section.failed; left--) {
        buffer_add(&command, take_counted_string(&section));
        buffer_add_byte(&command, ' ');
    }

    document_state(survey->load->document, "command", text_trim(buffer_text(&command)));
    vec_free(&command);
}

static void state_fact(struct survey *survey, const char *key, struct bytes section)
{
    const struct text value = text_trim(take_counted_string(&section));
    if (value.length)
        document_state(survey->load->document, key, value);
}

static void read_feature(struct survey *survey, uint64_t feature, struct bytes section)
{
    switch (feature) {
    case FEATURE_BUILD_ID:
        read_build_ids(survey, section);
        break;
    case FEATURE_HOSTNAME:
        state_fact(survey, "host", section);
        break;
    case FEATURE_OSRELEASE:
        state_fact(survey, "kernel", section);
        replace_string(&survey->objects.kernel_release, take_counted_string(&section));
        break;
    case FEATURE_VERSION:
        state_fact(survey, "perf_version", section);
        break;
    case FEATURE_ARCH:
        replace_string(&survey->architecture, take_counted_string(&section));
        break;
    case FEATURE_CPUDESC:
        state_fact(survey, "processor", section);
        break;
    case FEATURE_CMDLINE:
        read_command(survey, section);
        break;
    case FEATURE_EVENT_DESC:
        read_event_names(survey, section);
        break;
    default:
        break;
    }
}

static void read_features(struct survey *survey, const struct perf_file *file)
{
    struct buffer storage = {0};
    for (unsigned feature = FEATURE_BUILD_ID; feature <= FEATURE_EVENT_DESC; feature++)
        if (file->features[feature].size)
            read_feature(survey, feature,
                         perf_file_section(file, file->features[feature], &storage));
    vec_free(&storage);
}

/* The records. */

static void note_change(struct survey *survey, const struct perf_record *record,
                        struct task_change change)
{
    if (record->body.failed)
        return;

    change.time = attributes_time_of(&survey->attributes, record);
    change.number = record->number;
    tasks_note(&survey->tasks, change);
}

static void read_name(struct survey *survey, struct perf_record *record)
{
    struct task_change change = {.kind = CHANGE_NAME};
    change.pid = take_u32(&record->body);
    change.tid = take_u32(&record->body);
    change.name = bytes_string(&record->body);
    note_change(survey, record, change);
}

static void read_fork(struct survey *survey, struct perf_record *record)
{
    /* perf makes these up for what was already running, and then lists its names and mappings. */
    if (record->misc & MISC_FORK_EXEC)
        return;

    struct task_change change = {.kind = CHANGE_FORK};
    change.pid = take_u32(&record->body);
    change.parent_pid = take_u32(&record->body);
    change.tid = take_u32(&record->body);
    change.parent_tid = take_u32(&record->body);
    note_change(survey, record, change);
}

static uint64_t end_of(uint64_t start, uint64_t length)
{
    return start + MIN(length, UINT64_MAX - start);
}

/* Where a RECORD_MMAP2 has no build id, it has the file's device and inode. */
static struct build_id take_mapped_build_id(struct perf_record *record)
{
    if (record->type != RECORD_MMAP2)
        return (struct build_id){0};

    const uint64_t size = bytes_unsigned(&record->body, 1);
    bytes_take(&record->body, 3);
    struct text id = bytes_take(&record->body, BUILD_ID_LIMIT);
    take_u64(&record->body); /* the protection and the flags */

    id.length = record->misc & MISC_MMAP_BUILD_ID ? MIN(id.length, size) : 0;
    return build_id_of(id);
}

static void read_mapping(struct survey *survey, struct perf_record *record)
{
    const enum cpu_mode mode = record->misc & MISC_MODE_MASK;
    if (record->misc & MISC_MMAP_DATA || mode == MODE_GUEST_KERNEL || mode == MODE_GUEST_USER)
        return;

    struct bytes *body = &record->body;
    struct task_change change = {.kind = CHANGE_MAPPING};
    struct mapping *mapping = &change.mapping;
    change.pid = take_u32(body);
    change.tid = take_u32(body);
    mapping->start = take_u64(body);
    mapping->end = end_of(mapping->start, take_u64(body));
    mapping->offset = take_u64(body);
    const struct build_id build_id = take_mapped_build_id(record);
    const struct text path = bytes_string(body);

    struct objects *objects = &survey->objects;
    if (mode == MODE_KERNEL) {
        change.kind = CHANGE_KERNEL_MAPPING;
        mapping->object = objects_add_to_kernel(objects, path, build_id, mapping->offset);
    } else {
        mapping->object = objects_add_mapped(objects, path, build_id, change.pid);
    }

    /* The symbols of the kernel and of a JIT are at the addresses that were recorded. */
    if (objects->all.at[mapping->object].kind != OBJECT_FILE)
        mapping->offset = mapping->start;
    note_change(survey, record, change);
}

static void read_kernel_function(struct survey *survey, struct perf_record *record)
{
    enum { UNREGISTERED = 1 };
    struct bytes *body = &record->body;
    struct task_change change = {.kind = CHANGE_KERNEL_MAPPING};
    change.mapping.start = take_u64(body);
    change.mapping.end = end_of(change.mapping.start, take_u32(body));
    bytes_take(body, sizeof(uint16_t)); /* its type */
    if (bytes_unsigned(body, sizeof(uint16_t)) & UNREGISTERED)
        return;

    change.mapping.object = objects_add_kernel_function(&survey->objects, bytes_string(body));
    note_change(survey, record, change);
}

static void read_deferred_chain(struct survey *survey, struct bytes body)
{
    const uint64_t cookie = take_u64(&body);
    const struct bytes chain = take_array(&body, take_u64(&body), WORD);
    map_set(&survey->deferred_by_cookie, cookie,
            interner_add(&survey->deferred_chains, text_between(chain.at, chain.end)));
}

static void read_event_update(struct survey *survey, struct bytes body)
{
    enum { UPDATE_NAME = 2 };
    const uint64_t kind = take_u64(&body);
    struct attribute *attribute = attributes_find(&survey->attributes, take_u64(&body));
    if (attribute && kind == UPDATE_NAME)
        attribute_set_name(attribute, take_rest_as_string(&body));
}

static void read_record(struct survey *survey, struct perf_record *record)
{
    struct bytes *body = &record->body;
    switch (record->type) {
    case RECORD_MMAP:
    case RECORD_MMAP2:
        read_mapping(survey, record);
        break;
    case RECORD_COMM:
        read_name(survey, record);
        break;
    case RECORD_FORK:
        read_fork(survey, record);
        break;
    case RECORD_KSYMBOL:
        read_kernel_function(survey, record);
        break;
    case RECORD_LOST:
        take_u64(body); /* the event's id */
        survey->lost_records += take_u64(body);
        break;
    case RECORD_LOST_SAMPLES:
        /* Those that a --filter dropped were not wanted. */
        if (!(record->misc & MISC_LOST_SAMPLES_BPF))
            survey->lost_samples += take_u64(body);
        break;
    case RECORD_CALLCHAIN_DEFERRED:
        read_deferred_chain(survey, *body);
        break;
    case RECORD_HEADER_ATTR:
        attributes_read_record(&survey->attributes, *body);
        break;
    case RECORD_HEADER_BUILD_ID:
        read_build_id(survey, record->misc, *body);
        break;
    case RECORD_HEADER_FEATURE: {
        const uint64_t feature = take_u64(body);
        read_feature(survey, feature, *body);
        break;
    }
    case RECORD_EVENT_UPDATE:
        read_event_update(survey, *body);
        break;
    case RECORD_STAT:
        survey->has_counts = true;
        break;
    case RECORD_AUXTRACE:
        survey_refuse(survey, "it holds a hardware trace, such as Intel PT, Arm SPE or CoreSight");
        break;
    default:
        break;
    }
}

static void state_date(struct document *document, time_t written)
{
    char date[64];
    struct tm parts;
    if (written && localtime_r(&written, &parts) &&
        strftime(date, sizeof date, "%a %b %e %H:%M:%S %Y", &parts))
        document_state(document, "date", text_of(date));
}

bool survey_take(struct survey *survey, const struct perf_file *file, struct load *load)
{
    *survey = (struct survey){.load = load};
    objects_start(&survey->objects, load->options->symfs);
    if (!attributes_read(&survey->attributes, file))
        return load_fail_at(load, WHOLE_FILE, "the list of the recording's events is damaged");

    /* perf too gives the date of the file, as the recording holds none. */
    state_date(load->document, file->written);
    read_features(survey, file);

    struct perf_records records;
    perf_records_start(&records, file, true);
    for (struct perf_record record; !load->error->message && perf_records_next(&records, &record);)
        read_record(survey, &record);
    if (records.fault == RECORDS_NEED_ZSTD)
        survey_refuse(survey, "it was recorded with -z, and this proftui was built without zstd");
    perf_records_free(&records);

    attributes_complete_names(&survey->attributes);
    survey->has_times = attributes_date_all_records(&survey->attributes);
    tasks_replay(&survey->tasks, survey->has_times);
    return !load->error->message;
}

void survey_free(struct survey *survey)
{
    attributes_free(&survey->attributes);
    objects_free(&survey->objects);
    tasks_free(&survey->tasks);
    free(survey->architecture);
    interner_free(&survey->deferred_chains);
    map_free(&survey->deferred_by_cookie);
}

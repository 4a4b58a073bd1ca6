#include "formats/perf/data/objects.h"

#include "formats/perf/names.h"

#include <inttypes.h>

#define KERNEL_NAME "[kernel.kallsyms]"

/* One path may have held two builds in the course of a recording. */
static uint32_t add_object(struct objects *objects, struct object object)
{
    struct buffer key = {0};
    buffer_add(&key, object.path);
    buffer_add_byte(&key, '\0');
    buffer_add_byte(&key, (char)object.kind);
    build_id_add_hex(&key, &object.build_id);
    const uint32_t id = interner_add(&objects->keys, buffer_text(&key));
    vec_free(&key);

    if (id == objects->all.count) {
        object.path.at = objects->keys.texts.at[id].at;
        vec_push(&objects->all, object);
    }
    return id;
}

void objects_start(struct objects *objects, const char *symfs)
{
    *objects = (struct objects){.symfs = symfs};
    add_object(objects, (struct object){.path = TEXT(PERF_UNKNOWN)});
    add_object(objects, (struct object){.kind = OBJECT_KERNEL, .path = TEXT(KERNEL_NAME)});
    add_object(objects, (struct object){.path = TEXT("[guest]")});
    add_object(objects, (struct object){.path = TEXT("[hypervisor]")});
}

static bool is_anonymous(struct text path)
{
    static const char *const prefixes[] = {"//anon",  "/dev/zero", "/anon_hugepage", "/SYSV",
                                           "/memfd:", "[heap]",    "[stack",         "[anon"};
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (text_starts(path, prefixes[i]))
            return true;
    return false;
}

static uint32_t add_file(struct objects *objects, struct text path, struct build_id build_id)
{
    const uint32_t id = add_object(
        objects, (struct object){.kind = OBJECT_FILE, .path = path, .build_id = build_id});

    /* Stacks begin in the C library, whose DWARF takes 50 ms to inflate. The second core is idle
     * now, so that starts at once, unless a later record might still give the build id. */
    if (perf_name_is_c_library(perf_name_module(path)) &&
        interner_find(&objects->identified, path) != NO_ID)
        objects_binary(objects, id);
    return id;
}

uint32_t objects_add_mapped(struct objects *objects, struct text path, struct build_id build_id,
                            uint32_t pid)
{
    if (build_id.size || !is_anonymous(path))
        return add_file(objects, path, build_id);

    char *map = string_printf("/tmp/perf-%" PRIu32 ".map", pid);
    const uint32_t id =
        add_object(objects, (struct object){.kind = OBJECT_JIT, .path = text_of(map), .pid = pid});
    free(map);
    return id;
}

uint32_t objects_add_to_kernel(struct objects *objects, struct text path, struct build_id build_id,
                               uint64_t offset)
{
    /* The kernel's own mapping is called "[kernel.kallsyms]_text", after the symbol whose address
     * it gives in place of an offset. */
    if (text_take(&path, KERNEL_NAME)) {
        free(objects->kernel_anchor);
        objects->kernel_anchor = text_copy(path);
        objects->kernel_anchor_address = offset;
        objects->all.at[KERNEL_OBJECT].build_id = build_id;
        return KERNEL_OBJECT;
    }

    const bool is_module = text_starts(path, "[") || text_starts(path, "/");
    if (!is_module)
        return KERNEL_OBJECT;
    return add_object(objects, (struct object){.kind = OBJECT_KERNEL, .path = path});
}

uint32_t objects_add_kernel_function(struct objects *objects, struct text name)
{
    return add_object(objects, (struct object){.kind = OBJECT_KERNEL_FUNCTION, .path = name});
}

void objects_note_build_id(struct objects *objects, struct text path, struct build_id build_id)
{
    if (interner_add(&objects->identified, path) == objects->build_ids.count)
        vec_push(&objects->build_ids, build_id);
}

static struct binary *open_binary(const struct objects *objects, struct object *object)
{
    const uint32_t identified = interner_find(&objects->identified, object->path);
    if (object->build_id.size == 0 && identified != NO_ID)
        object->build_id = objects->build_ids.at[identified];

    if (object->kind == OBJECT_JIT)
        return binary_open_jit(object->pid, objects->symfs);
    if (object->kind == OBJECT_FILE)
        return binary_open(&(struct binary_request){
            .path = object->path.at, .build_id = object->build_id, .symfs = objects->symfs});

    return binary_open_kernel(
        &(struct kernel_request){.build_id = object->build_id,
                                 .release = objects->kernel_release,
                                 .symfs = objects->symfs,
                                 .anchor = objects->kernel_anchor,
                                 .anchor_address = objects->kernel_anchor_address});
}

struct binary *objects_binary(struct objects *objects, uint32_t id)
{
    struct object *object = &objects->all.at[id];
    if (object->kind == OBJECT_NONE || object->kind == OBJECT_KERNEL_FUNCTION)
        return NULL;

    /* The kernel lists the symbols of its modules with its own. */
    if (object->kind == OBJECT_KERNEL)
        object = &objects->all.at[KERNEL_OBJECT];
    if (!object->binary)
        object->binary = open_binary(objects, object);
    return object->binary;
}

bool objects_is_at_hand(const struct object *object)
{
    const enum binary_status status = binary_status(object->binary);
    return status == BINARY_FOUND || status == BINARY_STRIPPED;
}

void objects_free(struct objects *objects)
{
    for (size_t i = 0; i < objects->all.count; i++) {
        struct object *object = &objects->all.at[i];
        if (object->binary)
            binary_close(object->binary);
    }

    vec_free(&objects->all);
    interner_free(&objects->keys);
    interner_free(&objects->identified);
    vec_free(&objects->build_ids);
    free(objects->kernel_release);
    free(objects->kernel_anchor);
}

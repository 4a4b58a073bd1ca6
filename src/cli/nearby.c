#include "cli/nearby.h"

#include "base/sort.h"
#include "formats/registry.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* In a large folder, looking into every file would keep the user waiting. */
enum { MOST_FILES_TRIED = 200 };

static bool is_profile(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;

    struct input_status status = {0};
    struct input *input = input_open(descriptor, &status);
    input_need(input, DETECTION_BYTES);
    const struct text head = input_unread(input);
    const struct format *format = head.length ? format_detected(head) : NULL;

    input_close(input);
    error_clear(&status.failure);
    close(descriptor);
    return format && format->read;
}

/* Their names go into `names`. The result is by age, and is to be freed. */
static struct keyed *list_files(struct interner *names)
{
    VEC(struct keyed) files = {0};
    DIR *folder = opendir(".");
    if (!folder)
        return NULL;

    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat facts;
        if (entry->d_name[0] == '.' || stat(entry->d_name, &facts) != 0 || !S_ISREG(facts.st_mode))
            continue;

        const int64_t microseconds = facts.st_mtime * 1000000 + facts.st_mtim.tv_nsec / 1000;
        const uint32_t name = interner_add(names, text_of(entry->d_name));
        vec_push(&files, (struct keyed){key_descending(microseconds), name});
    }
    closedir(folder);

    sort_keyed(files.at, files.count);
    return files.at;
}

const char *nearby_profile(void)
{
    static char found[FILENAME_MAX];
    if (access("perf.data", F_OK) == 0)
        return "perf.data";

    struct interner names = {0};
    struct keyed *files = list_files(&names);
    found[0] = '\0';
    for (size_t i = 0; i < MIN(names.texts.count, MOST_FILES_TRIED) && !found[0]; i++) {
        const char *name = names.texts.at[files[i].id].at;
        if (strcmp(name, "-") != 0 && is_profile(name))
            snprintf(found, sizeof found, "%s", name);
    }

    free(files);
    interner_free(&names);
    return found[0] ? found : NULL;
}

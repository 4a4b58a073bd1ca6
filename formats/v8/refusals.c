/* The other JSON files that Node and Chrome write, recognised only to say what to record instead.
 */
#include "formats/json/detect.h"
#include "formats/v8/recording.h"

static bool detect_heap(struct text head)
{
    const struct text json = json_find_document(head);
    const bool has_tree = json_has_top_key(json, "head") || v8_is_wrapped(json);
    return (has_tree && json_has_key(json, "selfSize")) ||
           (json_has_top_key(json, "snapshot") && json_has_key(json, "node_fields"));
}

static bool detect_trace(struct text head)
{
    const struct text json = json_find_document(head);
    return json_has_top_key(json, "traceEvents") ||
           (text_starts(json, "[") && json_has_key(json, "ph") && json_has_key(json, "pid"));
}

const struct format v8_heap_format = {
    .name = "v8-heap",
    .description = "V8 heap profile",
    .detect = detect_heap,
    .refusal = "this is a V8 heap profile or heap snapshot, which proftui does not read; Chrome's "
               "DevTools open it, and node --cpu-prof records a CPU profile"};

const struct format chrome_trace_format = {
    .name = "chrome-trace",
    .description = "Chrome trace",
    .detect = detect_trace,
    .refusal = "this is a Chrome trace, which proftui does not read; open it in speedscope and "
               "export it from there, or record a .cpuprofile with node --cpu-prof"};

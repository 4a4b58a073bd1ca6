/* Strings as GHC's runtime writes them, which need not be JSON: depending on its version it leaves
 * quotes, control characters or backslashes as they are. Valid JSON is read as usual. */
#ifndef FORMATS_GHC_REPORT_JSON_STRINGS_H
#define FORMATS_GHC_REPORT_JSON_STRINGS_H

#include "formats/json/json.h"

enum string_kind {
    STRING_NAME,
    STRING_PATH /* holds no control character, so "C:\new\table" has no escapes in it */
};

/* Replaces the contents of `out` with the string that is the value of a key. */
bool ghc_json_string(struct json *json, enum string_kind kind, struct buffer *out);

/* Adds an array of strings to `out`, each after a space, but for the first `skipped`. `next_key`
 * is the one that the runtime writes after the array. */
bool ghc_json_arguments(struct json *json, const char *next_key, size_t skipped,
                        struct buffer *out);

#endif

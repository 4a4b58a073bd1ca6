/* Writing and reading the fields of the small JSON objects that exports hold. */
#ifndef FORMATS_JSON_FIELDS_H
#define FORMATS_JSON_FIELDS_H

#include "model/functions.h"

#include <cJSON.h>

/* Adds `lead` as it is, which is the key with its punctuation, and then the quoted string. */
void json_add_string(struct buffer *out, const char *lead, struct text string);

/* A copy that lasts as long as `functions`; NULL for anything but a string. */
const char *json_string_at(const cJSON *object, const char *key, struct functions *functions);
/* 0 for anything but a positive number. */
int64_t json_count_at(const cJSON *object, const char *key);

#endif

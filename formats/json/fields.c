#include "formats/json/fields.h"

#include "base/arithmetic.h"
#include "base/escape.h"

void json_add_string(struct buffer *out, const char *lead, struct text string)
{
    buffer_add_string(out, lead);
    escape_json(out, string);
}

const char *json_string_at(const cJSON *object, const char *key, struct functions *functions)
{
    const char *string = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    return string ? functions_keep(functions, text_of(string)) : NULL;
}

int64_t json_count_at(const cJSON *object, const char *key)
{
    int64_t number = 0;
    round_to_integer(cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key)), &number);
    return MAX(number, 0);
}

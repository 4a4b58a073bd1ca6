#include "base/error.h"

#include "base/buffer.h"

bool fail(struct error *error, const char *format, ...)
{
    if (error->message)
        return false;
    struct buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    error->message = buffer_string(&message);
    return false;
}

void error_clear(struct error *error)
{
    free(error->message);
    error->message = NULL;
}

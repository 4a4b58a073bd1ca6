/* A window that slides over a file or pipe. Readers see plain bytes: compression, a byte-order
 * mark and UTF-16 are already undone. The file is never mapped, because a rerun truncates it. */
#ifndef FORMATS_INPUT_INPUT_H
#define FORMATS_INPUT_INPUT_H

#include "base/error.h"
#include "formats/scan/wide_scan.h"

/* This many zero bytes follow `end`, so a scanner may stop at the NUL or read a vector past it. */
enum { INPUT_PADDING = STRIDE_BYTES };

#define LINE_LIMIT ((size_t)256 << 20)
#define WHOLE_INPUT_LIMIT ((uint64_t)4 << 30)

/* Shared by the layers of one input. After a failure they all behave as if the file had ended. */
struct input_status {
    struct error failure;
    const char *cut_off;  /* the layer that ended too early, such as "gzip" */
    const char *trailing; /* the layer after whose end there were other bytes */
    bool is_growing;      /* it ends only for now, so an unfinished tail is no damage */
    bool is_followed;     /* the process forks where it waits for more, so it may have no thread */
    uint64_t size, read;  /* of the file itself; the size of a pipe is 0 */
};

/* Where a layer's bytes come from. read() gives 0 at the end and after a failure. */
struct feed {
    size_t (*read)(struct feed *feed, char *to, size_t room);
    void (*close)(struct feed *feed);
};

/*  the file   ...............xxxxxxxxxxxxxxxxxxxxxxxx..........
 *             |-- dropped ---|  taken  |   unread   |
 *                          buffer      at          end, and then the padding */
struct input {
    const char *at, *end; /* the unread bytes; a reader moves `at` forward itself */
    uint64_t line;        /* the number of the line that input_line() last gave */
    bool line_unfinished; /* that line was the last, and had no line break */
    bool ended;           /* nothing follows `end` */
    struct input_status *status;
    struct feed *feed;
    char *buffer;
    size_t capacity;
    uint64_t dropped; /* the bytes that came before the buffer */
};

/* The descriptor stays the caller's to close. `status` must be zeroed and outlive the input. */
struct input *input_open(int descriptor, struct input_status *status);
/* One layer with no decoding. It owns the feed. */
struct input *input_from(struct feed *feed, struct input_status *status);
void input_close(struct input *input);

static inline struct text input_unread(const struct input *input)
{
    return text_between(input->at, input->end);
}

static inline uint64_t input_offset(const struct input *input)
{
    return input->dropped + (uint64_t)(input->at - input->buffer);
}

/* Reads on, keeping the unread bytes but moving them, which invalidates every pointer into the
 * window. False if nothing more came. More than LINE_LIMIT unread bytes are a failure. */
bool input_more(struct input *input);

/* True once `count` bytes are unread. It may move them. */
static inline bool input_need(struct input *input, size_t count)
{
    while ((size_t)(input->end - input->at) < count)
        if (!input_more(input))
            return false;
    return true;
}

/* Reads to the end, for a format that has to be held whole. False on failure. */
bool input_all(struct input *input);
/* Skips what input_all() read, and gives its memory back. */
void input_release(struct input *input);

/* Ends the input early, for a reader that opens the file itself. */
void input_abandon(struct input *input);

/* Whether the input is a regular file's own bytes, as the next two functions need. */
bool input_is_plain_file(const struct input *input);
/* False unless it could read all `count` bytes. Any thread may call it at any time. */
bool input_read_at(const struct input *input, uint64_t offset, char *to, size_t count);
/* Forgets the unread bytes, and goes on at `offset`. */
void input_seek(struct input *input, uint64_t offset);

/* Moves the unread bytes to another buffer, which has room for padding beyond its capacity. The
 * old one becomes the caller's to free. */
void input_move_to(struct input *input, char *buffer, size_t capacity);
/* Makes the bytes that came just before the unread ones unread again. */
void input_put_back(struct input *input, struct text bytes);

/* The line break that ends the next line, or `end` if the input ends first. */
const char *input_find_line_end(struct input *input);

/* Takes the next line, without its LF or CRLF. It is valid until the input next reads. */
static inline bool input_line(struct input *input, struct text *line)
{
    const char *stop = find_byte(input->at, input->end, '\n');
    if (!stop) {
        stop = input_find_line_end(input);
        if (input->at == input->end)
            return false;
        input->line_unfinished = stop == input->end;
    }

    *line = text_between(input->at, stop);
    while (line->length && line->at[line->length - 1] == '\r')
        line->length--;

    input->at = stop == input->end ? stop : stop + 1;
    input->line++;
    return true;
}

/* Gives back the line that input_line() last gave. */
static inline void input_unread_line(struct input *input, struct text line)
{
    input->at = line.at;
    input->line--;
}

#endif

/* Reading the keyboard. When the connection drops, the program ends here. */
#ifndef UI_TERMINAL_KEYS_H
#define UI_TERMINAL_KEYS_H

#include <stdbool.h>
#include <stdint.h>

/* A character, or one of these. */
typedef int32_t key_code;

#define CONTROL(letter) ((letter)&0x1f)

enum {
    NO_KEY = 0,
    ENTER_KEY = '\r',
    ESCAPE_KEY = 0x1b,
    BACKSPACE_KEY = 0x7f,
    FIRST_SPECIAL_KEY = 0x110000, /* just past Unicode */
    UP_KEY = FIRST_SPECIAL_KEY,
    DOWN_KEY,
    RIGHT_KEY,
    LEFT_KEY,
    HOME_KEY,
    END_KEY,
    PAGE_UP_KEY,
    PAGE_DOWN_KEY,
    DELETE_KEY,
    RESIZE_KEY,
    UNKNOWN_KEY
};

/* Sleeps until there is a key. */
key_code key_wait(void);

/* Sleeps until there is a key, `descriptor` can be read or the time is over; -1 for either leaves
 * it out. It may wake early. Returns whether a key is waiting. */
bool key_wait_or(int descriptor, int milliseconds);

/* Whether key_wait() would return at once. */
bool key_is_waiting(void);

/* If `key` has been typed ahead, forgets it and everything before it. */
bool key_discard_through(key_code key);

#endif

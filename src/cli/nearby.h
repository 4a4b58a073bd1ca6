/* The profile that a bare `proftui` opens. */
#ifndef CLI_NEARBY_H
#define CLI_NEARBY_H

/* perf.data, or else the newest file in the working directory that is in a format that proftui
 * reads. NULL if there is none. It lasts until the next call. */
const char *nearby_profile(void);

#endif

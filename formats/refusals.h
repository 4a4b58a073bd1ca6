/* Some profilers that have no reader here save a folder, an archive or a file with no magic number.
 */
#ifndef FORMATS_REFUSALS_H
#define FORMATS_REFUSALS_H

/* For a file or folder that could not be read: the refusal that its name calls for, or the name of
 * something in it. NULL if there is none. */
const char *refusal_by_name(const char *path);

#endif

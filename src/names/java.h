/* The names of Java's classes and methods. Each function here adds to a buffer. */
#ifndef NAMES_JAVA_H
#define NAMES_JAVA_H

#include "base/buffer.h"

/* From the virtual machine's "java/util/Map$Entry" or "[B" to "java.util.Map$Entry" or "byte[]". */
void java_add_class(struct buffer *out, struct text internal_name);

/* From a descriptor such as "(I[Ljava/lang/String;)V" to "(int, java.lang.String[])". */
void java_add_parameters(struct buffer *out, struct text descriptor);

/* The part of "java.util.Map$Entry" before its class, which may be empty. */
struct text java_package_of(struct text class_name);

/* The usual path of a class's source, "java/util/Map.java". `file_name` is its last part if that is
 * known, and otherwise empty. A class that the runtime made for a lambda has none. */
void java_add_source_path(struct buffer *out, struct text class_name, struct text file_name);

#endif

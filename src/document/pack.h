/* A document as bytes, to hand it from one process to another that was forked from the same
 * program. They are no file format: they hold structures as they lie in memory, and the addresses
 * of literals. */
#ifndef DOCUMENT_PACK_H
#define DOCUMENT_PACK_H

#include "document/document.h"

/* For the document of one file, as its reader left it. Neither argument is changed. */
void document_pack(struct buffer *out, struct document *document, struct functions *functions);

/* Fills a zeroed document, whose functions go into the zeroed table `own`. Its other strings are
 * kept in `shared`, which it is then to be moved to (adopt.h). */
void document_unpack(struct text bytes, struct document *document, struct functions *own,
                     struct functions *shared);

#endif

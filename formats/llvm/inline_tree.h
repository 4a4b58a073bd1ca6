/* The call tree of LLVM's records: contexts as stacks, and below each what was inlined into it. */
#ifndef FORMATS_LLVM_INLINE_TREE_H
#define FORMATS_LLVM_INLINE_TREE_H

#include "formats/format.h"

/* Makes the document's profile from its settled records. */
bool inline_tree_build(struct load *load);

#endif

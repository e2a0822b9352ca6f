// Allocation that never returns NULL: running out of memory is fatal. Release with `free`.
#ifndef PROWL_BASE_ALLOC_H
#define PROWL_BASE_ALLOC_H

#include "prowl/base/common.h"

#define NEVER_NULL __attribute__((returns_nonnull, warn_unused_result))

NEVER_NULL void *alloc_zeroed(size_t count, size_t size);
// Like `realloc`; with NULL, a new uninitialised array.
NEVER_NULL void *alloc_resize(void *memory, size_t count, size_t size);
// Uninitialised, for memory that will be filled and never resized.
NEVER_NULL void *alloc_block(size_t size);
NEVER_NULL char *alloc_string(const char *string);
// `count` ids, each NO_ID.
NEVER_NULL uint32_t *alloc_ids(size_t count);

// From now on large blocks go back to the system when they are freed, so that a heap in which they come and
// go stays small.
void alloc_return_promptly(void);

// For a library call that fails alike on bad input and without memory: clear `errno` before it, and call this
// if it fails. Returns only if memory was not the cause.
void alloc_check_errno(void);

#define NEW(type) ((type *)alloc_zeroed(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)alloc_zeroed(count, sizeof(type)))

#endif

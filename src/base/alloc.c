#include "prowl/base/alloc.h"

#include "prowl/base/fatal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory) {
    if (!memory)
        fatal("out of memory; raise the limit (ulimit -v) or open fewer files");
    return memory;
}

void alloc_check_errno(void) {
    if (errno == ENOMEM)
        checked(NULL);
}

void *alloc_zeroed(size_t count, size_t size) {
    return checked(calloc(MAX(count, 1), size));
}

void *alloc_resize(void *memory, size_t count, size_t size) {
    size_t bytes;
    return checked(__builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(memory, MAX(bytes, 1)));
}

char *alloc_string(const char *string) {
    return checked(strdup(string));
}

uint32_t *alloc_ids(size_t count) {
    uint32_t *ids = alloc_resize(NULL, count, sizeof *ids);
    memset(ids, 0xff, count * sizeof *ids);
    return ids;
}

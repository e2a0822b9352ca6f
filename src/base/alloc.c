#include "prowl/base/alloc.h"

#include "prowl/base/fatal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_BYTES ((size_t)2 << 20)

static void *checked(void *memory) {
    if (!memory)
        fatal("out of memory; raise the limit (ulimit -v) or open fewer files");
    return memory;
}

void alloc_check_errno(void) {
    if (errno == ENOMEM)
        checked(NULL);
}

// Faulting in small pages takes a fifth of a big load. The advice covers whole pages, because `realloc`
// would have to copy a mapping that is split.
static void *with_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (bytes >= 2 * HUGE_PAGE_BYTES) {
        size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)memory - lead, lead + bytes, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

void *alloc_zeroed(size_t count, size_t size) {
    return with_huge_pages(checked(calloc(MAX(count, 1), size)), count * size);
}

void *alloc_resize(void *memory, size_t count, size_t size) {
    size_t bytes;
    memory = checked(__builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(memory, MAX(bytes, 1)));
    return with_huge_pages(memory, bytes);
}

char *alloc_string(const char *string) {
    return checked(strdup(string));
}

uint32_t *alloc_ids(size_t count) {
    uint32_t *ids = alloc_resize(NULL, count, sizeof *ids);
    memset(ids, 0xff, count * sizeof *ids);
    return ids;
}

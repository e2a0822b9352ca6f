#include "prowl/base/alloc.h"

#include "prowl/base/fatal.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CACHE_LINE_BYTES 64
#define HUGE_PAGE_BYTES ((size_t)2 << 20)

static void *checked(void *memory) {
    if (!memory)
        fatal("out of memory; raise the limit (ulimit -v) or open fewer files");
    return memory;
}

// A fault for every small page costs more than most of what is then done with it. The advice takes in the
// allocator's own header, since a mapping that is split can't be resized in place.
static void *on_huge_pages(char *memory, size_t size) {
    if (size >= 2 * HUGE_PAGE_BYTES) {
        size_t before = (uintptr_t)memory % (size_t)getpagesize();
        madvise(memory - before, before + malloc_usable_size(memory), MADV_HUGEPAGE);
    }
    return memory;
}

void alloc_return_promptly(void) {
    mallopt(M_MMAP_THRESHOLD, 256 << 10);
}

void alloc_check_errno(void) {
    if (errno == ENOMEM)
        checked(NULL);
}

void *alloc_zeroed(size_t count, size_t size) {
    return on_huge_pages(checked(calloc(MAX(count, 1), size)), count * size);
}

void *alloc_resize(void *memory, size_t count, size_t size) {
    size_t bytes;
    memory = checked(__builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(memory, MAX(bytes, 1)));
    return on_huge_pages(memory, bytes);
}

void *alloc_block(size_t size) {
    void *block;
    int error = posix_memalign(&block, size % HUGE_PAGE_BYTES ? CACHE_LINE_BYTES : HUGE_PAGE_BYTES, size);
    return on_huge_pages(checked(error ? NULL : block), size);
}

char *alloc_string(const char *string) {
    return checked(strdup(string));
}

uint32_t *alloc_ids(size_t count) {
    uint32_t *ids = alloc_resize(NULL, count, sizeof *ids);
    memset(ids, 0xff, count * sizeof *ids);
    return ids;
}

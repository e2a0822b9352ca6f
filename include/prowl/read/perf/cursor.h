// Takes fields from bytes that another machine may have written. Past the end every field is zero or empty
// and `failed` is set, so one test after the last field is enough.
#ifndef PROWL_READ_PERF_CURSOR_H
#define PROWL_READ_PERF_CURSOR_H

#include "prowl/base/span.h"

struct cursor {
    struct span rest;
    bool swapped; // the writer had the other byte order
    bool failed;
};

// `count` items of `size` bytes each.
static inline struct span cursor_array(struct cursor *cursor, uint64_t count, size_t size) {
    size_t length;
    if (UNLIKELY(__builtin_mul_overflow(count, size, &length) || length > cursor->rest.length)) {
        cursor->failed = true;
        cursor->rest.length = length = 0;
    }
    struct span taken = {cursor->rest.data, length};
    cursor->rest = span_from(cursor->rest, length);
    return taken;
}

static inline struct span cursor_bytes(struct cursor *cursor, uint64_t count) {
    return cursor_array(cursor, count, 1);
}

static inline void cursor_copy(struct cursor *cursor, void *field, size_t size) {
    if (cursor_bytes(cursor, size).length)
        memcpy(field, cursor->rest.data - size, size);
}

static inline uint8_t cursor_u8(struct cursor *cursor) {
    uint8_t value = 0;
    cursor_copy(cursor, &value, sizeof value);
    return value;
}

static inline uint16_t cursor_u16(struct cursor *cursor) {
    uint16_t value = 0;
    cursor_copy(cursor, &value, sizeof value);
    return cursor->swapped ? __builtin_bswap16(value) : value;
}

static inline uint32_t cursor_u32(struct cursor *cursor) {
    uint32_t value = 0;
    cursor_copy(cursor, &value, sizeof value);
    return cursor->swapped ? __builtin_bswap32(value) : value;
}

static inline uint64_t cursor_u64(struct cursor *cursor) {
    uint64_t value = 0;
    cursor_copy(cursor, &value, sizeof value);
    return cursor->swapped ? __builtin_bswap64(value) : value;
}

// A cursor over other bytes from the same writer.
static inline struct cursor cursor_over(const struct cursor *cursor, struct span bytes) {
    return (struct cursor){bytes, cursor->swapped, false};
}

// Up to a NUL, which is dropped; everything if there is none.
static inline struct span cursor_string(struct cursor *cursor) {
    return span_take_until(&cursor->rest, '\0');
}

// A 32-bit length, and a string that is padded to it.
static inline struct span cursor_padded_string(struct cursor *cursor) {
    struct span padded = cursor_bytes(cursor, cursor_u32(cursor));
    return span_take_until(&padded, '\0');
}

#endif

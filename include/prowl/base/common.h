// The few definitions that every layer uses.
#ifndef PROWL_BASE_COMMON_H
#define PROWL_BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// No row of any table.
#define NO_ID UINT32_MAX

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))
// -1, 0 or 1, for comparison functions.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// For the inner loops of readers, where a profile shows the gain.
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#endif

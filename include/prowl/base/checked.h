// Cost arithmetic that never wraps: a result out of range saturates and sets `*overflow`.
#ifndef PROWL_BASE_CHECKED_H
#define PROWL_BASE_CHECKED_H

#include "prowl/base/common.h"

static inline void checked_add(int64_t *sum, int64_t amount, bool *overflow) {
    if (UNLIKELY(__builtin_add_overflow(*sum, amount, sum))) {
        *sum = amount < 0 ? INT64_MIN : INT64_MAX;
        *overflow = true;
    }
}

static inline void checked_subtract(int64_t *difference, int64_t amount, bool *overflow) {
    if (__builtin_sub_overflow(*difference, amount, difference)) {
        *difference = amount > 0 ? INT64_MIN : INT64_MAX;
        *overflow = true;
    }
}

static inline int64_t checked_multiply(int64_t a, int64_t b, bool *overflow) {
    int64_t product;
    if (!__builtin_mul_overflow(a, b, &product))
        return product;
    *overflow = true;
    return (a < 0) != (b < 0) ? INT64_MIN : INT64_MAX;
}

// These two saturate without reporting it: for estimates, and where the overflow is reported elsewhere.
static inline int64_t saturated_sum(int64_t a, int64_t b) {
    bool overflow = false;
    checked_add(&a, b, &overflow);
    return a;
}

static inline int64_t saturated_difference(int64_t a, int64_t b) {
    bool overflow = false;
    checked_subtract(&a, b, &overflow);
    return a;
}

// value × part / whole, rounded to the nearest and saturating; 0 if `whole` is 0.
static inline int64_t checked_share(int64_t value, int64_t part, int64_t whole) {
    if (whole == 0)
        return 0;
    long double share = (long double)value * (long double)part / (long double)whole;
    share += share < 0 ? -0.5L : 0.5L;
    if (share >= (long double)INT64_MAX)
        return INT64_MAX;
    return share <= (long double)INT64_MIN ? INT64_MIN : (int64_t)share;
}

static inline int64_t checked_magnitude(int64_t value) {
    return value >= 0 ? value : -MAX(value, -INT64_MAX);
}

#endif

// Splits an amount in proportion to weights, rounding so that the shares add up to it.
#ifndef PROWL_BASE_APPORTION_H
#define PROWL_BASE_APPORTION_H

#include "prowl/base/checked.h"

// Start one with `amount` and `all_weights`.
struct apportionment {
    int64_t amount, all_weights;
    int64_t given, weights_so_far;
};

static inline int64_t apportion(struct apportionment *shares, int64_t weight) {
    if (shares->amount == shares->all_weights)
        return weight;
    int64_t before = shares->given;
    shares->weights_so_far = saturated_sum(shares->weights_so_far, weight);
    shares->given = checked_share(shares->amount, shares->weights_so_far, shares->all_weights);
    return saturated_difference(shares->given, before);
}

#endif

// Splits an amount in proportion to weights, rounding so that the portions add up to it.
#ifndef PROWL_BASE_PORTIONS_H
#define PROWL_BASE_PORTIONS_H

#include "prowl/base/checked.h"

// Start one with `amount` and `all_weights`.
struct portions {
    int64_t amount, all_weights;
    int64_t given, weights_so_far;
};

static inline int64_t portions_take(struct portions *portions, int64_t weight) {
    if (portions->amount == portions->all_weights)
        return weight;
    int64_t before = portions->given;
    portions->weights_so_far = saturated_sum(portions->weights_so_far, weight);
    portions->given = checked_share(portions->amount, portions->weights_so_far, portions->all_weights);
    return saturated_difference(portions->given, before);
}

#endif

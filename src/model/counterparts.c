#include "prowl/model/counterparts.h"

uint32_t *counterparts_match(const struct profile *profile) {
    uint32_t *counterpart = alloc_ids(profile->functions.count);
    for (uint32_t id = 0; id < profile->functions.count; id++)
        counterpart[id] = id;
    return counterpart;
}

// A copy of a profile that is still being read.
#ifndef PROWL_MODEL_SNAPSHOT_H
#define PROWL_MODEL_SNAPSHOT_H

#include "prowl/model/profile.h"

// It has the same ids and shares nothing that changes. It is yet to be finished, and takes no new stacks.
struct profile *snapshot_of(const struct profile *profile);

#endif

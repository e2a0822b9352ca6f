// Files are added up, which is wrong for snapshots of one heap.
#ifndef PROWL_READ_SNAPSHOTS_H
#define PROWL_READ_SNAPSHOTS_H
#include "prowl/base/diagnostics.h"
#include "prowl/model/profile.h"

// Warns if several files on one side of a comparison have an event that is a snapshot.
void snapshots_warn(const struct profile *profile, struct diagnostics *diagnostics);

#endif

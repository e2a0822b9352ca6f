// How far a load has come. The loading threads write it; another thread shows it and may cancel.
#ifndef PROWL_BASE_PROGRESS_H
#define PROWL_BASE_PROGRESS_H

#include "prowl/base/common.h"

#include <stdatomic.h>

struct progress {
    _Atomic uint64_t done;  // bytes as stored, so compressed ones for a compressed file
    _Atomic uint64_t total; // 0 if unknown
    atomic_bool cancelled;  // makes every input end at its next read
};

#endif

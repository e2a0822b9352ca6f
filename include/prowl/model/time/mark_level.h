// How grave a mark is, going by its label.
#ifndef PROWL_MODEL_TIME_MARK_LEVEL_H
#define PROWL_MODEL_TIME_MARK_LEVEL_H

#include "prowl/base/common.h"

enum mark_level {
    LEVEL_NONE,
    LEVEL_DEBUG,
    LEVEL_INFO,
    LEVEL_WARNING,
    LEVEL_CRITICAL,
    LEVEL_FATAL,
    LEVEL_COUNT
};

// The level that a mark's label begins with, as in "warning: text". `*text` is what follows, or all of it.
enum mark_level mark_level(const char *label, const char **text);
const char *mark_level_name(enum mark_level level);

#endif

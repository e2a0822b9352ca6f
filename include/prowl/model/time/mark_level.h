// How grave a mark is, going by its label.
#ifndef PROWL_MODEL_TIME_MARK_LEVEL_H
#define PROWL_MODEL_TIME_MARK_LEVEL_H

#include "prowl/model/track.h"

// The level that a mark's label begins with, as in "warning: text". `*text` is what follows, or all of it.
enum mark_level mark_level(const char *label, const char **text);

#endif

// Levels for marks whose format has none, where a program has put one in the name: "warning: text".
#ifndef PROWL_READ_LOG_LEVELS_H
#define PROWL_READ_LOG_LEVELS_H

#include "prowl/model/profile.h"

// For every marks track of the file being read, once its marks are in order.
void log_levels_from_names(struct profile *profile);

#endif

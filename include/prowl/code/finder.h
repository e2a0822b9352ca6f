// Moved; include the new header.
#include "prowl/symbols/finder.h"

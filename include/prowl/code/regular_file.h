// Moved; include the new header.
#include "prowl/symbols/regular_file.h"

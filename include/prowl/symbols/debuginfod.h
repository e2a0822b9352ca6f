// Fetches files by build id through debuginfod-find, if DEBUGINFOD_URLS names a server.
#ifndef PROWL_SYMBOLS_DEBUGINFOD_H
#define PROWL_SYMBOLS_DEBUGINFOD_H

#include "prowl/base/common.h"

bool debuginfod_is_set(void);

// The path of the fetched file, to be freed; or NULL. `kind` is "executable", "debuginfo" or "source".
// `source` is the file's path for the last, and else NULL. Ends early if the job is cancelled.
char *debuginfod_fetch(const char *kind, const char *build_id, const char *source);

#endif

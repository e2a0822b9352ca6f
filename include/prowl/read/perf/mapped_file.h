// Reaches the file that a running process has mapped, though it be in a container, replaced or deleted.
#ifndef PROWL_READ_PERF_MAPPED_FILE_H
#define PROWL_READ_PERF_MAPPED_FILE_H

#include "prowl/base/text.h"

// What the kernel appends to the path of a file that is gone.
#define DELETED_SUFFIX " (deleted)"

// Sets `found` to a path under /proc that can be read. `path` is as the kernel gives it. False if there is
// none.
bool mapped_file_find(int32_t pid, uint64_t start, uint64_t end, const char *path, struct text *found);
// Appends the raw build id of a file, or of prowl's own "[vdso]"; nothing if it has none.
void mapped_file_build_id(const char *path, struct text *id);

#endif

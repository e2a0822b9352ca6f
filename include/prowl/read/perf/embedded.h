// The symbols that simpleperf puts into its recordings, Java's among them, so that no binary is needed.
#ifndef PROWL_READ_PERF_EMBEDDED_H
#define PROWL_READ_PERF_EMBEDDED_H

#include "prowl/base/strings.h"
#include "prowl/read/perf/cursor.h"
#include "prowl/read/perf/named_ranges.h"

// What the addresses of a file's symbols count from, apart from its `bias`.
enum embedded_origin { EMBEDDED_FROM_FILE, EMBEDDED_FROM_MAPPING, EMBEDDED_FROM_ZERO };

struct embedded_file {
    struct named_ranges names;
    enum embedded_origin origin;
    uint64_t bias;
};

// A zeroed table is empty.
struct embedded_files {
    struct strings paths;
    VEC(struct embedded_file) list; // by id in `paths`
};

// Adds the files of a feature, in its older packed form or as protocol buffers. False if it is damaged.
bool embedded_files_read(struct embedded_files *files, struct cursor feature, bool is_protobuf);
// NULL if the file has none.
struct embedded_file *embedded_files_find(const struct embedded_files *files, struct span path);
void embedded_files_free(struct embedded_files *files);

#endif

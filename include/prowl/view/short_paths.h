// The shortest ending of each function's file and object that no other path shares: "io.c", or
// "disk/io.c" beside "net/io.c".
#ifndef PROWL_VIEW_SHORT_PATHS_H
#define PROWL_VIEW_SHORT_PATHS_H

#include "prowl/model/profile.h"

struct short_paths {
    struct id_map paths;       // of string ids
    VEC(const char *) endings; // beside it
    bool has_files, has_objects;
};

void short_paths_init(struct short_paths *paths, const struct profile *profile);
// For the file or object of any function.
const char *short_path(const struct short_paths *paths, string_id path);
void short_paths_free(struct short_paths *paths);

#endif

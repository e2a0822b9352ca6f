// Finds the files that a profile names, on a machine where they may have moved.
#ifndef PROWL_SYMBOLS_FINDER_H
#define PROWL_SYMBOLS_FINDER_H

#include "prowl/base/strings.h"
#include "prowl/base/text.h"

// Where sources, binaries and the programs that read binaries are.
struct code_paths {
    string_vec directories;
    string_vec mappings; // each "OLD=NEW"
    char *symfs;         // a root that is searched first for binaries and debug files; may be NULL
    char *objdump;       // a program and its arguments; NULL for the default
};

struct code_paths code_paths_copy(const struct code_paths *paths);
void code_paths_free(struct code_paths *paths);

// The files below a directory, as far as a short walk gets.
struct file_index {
    struct arena bytes;
    VEC(struct span) paths;
    struct hash_index by_name;
    VEC(const char *) source_folders; // those named src
};

// Start one with `paths`, and "." and the profile's directories in `homes`.
struct finder {
    const struct code_paths *paths;
    string_vec homes;
    VEC(struct file_index) indexes; // of each of those directories, once one is needed
};

// Adds the directory that holds a profile to `homes`, and "." before the first.
void finder_add_home(struct finder *finder, struct span profile_path);

enum search_depth { SEARCH_SUFFIXES, SEARCH_SUBDIRECTORIES };

// Adds every path at which a file may be, the likeliest first, for a caller who can tell the right one.
void finder_list_paths(const struct finder *finder, const char *recorded, string_vec *paths);
// Appends where those are, in words.
void finder_describe_paths(const struct finder *finder, const char *recorded, struct text *out);

// In `tried`, this leads to files that match too weakly to be taken.
#define FINDER_GUESS "; it may be "

// The path of a regular file, to be freed; or NULL, and `tried` gets the places that were looked at.
char *finder_locate(struct finder *finder, const char *recorded, enum search_depth depth, struct text *tried);
// Likewise, but only under those of the homes that `other` lacks.
char *finder_locate_apart(const struct finder *finder, const struct finder *other, const char *recorded);
void finder_free(struct finder *finder);

// How many whole components two paths share at their ends.
size_t path_shared_components(struct span a, struct span b);

#endif

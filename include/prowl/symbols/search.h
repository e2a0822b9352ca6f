// Where the files of one build are. Each function gives a file of that very build, or NULL.
#ifndef PROWL_SYMBOLS_SEARCH_H
#define PROWL_SYMBOLS_SEARCH_H

#include "prowl/symbols/elf_file.h"
#include "prowl/symbols/finder.h"
#include "prowl/symbols/object_state.h"

// Adds the places where a file of that path may be, in the order in which they are tried.
void search_list_paths(string_vec *paths, const struct finder *finder, const char *path);

// The file with the object's instructions. Failing that, sets the object's state and problem.
// Without a build id, the first file with code is taken. `suggested` may be NULL.
struct elf_file *search_binary(const struct finder *finder, struct object *object, const char *suggested);

// A file with DWARF for `binary`, or failing that one with a symbol table.
struct elf_file *search_debug_file(const struct finder *finder, const char *recorded,
                                   const struct elf_file *binary);

// The file into which dwz moved what `debug` shares with others, and which that knows as `name`.
struct elf_file *search_shared_debug_file(const struct finder *finder, const struct elf_file *debug,
                                          const char *name, const char *build_id);

#endif

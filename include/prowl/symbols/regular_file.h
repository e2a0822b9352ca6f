// Reads a file that a profile names. The path may lead to anything, so only regular files are opened.
#ifndef PROWL_SYMBOLS_REGULAR_FILE_H
#define PROWL_SYMBOLS_REGULAR_FILE_H

#include "prowl/base/common.h"

bool is_regular_file(const char *path);
// However the two paths are spelled.
bool is_same_file(const char *a, const char *b);

struct regular_file {
    int descriptor;
    uint64_t size;
    int64_t modified; // seconds since the epoch
};

// Fails, with the cause in errno, for anything but a readable regular file. Never blocks.
bool regular_file_open(struct regular_file *file, const char *path);
// Whether a file that was opened has been written to since. NULL never has.
bool regular_file_changed(const char *path, int64_t modified);
// Whether all `size` bytes at `offset` could be read.
bool regular_file_read(const struct regular_file *file, uint64_t offset, void *bytes, size_t size);

#endif

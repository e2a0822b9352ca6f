// Streaming decompression of gzip, zlib, zstd, xz and bzip2.
#ifndef PROWL_READ_UNPACK_H
#define PROWL_READ_UNPACK_H

#include "prowl/base/span.h"

// Gives the next stored bytes, valid until the next call; none at the end.
typedef struct span stored_bytes_function(void *context);

struct unpacker;

// `first` is the start of the stored bytes: at least 64, unless that is all. NULL if they aren't compressed.
struct unpacker *unpacker_new(struct span first, stored_bytes_function *more, void *context);

// Returns the count; 0 at the end and after a failure.
size_t unpacker_read(struct unpacker *unpacker, char *buffer, size_t size);

// The program that unpacks such data, given -dc.
const char *unpacker_program(const struct unpacker *unpacker);

// Why the stream ended early, or NULL.
const char *unpacker_failure(const struct unpacker *unpacker);
void unpacker_free(struct unpacker *unpacker);

#endif

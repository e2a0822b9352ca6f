// A stream of bytes from a file, a pipe or memory, unpacked if it is compressed, without a UTF-8 BOM.
// Trouble is added to the diagnostics and ends the stream, so a reader keeps what came before it.
#ifndef PROWL_READ_INPUT_H
#define PROWL_READ_INPUT_H

#include "prowl/base/diagnostics.h"
#include "prowl/base/jobs.h"
#include "prowl/base/vec.h"

// How much `input_head` shows.
#define INPUT_HEAD_BYTES ((size_t)256 << 10)

struct input;

// Takes over the descriptor. `name` is for messages, and must outlive the input. `progress` may be NULL.
struct input *input_from_descriptor(int descriptor, const char *name, struct diagnostics *diagnostics,
                                    struct progress *progress);

// The bytes must outlive the input.
struct input *input_from_memory(struct span bytes, const char *name, struct diagnostics *diagnostics);

void input_close(struct input *input);

// Sends further trouble to another list.
void input_report_to(struct input *input, struct diagnostics *diagnostics);

// The first bytes, not consumed: all of them if there are fewer than INPUT_HEAD_BYTES.
struct span input_head(const struct input *input);

// Fills the buffer unless the stream ends first. Returns the count, 0 at the end.
size_t input_read(struct input *input, char *buffer, size_t size);

typedef VEC(char) byte_vec;
// Replaces `bytes` with the next `most`, or all that are left. It grows only as bytes really come.
void input_read_up_to(struct input *input, byte_vec *bytes, size_t most);
// Whether the stream ended early: cut, corrupt, refused or cancelled.
bool input_broken(const struct input *input);

// For an uncompressed regular file, its descriptor and the offset of the stream's first byte; else -1.
int input_file(const struct input *input, uint64_t *start);

#endif

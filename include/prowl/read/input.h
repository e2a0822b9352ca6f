// A stream of bytes from a file, a pipe or memory, unpacked if it is compressed, without a UTF-8 BOM.
// Trouble is added to the diagnostics and ends the stream, so a reader keeps what came before it.
// Nothing is mapped: mapped pages count as resident, and a file that shrinks would raise SIGBUS.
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

// Likewise, for a pipe that is shown while it is read: the head ends as soon as `is_enough` says so.
struct input *input_from_pipe(int descriptor, const char *name, struct diagnostics *diagnostics,
                              struct progress *progress, bool (*is_enough)(struct span head));

// A file inside `outer`, whose bytes come from `read`; that returns 0 at the end, and -1 if they are damaged.
typedef ptrdiff_t member_read_function(void *context, char *buffer, size_t size);
struct input *input_from_member(struct input *outer, const char *name, struct diagnostics *diagnostics,
                                member_read_function *read, void *context);

// The bytes must outlive the input.
struct input *input_from_memory(struct span bytes, const char *name, struct diagnostics *diagnostics);

void input_close(struct input *input);

// Sends further trouble to another list.
void input_report_to(struct input *input, struct diagnostics *diagnostics);

// The first bytes, not consumed: all of them if there are fewer than INPUT_HEAD_BYTES, unless it is a pipe
// whose format can grow.
struct span input_head(const struct input *input);

// Fills the buffer unless the stream ends first. Returns the count, 0 at the end.
size_t input_read(struct input *input, char *buffer, size_t size);

// Likewise, but a pipe that is being shown gives what has come within 50 ms, which may be nothing.
size_t input_read_some(struct input *input, char *buffer, size_t size);
// Whether a read has met the end.
bool input_ended(const struct input *input);

typedef VEC(char) byte_vec;
// Replaces `bytes` with the next `most`, or all that are left. It grows only as bytes really come.
void input_read_up_to(struct input *input, byte_vec *bytes, size_t most);
// Whether the stream ended early: cut, corrupt, refused or cancelled.
bool input_broken(const struct input *input);

// The program that unpacks it, such as "gzip"; NULL if it isn't compressed.
const char *input_packer(const struct input *input);
// Whether a program could open it again by its name.
bool input_is_named_file(const struct input *input);

// For an uncompressed regular file, its descriptor and the offset of the stream's first byte; else -1.
int input_file(const struct input *input, uint64_t *start);

#endif

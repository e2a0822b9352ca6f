// Samples processes as they run. A thread of its own turns the kernel's records into the stream that
// `perf record -o -` writes, which is then read like any other pipe.
#ifndef PROWL_READ_LIVE_LIVE_H
#define PROWL_READ_LIVE_LIVE_H

#include "prowl/base/diagnostics.h"

#define LIVE_DEFAULT_FREQUENCY 997

struct live_request {
    id_vec pids;          // these and their descendants, unless there is a command
    char *const *command; // its arguments, ending in NULL; may be NULL
    bool hides_output;    // of the command, in a file; else it goes to standard error
    int64_t duration;     // nanoseconds; 0 until the processes end
    unsigned frequency;   // 0 for the default
    bool unwinds;         // by DWARF, rather than by frame pointers
    const char *save;     // a file that gets the stream too; may be NULL
    bool replaces;        // that file, if it holds something
};

// NULL, with an error that gives the cause and the cure, if sampling can't start. Call it on the main thread.
// The request's strings must outlast it.
struct live *live_start(const struct live_request *request, struct diagnostics *diagnostics);

// The descriptor to read, which the caller closes; closing it early stops the sampling. Adds notes on what
// is not sampled. There is only one: after that, -1 and an error.
int live_take_stream(struct live *live, struct diagnostics *diagnostics);
// "nginx (pid 812)", for messages and as the recording's name.
const char *live_name(const struct live *live);
// The file with the command's output; NULL if there is none.
const char *live_output_path(const struct live *live);
// Appends "make exited with status 2" or the like, once the stream is about to end. False until then.
bool live_describe_end(const struct live *live, struct text *out);

// Ends the stream soon, after what has been sampled. A command gets SIGTERM; a process that was only attached
// to notices nothing. A signal handler may call it.
void live_stop(struct live *live);

// Stops, waits, and frees. Adds notes on how the command ended and where its output is, and an error if the
// saved file is not whole. Takes NULL too.
void live_finish(struct live *live, struct diagnostics *diagnostics);

#endif

// What a summary should say about a trace's timeline.
#ifndef PROWL_VIEW_TIMELINE_FINDINGS_H
#define PROWL_VIEW_TIMELINE_FINDINGS_H

#include "prowl/view/table.h"

// The texts are raw and ASCII but for names, and last only for the call.
struct finding {
    const char *section; // for scripts: "frame", "heap", "image", "runner" or "wait"
    const char *title;   // for people
    struct row row;
    const char *name;
    struct cell time;  // nanoseconds; NO_CELL for the heap
    const char *where; // the rest, in a few words; it doesn't repeat the time
};

// Reports, section by section and up to `most` in each: slow frames, the growth of heaps, images that failed
// or loaded again, the threads that ran longest, and the longest waits. Nothing for other profiles.
void timeline_findings(const struct result *result, size_t most,
                       void (*take)(void *context, const struct finding *finding), void *context);

#endif

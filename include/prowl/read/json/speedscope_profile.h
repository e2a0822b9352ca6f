// One profile of a speedscope file. Its frames may be listed after it, so its stacks are drafts at first.
#ifndef PROWL_READ_JSON_SPEEDSCOPE_PROFILE_H
#define PROWL_READ_JSON_SPEEDSCOPE_PROFILE_H
#include "prowl/read/json/json.h"
#include "prowl/read/trace/trace.h"

// A stack of indexes into the file's frames. Draft 0 is the empty stack; draft N is item N - 1.
struct draft {
    uint32_t parent, frame, depth;
};

// The frame of a sample that has none.
#define DRAFT_EMPTY (NO_ID - 1)

// Start one as `{.json = json}`.
struct drafts {
    struct json *json;
    struct id_map index;
    VEC(struct draft) list; // beside `index`
    struct extent extent;   // of the profiles whose unit is a time
};

// Reads the members of a profile, and adds it as a part whose samples have drafts for nodes. The part is
// `timed` if its unit is a time.
void speedscope_read_profile(struct drafts *drafts);

#endif

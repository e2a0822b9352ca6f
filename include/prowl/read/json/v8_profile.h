// V8's profile object, in all its layouts: a .cpuprofile, a chunk of one in a trace, or a .heapprofile.
#ifndef PROWL_READ_JSON_V8_PROFILE_H
#define PROWL_READ_JSON_V8_PROFILE_H
#include "prowl/read/json/json.h"
#include "prowl/read/trace/frame_tree.h"

typedef VEC(int64_t) number_vec;

// A zeroed profile is empty. Times are nanoseconds.
struct v8_profile {
    bool names_by_place; // an anonymous function gets its file and line in its name
    bool is_heap;        // a node's hits are bytes, and the samples add nothing to them
    struct frame_tree tree;
    id_vec samples; // nodes
    number_vec deltas, timestamps, lines;
    int64_t start;
    int64_t start_if_seconds; // the layout with `timestamps` gives `startTime` in seconds
};

// Consumes the value of a member. If it is an object that holds the profile, that is only entered.
void v8_profile_read_member(struct v8_profile *profile, struct json *json, struct span key);

// Reads the members of the object that the stream is in, and of those inside it that hold the profile.
void v8_profile_read_members(struct v8_profile *profile, struct json *json);

typedef VEC(struct tree_sample) tree_samples;

// Appends the samples. Their times go on from `*clock`, which is the true sum of the deltas so far, but are
// never earlier than the sample before.
void v8_profile_list_samples(const struct v8_profile *profile, struct reader *reader, int64_t *clock,
                             tree_samples *samples);

void v8_profile_free(struct v8_profile *profile);

// The file that a script's URL names.
string_id script_path(struct profile *profile, struct span url);

#endif

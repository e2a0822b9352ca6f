#include "prowl/read/log_levels.h"

static struct message message_of(struct profile *profile, string_id name) {
    for (enum mark_level level = LEVEL_DEBUG; level < LEVEL_COUNT; level++) {
        struct span rest = strings_span(&profile->strings, name);
        if (span_skip(&rest, mark_level_name(level)) && (!rest.length || span_skip(&rest, ": ")))
            return (struct message){level, profile_intern(profile, rest)};
    }
    return (struct message){LEVEL_NONE, name};
}

void log_levels_from_names(struct profile *profile) {
    for (size_t id = profile->first.track; id < profile->tracks.count; id++) {
        struct track *track = &profile->tracks.items[id];
        if (track->kind == TRACK_MARKS && track->lanes.count)
            VEC_EACH (const struct slice, mark, &track->lanes.items[0])
                VEC_PUSH(&track->messages, message_of(profile, mark->label));
    }
}

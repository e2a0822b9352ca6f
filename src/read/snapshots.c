#include "prowl/read/snapshots.h"

static bool has_event(const struct part *part, uint32_t event) {
    VEC_EACH (const struct series, series, &part->series)
        if (series->event == event)
            return true;
    return false;
}

static bool is_added_up(const struct profile *profile, uint32_t event) {
    uint32_t first[2] = {NO_ID, NO_ID}; // recording, by side
    VEC_EACH (const struct part, part, &profile->parts) {
        uint32_t *seen = &first[profile->recordings.items[part->recording].baseline];
        if (!has_event(part, event))
            continue;
        if (*seen != NO_ID && *seen != part->recording)
            return true;
        *seen = part->recording;
    }
    return false;
}

void snapshots_warn(const struct profile *profile, struct diagnostics *diagnostics) {
    uint32_t found = NO_ID;
    for (uint32_t id = 0;
         id < profile->events.list.count && (found == NO_ID || found != profile->default_event); id++)
        if (profile->events.list.items[id].snapshot && is_added_up(profile, id))
            found = id;
    if (found != NO_ID)
        diagnostics_add(
            diagnostics, SEVERITY_WARNING, "", 0,
            "%.60s is a snapshot, and that of several files is added up, so what lasted counts more "
            "than once; to see what grew, run `prowl NEWER --base OLDER`",
            profile->events.list.items[found].name);
}

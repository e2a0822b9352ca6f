#include "prowl/model/time/mark_level.h"

#include "prowl/base/span.h"

const char *mark_level_name(enum mark_level level) {
    static const char *const names[LEVEL_COUNT] = {"", "debug", "info", "warning", "critical", "fatal"};
    return names[level];
}

enum mark_level mark_level(const char *label, const char **text) {
    for (enum mark_level level = LEVEL_DEBUG; level < LEVEL_COUNT; level++) {
        struct span rest = span_of(label);
        if (span_skip(&rest, mark_level_name(level)) && (!rest.length || span_skip(&rest, ": "))) {
            *text = rest.data;
            return level;
        }
    }
    *text = label;
    return LEVEL_NONE;
}

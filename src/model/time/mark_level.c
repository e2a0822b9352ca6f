#include "prowl/model/time/mark_level.h"

#include "prowl/base/span.h"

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

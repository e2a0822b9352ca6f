#include "prowl/view/views.h"

#include "prowl/view/lists/labels.h"
#include "prowl/view/paths/views.h"
#include "prowl/view/stored_table.h"
#include "prowl/view/timeline/views.h"

static const struct view views[] = {
    {"functions", "every function's self and inclusive cost", .build = functions_view,
     .without_places = true},
    {"summary", "one page: what is hottest, and what is doubtful", .build = summary_view, .width = 120},
    {"callers", "who calls the function", .build = callers_view, .needs_function = true,
     .without_places = true},
    {"callees", "what the function calls", .build = callees_view, .needs_function = true,
     .without_places = true},
    {"all-callers", "who calls the function, however indirectly", .build = all_callers_view,
     .needs_function = true},
    {"all-callees", "what the function calls, however indirectly", .build = all_callees_view,
     .needs_function = true},
    {"source", "the function's cost by source line", .build = source_view, .needs_function = true},
    {"asm", "the function's cost by instruction", .build = asm_view, .needs_function = true},
    {"mixed", "the instructions under their source lines", .build = mixed_view, .needs_function = true},
    {"lines", "the hottest source lines of all", .build = lines_view},
    {"tree", "the call tree, from the outermost calls down", .build = tree_view},
    {"bottom-up", "the call tree, from self costs up to their callers", .build = bottom_up_view},
    {"folded", "one line for each stack, for flamegraph.pl", .build = folded_view},
    {"groups", "self cost by object, file, class or cycle", .build = groups_view, .without_places = true},
    {"events", "the events and their totals", .build = events_view},
    {"parts", "the dumps, threads or files", .build = parts_view},
    {"labels", "self cost by label or argument", .build = labels_view, .without_places = true},
    {"durations", "the shortest, median, mean and longest calls", .build = durations_view},
    {"tracks", "the timeline's tracks", .build = tracks_view},
    {"slices", "what happened when, track by track", .build = slices_view},
    {"counters", "the samples of counter tracks", .build = counters_view},
    {"messages", "debug messages and other marks", .build = messages_view},
    {"threads", "each thread's time in each scheduler state", .build = threads_view},
    {"waits", "the longest waits for a CPU, and who held it", .build = waits_view},
    {"frames", "the longest drawn frames, and what ran in them", .build = frames_view},
    {"pixmaps", "each image's loads, time, size and failures", .build = pixmaps_view},
    {"warnings", "what was skipped or guessed while loading", .build = warnings_view},
};

const struct view *view_at(size_t index) {
    return index < COUNT_OF(views) ? &views[index] : NULL;
}

const struct view *view_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(views); i++)
        if (strcmp(views[i].name, name) == 0)
            return &views[i];
    return NULL;
}

struct table *view_build(const struct view *view, const struct result *result, const struct query *query) {
    if (!view->needs_function || query->function != NO_ID)
        return view->build(result, query);
    struct table *empty = stored_table_new(result, NULL, 0);
    text_add(&empty->note, "No function has any cost.");
    return empty;
}

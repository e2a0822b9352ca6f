#include "prowl/view/views.h"

#include "prowl/view/paths/views.h"
#include "prowl/view/stored_table.h"
#include "prowl/view/timeline/views.h"

static const struct view views[] = {
    {"functions", "every function's self and inclusive cost", false, functions_view},
    {"summary", "one page: what is hottest, and what is doubtful", false, summary_view},
    {"callers", "who calls the function", true, callers_view},
    {"callees", "what the function calls", true, callees_view},
    {"all-callers", "who calls the function, however indirectly", true, all_callers_view},
    {"all-callees", "what the function calls, however indirectly", true, all_callees_view},
    {"source", "the function's cost by source line", true, source_view},
    {"asm", "the function's cost by instruction", true, asm_view},
    {"mixed", "the instructions under their source lines", true, mixed_view},
    {"lines", "the hottest source lines of all", false, lines_view},
    {"tree", "the call tree, from the outermost calls down", false, tree_view},
    {"bottom-up", "the call tree, from self costs up to their callers", false, bottom_up_view},
    {"folded", "one line for each stack, for flamegraph.pl", false, folded_view},
    {"groups", "self cost by object, file, class or cycle", false, groups_view},
    {"events", "the events and their totals", false, events_view},
    {"parts", "the dumps, threads or files", false, parts_view},
    {"durations", "the shortest, median, mean and longest calls", false, durations_view},
    {"tracks", "the timeline's tracks", false, tracks_view},
    {"slices", "what happened when, track by track", false, slices_view},
    {"counters", "the samples of counter tracks", false, counters_view},
    {"messages", "debug messages and other marks", false, messages_view},
    {"threads", "each thread's time in each scheduler state", false, threads_view},
    {"warnings", "what was skipped or guessed while loading", false, warnings_view},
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

struct table *view_build(const struct view *view, struct result *result, const struct query *query) {
    if (!view->needs_function || query->function != NO_ID)
        return view->build(result, query);
    struct table *empty = stored_table_new(result, NULL, 0);
    text_add(&empty->note, "No function has any cost.");
    return empty;
}

bool view_needs_places(const struct view *view) {
    return !view || (view->build != functions_view && view->build != callers_view &&
                     view->build != callees_view && view->build != groups_view);
}

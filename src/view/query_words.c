#include "prowl/view/query_words.h"

#include "prowl/base/limits.h"

#include <inttypes.h>

static bool find_event(const struct result *result, const char *name, uint32_t *event, struct text *error) {
    const struct events *events = &result->profile->events;
    uint32_t found = events_find(events, span_of(name));
    if (found != NO_ID) {
        *event = found;
        return true;
    }
    text_fail(error, "there is no event '%s'; this profile has", name);
    VEC_EACH (const struct event, known, &events->list)
        text_addf(error, " %s", known->name);
    return false;
}

bool choose_event(struct result *result, const char *name, struct text *error) {
    const struct profile *profile = result->profile;
    uint32_t event = NO_ID;
    if (!find_event(result, name, &event, error))
        return false;
    if (profile_has_baseline(profile) && !side_has_event(profile, PROFILE_BASELINE, event))
        return text_fail(error, "the baseline has no %s to compare with", name);
    if (profile_has_baseline(profile) && !side_has_event(profile, PROFILE_OWN, event))
        return text_fail(error, "only the baseline has %s", name);
    result->event = event;
    return true;
}

bool choose_second_event(struct result *result, const char *name, struct text *error) {
    if (name[0])
        return find_event(result, name, &result->second_event, error);
    result->second_event = NO_ID;
    return true;
}

bool choose_definition(struct result *result, const char *definition, struct text *error) {
    return events_define(&result->profile->events, span_of(definition), error) != NO_ID;
}

// Marks the parts that one item of a comma-separated list names.
typedef bool mark_function(const struct profile *profile, struct span item, bool *marks, struct text *error);

static bool mark_rows(const struct profile *profile, struct span item, bool *marks, struct text *error) {
    int64_t count = (int64_t)profile->own_part_count, first = 1, last = count;
    struct span rest = item;
    if (!span_is(item, "all")) {
        bool valid = span_take_integer(&rest, &first);
        last = first;
        if (!valid || (rest.length && !(span_skip(&rest, "-") && span_to_integer(rest, &last))) ||
            first > last)
            return text_fail(error, "'%.*s' is not a part or a range of parts; write them as 1,3-4",
                             SPAN_QUOTE(item));
    }
    if (first < 1 || last > count)
        return text_fail(error, "there is no part %" PRId64 "; the profile has %" PRId64,
                         first < 1 ? first : last, count);
    for (int64_t row = first; row <= last; row++)
        marks[row - 1] = true;
    return true;
}

static bool mark_thread(const struct profile *profile, struct span item, bool *marks, struct text *error) {
    int64_t tid;
    if (!span_to_integer(item, &tid))
        return text_fail(error, "'%.*s' is not a thread id", SPAN_QUOTE(item));
    bool found = false;
    for (size_t part = 0; part < profile->own_part_count; part++) {
        marks[part] |= profile->parts.items[part].tid == tid;
        found |= profile->parts.items[part].tid == tid;
    }
    return found || text_fail(error, "there is no thread %" PRId64 "; the parts report lists them", tid);
}

static bool activate(struct result *result, const char *list, mark_function *mark, struct text *error) {
    const struct profile *profile = result->profile;
    bool *marks = NEW_ARRAY(bool, profile->own_part_count), valid;
    struct span rest = span_of(list);
    do
        valid = mark(profile, span_trim(span_take_until(&rest, ',')), marks, error);
    while (valid && rest.length);
    for (size_t part = 0; valid && part < profile->own_part_count; part++)
        result->selection.active.items[part] = marks[part];
    free(marks);
    return valid;
}

bool choose_parts(struct result *result, const char *rows, struct text *error) {
    return activate(result, rows, mark_rows, error);
}

bool choose_threads(struct result *result, const char *tids, struct text *error) {
    return activate(result, tids, mark_thread, error);
}

// Leaves `time` alone if the text is empty.
static bool parse_time(struct span text, int64_t *time, struct text *error) {
    static const struct {
        const char *suffix;
        int shift;
    } units[] = {{"ns", 0}, {"us", 3}, {"µs", 3}, {"ms", 6}, {"s", 9}};
    text = span_trim(text);
    if (span_is(text, "0"))
        text = SPAN("0s");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        struct span rest = text;
        int64_t value;
        if (span_take_scaled(&rest, units[i].shift, &value) && span_is(span_trim(rest), units[i].suffix) &&
            value >= 0 && value <= LIMIT_TIME) {
            *time = value;
            return true;
        }
    }
    return !text.length || text_fail(error, "'%.*s' is not a time; give a number and one of ns, us, ms and s",
                                     SPAN_QUOTE(text));
}

bool choose_range(struct result *result, const char *range, struct text *error) {
    const char *dots = strstr(range, "..");
    if (!dots)
        return text_fail(error, "'%s' is not a time window; write it as 1.5s..1800ms", range);
    struct window window = WINDOW_ALL;
    if (!parse_time(span_between(range, dots), &window.from, error) ||
        !parse_time(span_of(dots + 2), &window.to, error))
        return false;
    if (window.from >= window.to)
        return text_fail(error, "the window %s is empty; its start must come before its end", range);
    result->selection.window = window;
    return true;
}

bool choose_filter(struct result *result, enum filter_kind kind, const char *pattern, struct text *error) {
    bool has_stacks = false;
    VEC_EACH (const struct part, part, &result->profile->parts)
        has_stacks |= !part->graph;
    if (kind != FILTER_HIDE && !has_stacks)
        return text_fail(error, "%s needs stacks, and this profile has only callers and callees; hide works",
                         filter_kind_name(kind));
    if (!pattern[0])
        return text_fail(error, "%s needs a regular expression", filter_kind_name(kind));
    struct filter filter = {kind, pattern_new(pattern, error)};
    if (filter.pattern)
        VEC_PUSH(&result->selection.filters, filter);
    return filter.pattern != NULL;
}

static bool is_costlier(const struct function_cost *a, const struct function_cost *b) {
    return a->inclusive != b->inclusive ? a->inclusive > b->inclusive : a->self > b->self;
}

static uint32_t find_function(const struct result *result, const char *name, bool exact) {
    const struct costs *costs = result->costs[SIDE_CURRENT];
    uint32_t best = NO_ID;
    for (uint32_t id = 0; id < result->profile->functions.count; id++) {
        // An exact name is found even if it costs nothing in this selection.
        if (costs_shown_as(costs, id) != id || (!exact && !result_lists(result, id)))
            continue;
        const char *own = costs_function_name(costs, id);
        if ((exact ? strcmp(own, name) == 0 : strstr(own, name) != NULL) &&
            (best == NO_ID || is_costlier(&costs->functions[id], &costs->functions[best])))
            best = id;
    }
    return best;
}

bool choose_function(const struct result *result, struct query *query, const char *name, struct text *error) {
    uint32_t function = find_function(result, name, true);
    if (function == NO_ID)
        function = find_function(result, name, false);
    if (function == NO_ID)
        return text_fail(error, "no function's name contains '%s'", name);
    query->function = function;
    query->cycle = 0;
    return true;
}

// The index of `word` among `words`, or -1.
static int choose_word(const char *word, const char *const *words, int count, const char *what,
                       struct text *error) {
    for (int i = 0; i < count; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    text_fail(error, "can't %s by '%s'; choose one of", what, word);
    for (int i = 0; i < count; i++)
        text_addf(error, " %s", words[i]);
    return -1;
}

bool choose_sort(struct query *query, const char *key, struct text *error) {
    static const char *const keys[] = {"self", "inclusive", "calls", "name", "location"};
    int index = choose_word(key, keys, COUNT_OF(keys), "sort", error);
    if (index >= 0)
        query->sort = (enum sort_key)(SORT_SELF + index);
    return index >= 0;
}

bool choose_grouping(struct query *query, const char *grouping, struct text *error) {
    static const char *const groupings[] = {"none", "object", "file", "class", "cycle"};
    int index = choose_word(grouping, groupings, COUNT_OF(groupings), "group", error);
    if (index >= 0)
        query->grouping = (enum grouping)index;
    return index >= 0;
}

bool choose_number(struct span digits, int64_t most, int64_t *number, struct text *error) {
    int64_t value;
    if (span_to_integer(digits, &value) && value >= 0 && value <= most) {
        *number = value;
        return true;
    }
    if (most == INT64_MAX)
        return text_fail(error, "'%.*s' is not a whole number of 0 or more", SPAN_QUOTE(digits));
    return text_fail(error, "'%.*s' is not a whole number from 0 to %" PRId64, SPAN_QUOTE(digits), most);
}

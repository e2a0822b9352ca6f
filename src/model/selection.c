#include "prowl/model/selection.h"

#include "prowl/base/limits.h"
#include "prowl/model/graph.h"
#include "prowl/model/part_rules.h"
#include "prowl/model/reshape.h"

static bool part_records(const struct part *part, uint32_t event) {
    bool found = part->range_event == event || (part->graph && id_vec_contains(&part->graph->events, event));
    VEC_EACH (const struct series, series, &part->series)
        found |= series->event == event;
    return found;
}

// A run in which no thread waited for a lock has no record of that event.
bool side_has_event(const struct profile *profile, enum profile_side side, const struct event *event) {
    VEC_EACH (const struct event_term, term, &event->terms) {
        bool found = false;
        for (size_t id = 0; id < profile->parts.count && !found; id++)
            found = (id < profile->own_part_count) == (side == PROFILE_OWN) &&
                    (part_records(&profile->parts.items[id], term->event) ||
                     (event->aside && part_records(&profile->parts.items[id], profile->default_event)));
        if (!found)
            return false;
    }
    return true;
}

bool event_is_comparable(const struct profile *profile, const struct event *event) {
    return !profile_has_baseline(profile) ||
           (side_has_event(profile, PROFILE_OWN, event) && side_has_event(profile, PROFILE_BASELINE, event));
}

static bool apply_event(struct selection *selection, struct rule rule, struct text *error) {
    uint32_t id = events_find(&selection->events, span_of(rule.text));
    if (id == NO_ID && ratios_find(&selection->ratios, span_of(rule.text)))
        return rule.kind == RULE_SECOND_EVENT ||
               text_fail(
                   error,
                   "%s is a ratio, which can't be added up; it is shown beside whatever event you choose",
                   rule.text);
    if (id == NO_ID) {
        text_fail(error, "there is no event '%s'; this profile has", rule.text);
        VEC_EACH (const struct event, known, &selection->events.list)
            text_addf(error, " %s", known->name);
        return false;
    }
    const struct event *event = &selection->events.list.items[id];
    if (rule.kind == RULE_SECOND_EVENT)
        selection->second_event = id;
    else if (event_is_comparable(selection->profile, event))
        selection->event = id;
    else if (side_has_event(selection->profile, PROFILE_BASELINE, event))
        return text_fail(error, "only the baseline has %s", rule.text);
    else
        return text_fail(error, "the baseline has no %s to compare with", rule.text);
    return true;
}

bool parse_time(struct span text, int64_t *time, struct text *error) {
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

static bool apply_range(struct selection *selection, const char *range, struct text *error) {
    const char *dots = strstr(range, "..");
    if (!dots)
        return text_fail(error, "'%s' is not a time window; write it as 1.5s..1800ms", range);
    struct window window = WINDOW_ALL;
    if (!parse_time(span_between(range, dots), &window.from, error) ||
        !parse_time(span_of(dots + 2), &window.to, error))
        return false;
    if (window.from >= window.to)
        return text_fail(error, "the window %s is empty; its start must come before its end", range);
    selection->window = window;
    return true;
}

static bool apply_last(struct selection *selection, const char *text, struct text *error) {
    int64_t duration = 0;
    if (!parse_time(span_of(text), &duration, error))
        return false;
    if (duration)
        selection->window = (struct window){MAX(selection->profile->duration - duration, 0), INT64_MAX};
    return duration || text_fail(error, "the window is empty; give a duration, such as 5s");
}

const char *filter_kind_name(enum filter_kind kind) {
    static const char *const names[] = {"focus", "ignore", "hide"};
    return names[kind];
}

static bool apply_filter(struct selection *selection, struct rule rule, struct text *error) {
    enum filter_kind kind = (enum filter_kind)(rule.kind - RULE_FOCUS);
    bool has_stacks = false;
    VEC_EACH (const struct part, part, &selection->profile->parts)
        has_stacks |= !part->graph;
    if (kind != FILTER_HIDE && !has_stacks)
        return text_fail(error, "%s needs stacks, and this profile has only callers and callees; hide works",
                         filter_kind_name(kind));
    if (!rule.text[0])
        return text_fail(error, "%s needs a regular expression", filter_kind_name(kind));
    struct filter filter = {kind, pattern_new(rule.text, error)};
    if (filter.pattern)
        VEC_PUSH(&selection->filters, filter);
    return filter.pattern != NULL;
}

// The profile has been reshaped by now, if it can be.
static bool check_reshaping(const struct profile *profile, struct rule rule, struct text *error) {
    string_id key;
    if (rule.kind == RULE_SPLIT && !label_key_find(profile, span_of(rule.text), &key, error))
        return false;
    return reshape_is_possible(profile) || profile->stacks.nodes.count == STACK_ROOT + 1 ||
           text_fail(error, "can't %s while a call graph is open too; open the other files alone",
                     rule.kind == RULE_SPLIT ? "split by a label" : "merge lines");
}

static bool apply_definition(struct selection *selection, struct span definition, struct text *error) {
    if (definition_is_ratio(&selection->events, definition))
        return ratios_define(&selection->ratios, &selection->events, definition, error);
    struct span rest = definition, name = span_trim(span_take_until(&rest, '='));
    selection->events.lacked_term = false;
    if (ratios_find(&selection->ratios, name))
        return text_fail(error, "'%.*s' is a ratio; choose another name", SPAN_QUOTE(name));
    return events_define(&selection->events, definition, error) != NO_ID;
}

static bool apply_narrowing(struct selection *selection, struct rule rule, struct text *error) {
    if (rule.kind <= RULE_ALL_PARTS_BUT)
        return part_rule_apply(selection->profile, rule, selection->active.items, error);
    if (rule.kind <= RULE_LAST)
        return (rule.kind == RULE_RANGE ? apply_range : apply_last)(selection, rule.text, error);
    if (rule.kind == RULE_LABEL)
        return label_filter_add(&selection->labels, selection->profile, rule.text, error);
    if (rule.kind > RULE_LABEL)
        return check_reshaping(selection->profile, rule, error);
    return apply_filter(selection, rule, error);
}

static enum verdict apply(struct selection *selection, struct rule rule, struct text *error) {
    bool *const switches[RULE_KINDS] = {[RULE_SCALE_BASE] = &selection->scale_base,
                                        [RULE_MERGE_TWINS] = &selection->merge_twins,
                                        [RULE_FOLD_INTERRUPTS] = &selection->fold_interrupts,
                                        [RULE_NO_CYCLES] = &selection->cycles,
                                        [RULE_HIDE_KERNEL] = &selection->hide_kernel,
                                        [RULE_HIDE_ALLOCATORS] = &selection->hide_allocators,
                                        [RULE_FOLD_RECURSION] = &selection->fold_recursion,
                                        [RULE_MERGE_TEMPLATES] = &selection->merge_templates,
                                        [RULE_INLINE] = &selection->show_inlined};
    if (switches[rule.kind]) {
        *switches[rule.kind] = rule.kind != RULE_NO_CYCLES;
        return RULE_FITS;
    }
    if (rule.kind == RULE_EVENT || rule.kind == RULE_SECOND_EVENT)
        return apply_event(selection, rule, error) ? RULE_FITS : RULE_UNSUITED;
    if (rule.kind != RULE_DEFINE)
        return apply_narrowing(selection, rule, error) ? RULE_FITS : RULE_WRONG;
    if (apply_definition(selection, span_of(rule.text), error))
        return RULE_FITS;
    return selection->events.lacked_term ? RULE_UNSUITED : RULE_WRONG;
}

// Moves on from the profile's own choice if the baseline lacks that.
static uint32_t usual_event(const struct profile *profile) {
    const struct event *events = profile->events.list.items;
    uint32_t usual = profile->default_event;
    for (uint32_t id = 0; id < profile->events.list.count && !event_is_comparable(profile, &events[usual]);
         id++)
        usual = id;
    return usual;
}

// A peak is one moment, so in a window a heap shows its growth instead.
static uint32_t event_in_window(const struct profile *profile, uint32_t usual) {
    VEC_EACH (const struct part, part, &profile->parts)
        VEC_EACH (const struct series, series, &part->series)
            if (series->tally == TALLY_HELD && profile->events.list.items[usual].of_heap &&
                event_is_comparable(profile, &profile->events.list.items[series->event]))
                return series->event;
    return usual;
}

bool selection_init(struct selection *selection, const struct profile *profile, const struct choices *choices,
                    struct text *error) {
    *selection = (struct selection){profile, events_copy(&profile->events), usual_event(profile),
                                    NO_ID,   .window = WINDOW_ALL,          .cycles = true};
    for (size_t part = 0; part < profile->parts.count; part++)
        VEC_PUSH(&selection->active, true);
    struct text unwanted = {0};
    bool fits = true;
    // Definitions go first, so that an event may be named before it is defined.
    for (int defining = 1; defining >= 0; defining--)
        VEC_EACH (const struct rule, rule, &choices->rules)
            if ((rule->kind == RULE_DEFINE) == defining)
                fits &= apply(selection, *rule, fits && error ? error : &unwanted) == RULE_FITS;
    text_free(&unwanted);
    if (!window_is_all(selection->window) && !choices_find(choices, RULE_EVENT))
        selection->event = event_in_window(profile, selection->event);
    label_filter_finish(&selection->labels, profile);
    return fits;
}

void selection_free(struct selection *selection) {
    VEC_EACH (struct filter, filter, &selection->filters)
        pattern_free(filter->pattern);
    VEC_FREE(&selection->filters);
    VEC_FREE(&selection->active);
    label_filter_free(&selection->labels);
    ratios_free(&selection->ratios);
    events_free(&selection->events);
}

enum verdict choices_try(struct choices *choices, const struct profile *profile, enum rule_kind kind,
                         const char *text, struct text *error) {
    struct selection trial;
    selection_init(&trial, profile, choices, NULL);
    enum verdict verdict = apply(&trial, (struct rule){kind, (char *)text}, error);
    selection_free(&trial);
    if (verdict == RULE_FITS)
        choices_add(choices, kind, text);
    return verdict;
}

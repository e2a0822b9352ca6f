// Keeps the user's choices across a reload, in which every id may change.
#include "prowl/view/query_words.h"

static uint64_t part_identity(const struct part *part) {
    return hash_mix(hash_mix(hash_mix(0, (uint64_t)part->pid), (uint64_t)part->tid), (uint64_t)part->number);
}

// New parts stay active.
static void carry_parts(struct result *fresh, const struct result *old) {
    const struct profile *before = old->profile, *after = fresh->profile;
    struct id_map active = {0}, inactive = {0};
    for (size_t part = 0; part < before->own_part_count; part++)
        id_map_intern(old->selection.active.items[part] ? &active : &inactive,
                      part_identity(&before->parts.items[part]));
    for (size_t part = 0; part < after->own_part_count; part++) {
        uint64_t identity = part_identity(&after->parts.items[part]);
        bool was_inactive = id_map_find(&inactive, identity) != NO_ID;
        // Parts without ids can only be told apart by their place.
        if (was_inactive && id_map_find(&active, identity) != NO_ID)
            was_inactive = part < before->own_part_count && !old->selection.active.items[part];
        fresh->selection.active.items[part] = !was_inactive;
    }
    id_map_free(&active);
    id_map_free(&inactive);
}

static void carry_events(struct result *fresh, const struct result *old, struct text *ignored) {
    const struct event *events = old->profile->events.list.items;
    struct text definition = {0};
    VEC_EACH (const struct event, event, &old->profile->events.list) {
        if (!event->formula)
            continue;
        text_clear(&definition);
        text_addf(&definition, "%s = %s : %s", event->name, event->formula, event->description);
        choose_definition(fresh, definition.data, ignored);
    }
    text_free(&definition);
    choose_event(fresh, events[old->event].name, ignored);
    choose_second_event(fresh, old->second_event == NO_ID ? "" : events[old->second_event].name, ignored);
}

void choices_carry_over(struct result *fresh, const struct result *old) {
    struct text ignored = {0};
    carry_events(fresh, old, &ignored);
    carry_parts(fresh, old);
    while (selection_drop_filter(&fresh->selection))
        continue;
    VEC_EACH (const struct filter, filter, &old->selection.filters)
        choose_filter(fresh, filter->kind, pattern_source(filter->pattern), &ignored);
    fresh->selection.window = old->selection.window;
    fresh->selection.cycles = old->selection.cycles;
    fresh->selection.hide_kernel = old->selection.hide_kernel;
    fresh->selection.fold_recursion = old->selection.fold_recursion;
    fresh->selection.merge_templates = old->selection.merge_templates;
    fresh->scale_base = old->scale_base;
    text_free(&ignored);
}

uint32_t choices_same_function(const struct result *fresh, const struct result *old, uint32_t function) {
    if (function == NO_ID || function == FUNCTION_HIDDEN)
        return function;
    const struct strings *before = &old->profile->strings, *after = &fresh->profile->strings;
    struct function identity = old->profile->functions.items[function];
    identity.name = strings_find(after, strings_span(before, identity.name));
    identity.file = strings_find(after, strings_span(before, identity.file));
    identity.object = strings_find(after, strings_span(before, identity.object));
    return profile_find_function(fresh->profile, identity);
}

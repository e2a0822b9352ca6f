#include "prowl/model/costs/aliases.h"

#include "prowl/model/costs/allocators.h"
#include "prowl/model/costs/interrupts.h"
#include "prowl/model/names.h"

// The first instantiation in an object stands for all. Files may differ: a template has specialisations.
static void merge_templates(struct costs *costs) {
    const struct profile *profile = costs->profile;
    struct id_map templates = {0};
    id_vec first = {0};
    struct text generic = {0};
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        struct span name = strings_span(&profile->strings, function->name);
        if (costs->shown_as[id] != id || !memchr(name.data, '<', name.length))
            continue;
        text_clear(&generic);
        name_add_generic(&generic, name);
        if (span_equals(text_span(&generic), name))
            continue;
        costs->merged_name[id] = strings_intern(&costs->names, text_span(&generic));
        uint32_t merged = id_map_intern(
            &templates, id_pair(costs->merged_name[id] * 2 + function->inlined, function->object));
        if (merged >= first.count)
            VEC_PUSH(&first, id);
        costs->shown_as[id] = first.items[merged];
    }
    text_free(&generic);
    VEC_FREE(&first);
    id_map_free(&templates);
}

static bool enters_interrupt(const struct profile *profile, size_t function) {
    return is_interrupt_entry(strings_span(&profile->strings, profile->functions.items[function].name));
}

static void fold_interrupts(struct costs *costs) {
    uint32_t first = NO_ID;
    for (uint32_t id = 0; id < costs->profile->functions.count; id++) {
        if (costs->shown_as[id] != id || !enters_interrupt(costs->profile, id))
            continue;
        costs->shown_as[id] = first = MIN(first, id);
        costs->merged_name[id] = strings_intern(&costs->names, SPAN(INTERRUPTS_NAME));
    }
}

static bool has_interrupts(const struct profile *profile) {
    for (size_t id = 0; profile->stacks.frames.count && id < profile->functions.count; id++)
        if (enters_interrupt(profile, id))
            return true;
    return false;
}

static bool is_kernel(struct span name, struct span object) {
    struct span file = span_basename(object);
    return span_ends_with(name, "_[k]") || span_starts_with(file, "[kernel") ||
           span_starts_with(file, "[guest.kernel") || span_starts_with(file, "vmlinux") ||
           span_ends_with(file, ".ko") || span_find(file, ".ko.");
}

static void hide_kernel(struct costs *costs) {
    const struct strings *strings = &costs->profile->strings;
    for (uint32_t id = 0; id < costs->profile->functions.count; id++) {
        const struct function *function = &costs->profile->functions.items[id];
        if (is_kernel(strings_span(strings, function->name), strings_span(strings, function->object)))
            costs->shown_as[id] = NO_ID;
    }
}

static void hide_allocators(struct costs *costs) {
    bool *found = allocators_find(costs->profile);
    for (uint32_t id = 0; id < costs->profile->functions.count; id++)
        costs->shown_as[id] = found[id] ? NO_ID : costs->shown_as[id];
    free(found);
}

static void hide_matching(struct costs *costs, const struct pattern *pattern) {
    const struct strings *strings = &costs->profile->strings;
    struct pattern_cache paths = {0};
    for (uint32_t id = FUNCTION_HIDDEN + 1; id < costs->profile->functions.count; id++) {
        const struct function *function = &costs->profile->functions.items[id];
        if ((function->object && pattern_cache_matches(&paths, pattern, strings, function->object)) ||
            (function->file && pattern_cache_matches(&paths, pattern, strings, function->file)) ||
            pattern_matches(pattern, costs_function_name(costs, id)))
            costs->shown_as[id] = NO_ID;
    }
    pattern_cache_free(&paths);
}

// Inlined code counts for its host, and a QML expression for its binding or handler.
static bool counts_for_caller(const struct selection *selection, size_t id) {
    const struct function *function = &selection->profile->functions.items[id];
    return (function->inlined && !selection->show_inlined) ||
           (function->kind == FUNCTION_EXPRESSION && selection->merge_twins);
}

static bool changes_functions(const struct selection *selection) {
    bool hides = selection->hide_kernel || selection->hide_allocators;
    VEC_EACH (const struct filter, filter, &selection->filters)
        hides |= filter->kind == FILTER_HIDE;
    for (size_t id = 0; !hides && id < selection->profile->functions.count; id++)
        hides = counts_for_caller(selection, id);
    return hides || selection->merge_templates;
}

static void hide(struct costs *costs, const struct selection *selection) {
    if (selection->hide_kernel)
        hide_kernel(costs);
    if (selection->hide_allocators)
        hide_allocators(costs);
    VEC_EACH (const struct filter, filter, &selection->filters)
        if (filter->kind == FILTER_HIDE)
            hide_matching(costs, filter->pattern);
}

// Inlined code that is hidden has no lines either: its cost goes to the line that calls it.
static void hide_and_fold(struct costs *costs, const struct selection *selection) {
    const struct function *functions = costs->profile->functions.items;
    size_t count = costs->profile->functions.count;
    costs->folded = NEW_ARRAY(bool, count);
    for (uint32_t id = 0; id < count; id++)
        if (functions[id].inlined && !selection->show_inlined)
            costs->shown_as[id] = id;
    hide(costs, selection);
    for (uint32_t id = 0; id < count; id++) {
        if (functions[id].inlined && !selection->show_inlined) {
            costs->folded[id] = costs->shown_as[id] != NO_ID;
            costs->shown_as[id] = NO_ID;
        }
    }
}

void aliases_fill(struct costs *costs, const struct selection *selection) {
    const struct profile *profile = costs->profile;
    bool folds_interrupts = selection->fold_interrupts && has_interrupts(profile);
    if (!profile->counterpart && !folds_interrupts && !changes_functions(selection))
        return;
    costs->shown_as = alloc_ids(profile->functions.count);
    for (uint32_t id = 0; id < profile->functions.count; id++)
        if (!counts_for_caller(selection, id))
            costs->shown_as[id] = profile->counterpart ? profile->counterpart[id] : id;
    if (selection->merge_templates || folds_interrupts)
        costs->merged_name = NEW_ARRAY(string_id, profile->functions.count);
    if (folds_interrupts)
        fold_interrupts(costs);
    if (selection->merge_templates)
        merge_templates(costs);
    hide_and_fold(costs, selection);
    // A function shares the fate of the one it is shown under, which has a lower id.
    for (uint32_t id = 0; id < profile->functions.count; id++)
        if (costs->shown_as[id] != NO_ID)
            costs->shown_as[id] = costs->shown_as[costs->shown_as[id]];
}

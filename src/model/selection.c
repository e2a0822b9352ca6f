#include "prowl/model/selection.h"

void selection_init(struct selection *selection, const struct profile *profile) {
    *selection = (struct selection){.window = WINDOW_ALL, .cycles = true};
    for (size_t part = 0; part < profile->parts.count; part++)
        VEC_PUSH(&selection->active, true);
}

void selection_copy(struct selection *copy, const struct selection *selection) {
    *copy = (struct selection){.window = selection->window,
                               .cycles = selection->cycles,
                               .hide_kernel = selection->hide_kernel,
                               .fold_recursion = selection->fold_recursion,
                               .merge_templates = selection->merge_templates};
    VEC_EACH (const bool, active, &selection->active)
        VEC_PUSH(&copy->active, *active);
    struct text error = {0};
    VEC_EACH (const struct filter, filter, &selection->filters)
        VEC_PUSH(&copy->filters,
                 (struct filter){filter->kind, pattern_new(pattern_source(filter->pattern), &error)});
    text_free(&error);
}

bool selections_equal(const struct selection *a, const struct selection *b) {
    if (a->filters.count != b->filters.count)
        return false;
    for (size_t i = 0; i < a->filters.count; i++) {
        const struct filter *own = &a->filters.items[i], *other = &b->filters.items[i];
        if (own->kind != other->kind ||
            strcmp(pattern_source(own->pattern), pattern_source(other->pattern)) != 0)
            return false;
    }
    return a->window.from == b->window.from && a->window.to == b->window.to && a->cycles == b->cycles &&
           a->hide_kernel == b->hide_kernel && a->fold_recursion == b->fold_recursion &&
           a->merge_templates == b->merge_templates &&
           (!a->active.count ||
            memcmp(a->active.items, b->active.items, a->active.count * sizeof(bool)) == 0);
}

bool selection_drop_filter(struct selection *selection) {
    if (!selection->filters.count)
        return false;
    pattern_free(selection->filters.items[--selection->filters.count].pattern);
    return true;
}

void selection_free(struct selection *selection) {
    while (selection_drop_filter(selection))
        continue;
    VEC_FREE(&selection->filters);
    VEC_FREE(&selection->active);
}

const char *filter_kind_name(enum filter_kind kind) {
    static const char *const names[] = {"focus", "ignore", "hide"};
    return names[kind];
}

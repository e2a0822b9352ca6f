#include "prowl/model/choices.h"

#include "prowl/base/alloc.h"

#include <string.h>

static bool is_filter(enum rule_kind kind) {
    return kind >= RULE_FOCUS && kind <= RULE_LABEL;
}

void choices_drop_at(struct choices *choices, size_t at) {
    struct rule *rule = &choices->rules.items[at];
    free(rule->text);
    memmove(rule, rule + 1, (--choices->rules.count - at) * sizeof *rule);
}

void choices_drop(struct choices *choices, enum rule_kind first, enum rule_kind last) {
    for (size_t at = choices->rules.count; at-- > 0;)
        if (choices->rules.items[at].kind >= first && choices->rules.items[at].kind <= last)
            choices_drop_at(choices, at);
}

bool choices_drop_filter(struct choices *choices) {
    for (size_t at = choices->rules.count; at-- > 0;) {
        if (is_filter(choices->rules.items[at].kind)) {
            choices_drop_at(choices, at);
            return true;
        }
    }
    return false;
}

const char *choices_find(const struct choices *choices, enum rule_kind kind) {
    const char *text = NULL;
    VEC_EACH (const struct rule, rule, &choices->rules)
        text = rule->kind == kind ? rule->text : text;
    return text;
}

void choices_add(struct choices *choices, enum rule_kind kind, const char *text) {
    const char *old = choices_find(choices, kind);
    if (kind != RULE_DEFINE && old && strcmp(old, text) == 0)
        return;
    struct rule rule = {kind, alloc_string(text)};
    if (kind == RULE_RANGE || kind == RULE_LAST)
        choices_drop(choices, RULE_RANGE, RULE_LAST);
    else if (kind != RULE_DEFINE && kind != RULE_SPLIT && !is_filter(kind))
        choices_drop(choices, kind, kind);
    VEC_PUSH(&choices->rules, rule);
}

static void append(struct choices *choices, const struct choices *from, enum rule_kind first) {
    VEC_EACH (const struct rule, rule, &from->rules)
        if (rule->kind >= first)
            VEC_PUSH(&choices->rules, (struct rule){rule->kind, alloc_string(rule->text)});
}

struct choices choices_copy(const struct choices *choices) {
    struct choices copy = {0};
    append(&copy, choices, 0);
    return copy;
}

void choices_narrow_like(struct choices *choices, const struct choices *from) {
    choices_drop(choices, RULE_PARTS, RULE_KINDS);
    if (from)
        append(choices, from, RULE_PARTS);
}

bool choices_equal(const struct choices *a, const struct choices *b) {
    bool equal = a->rules.count == b->rules.count;
    for (size_t at = 0; equal && at < a->rules.count; at++)
        equal = a->rules.items[at].kind == b->rules.items[at].kind &&
                strcmp(a->rules.items[at].text, b->rules.items[at].text) == 0;
    return equal;
}

void choices_free(struct choices *choices) {
    choices_drop(choices, 0, RULE_KINDS);
    VEC_FREE(&choices->rules);
}

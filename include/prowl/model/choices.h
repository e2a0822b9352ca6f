// What the user asked for, as rules in the words of options and commands. They name no id, so the same
// choices apply to a reloaded or grown profile; `selection.h` applies them.
#ifndef PROWL_MODEL_CHOICES_H
#define PROWL_MODEL_CHOICES_H

#include "prowl/base/vec.h"

enum rule_kind {
    RULE_DEFINE, // "NAME = 10*A + B"
    RULE_EVENT,
    RULE_SECOND_EVENT,
    RULE_SCALE_BASE,
    RULE_MERGE_TWINS,
    RULE_FOLD_INTERRUPTS,

    // The rest narrow or reshape what counts, and can be undone. A part must pass all four of its rules.
    RULE_PARTS,         // "1,3-4", by row of the parts view, or "all"
    RULE_THREADS,       // ids or names, with commas between
    RULE_ONLY_PARTS,    // these two are made by `choices_pick_parts`
    RULE_ALL_PARTS_BUT, //
    RULE_RANGE,         // "1.5s..1800ms"; either end may be left out
    RULE_LAST,          // "5s"
    RULE_FOCUS,
    RULE_IGNORE,
    RULE_HIDE,
    RULE_LABEL, // "KEY", "KEY=VALUE" or "KEY!=VALUE"
    RULE_SPLIT, // a label's key
    RULE_MERGE_LINES,
    RULE_NO_CYCLES,
    RULE_HIDE_KERNEL,
    RULE_HIDE_ALLOCATORS,
    RULE_FOLD_RECURSION,
    RULE_MERGE_TEMPLATES,
    RULE_INLINE,
    RULE_KINDS,
};

struct rule {
    enum rule_kind kind;
    char *text; // empty for a switch
};

// A zeroed value chooses everything, in the profile's own event.
struct choices {
    VEC(struct rule) rules; // oldest first
};

// Definitions, filters, labels and splits add up; any other rule replaces its like.
void choices_add(struct choices *choices, enum rule_kind kind, const char *text);
// Drops the rules of the kinds from `first` to `last`.
void choices_drop(struct choices *choices, enum rule_kind first, enum rule_kind last);
void choices_drop_at(struct choices *choices, size_t at);
// Drops the newest filter or label. False if there is none.
bool choices_drop_filter(struct choices *choices);
// The newest rule's text, or NULL.
const char *choices_find(const struct choices *choices, enum rule_kind kind);

struct choices choices_copy(const struct choices *choices);
bool choices_equal(const struct choices *a, const struct choices *b);
void choices_free(struct choices *choices);

// Replaces the rules that narrow with those of `from`, which may be NULL for none.
void choices_narrow_like(struct choices *choices, const struct choices *from);

#endif

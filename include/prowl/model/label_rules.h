// The rules that pick costs by their labels: "KEY", "KEY=VALUE" and "KEY!=VALUE". One key's values are
// alternatives, and every key must pass. A range has the labels of those around it, but for keys of its own.
#ifndef PROWL_MODEL_LABEL_RULES_H
#define PROWL_MODEL_LABEL_RULES_H

#include "prowl/model/choices.h"
#include "prowl/model/profile.h"

// A bit for each of a filter's keys.
typedef uint32_t key_mask;

struct set_verdict {
    key_mask has, fails;
};

// A zeroed one passes everything.
struct label_filter {
    id_vec keys;
    key_mask required;             // a cost without such a key fails
    key_mask any;                  // every value is picked
    struct id_map picked, dropped; // by key and value
    string_vec picked_rules;       // beside `picked`
    uint64_t hash;                 // of the rules; 0 without any

    // Set by `label_filter_finish`.
    VEC(struct set_verdict) verdicts; // by set
    struct text warning;              // of a value that nothing carries; mostly empty
};

// False, with the cause, if nothing in the profile has that key.
bool label_key_find(const struct profile *profile, struct span name, string_id *key, struct text *error);

bool label_filter_add(struct label_filter *filter, const struct profile *profile, const char *rule,
                      struct text *error);
void label_filter_finish(struct label_filter *filter, const struct profile *profile);
void label_filter_free(struct label_filter *filter);

// 0 if no rule names the key.
key_mask label_filter_bit(const struct label_filter *filter, string_id key);
bool label_filter_keeps(const struct label_filter *filter, struct label label);

// The keys on which a set fails. `outer` is that of the range around it, or else `required`.
static inline key_mask label_filter_fails(const struct label_filter *filter, key_mask outer, uint32_t set) {
    return (outer & ~filter->verdicts.items[set].has) | filter->verdicts.items[set].fails;
}

enum label_pick {
    LABEL_TOGGLE, // keep the value if it is dropped, and the other way round
    LABEL_ONLY,
    LABEL_ALL, // drop the key's rules
};

// Changes the rules for one key, as a picker does.
void choices_pick_label(struct choices *choices, const char *key, const char *value, enum label_pick pick);

#endif

// The rules that pick parts.
#ifndef PROWL_MODEL_PART_RULES_H
#define PROWL_MODEL_PART_RULES_H

#include "prowl/base/text.h"
#include "prowl/model/choices.h"
#include "prowl/model/profile.h"

// Clears the flags of the profile's own parts that don't pass. False, with the cause, if the rule is wrong
// or names a part that isn't there; the rest of it still applies.
bool part_rule_apply(const struct profile *profile, struct rule rule, bool *active, struct text *error);

// Replaces the rules for parts, given a flag for each of the profile's own. Parts that appear later count
// unless `only` is set.
void choices_pick_parts(struct choices *choices, const struct profile *profile, const bool *active,
                        bool only);

#endif

// Splitting by a label and merging lines make functions that were never recorded. They give a second
// profile with functions and stacks of its own, so that nothing above needs to know of them.
#ifndef PROWL_MODEL_RESHAPE_H
#define PROWL_MODEL_RESHAPE_H

#include "prowl/model/choices.h"
#include "prowl/model/profile.h"

// Equal for choices that reshape alike; 0 for those that don't at all.
uint64_t reshape_hash(const struct choices *choices);

// Whether the profile can be reshaped: the costs of a call graph are packed with its functions' ids.
bool reshape_is_possible(const struct profile *profile);

// NULL if nothing would change, or the job is cancelled. All ids but those of functions and stacks keep
// their meaning. It borrows from `recorded`, which must outlast it.
struct profile *reshape(const struct profile *recorded, const struct choices *choices);
void reshaped_free(struct profile *profile);

// Adds the rules with which the explorer opens the profile, as its readers advise, unless the user has given
// their like.
void choices_add_advised(struct choices *choices, const struct profile *profile);

#endif

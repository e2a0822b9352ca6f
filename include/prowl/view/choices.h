// The user's choices as text. Options and `:` commands share these, so they take the same words.
// On failure nothing changes and `error` says what is wrong. None of them updates the costs.
#ifndef PROWL_VIEW_CHOICES_H
#define PROWL_VIEW_CHOICES_H

#include "prowl/view/query.h"

bool choose_event(struct analysis *analysis, const char *name, struct text *error);
// An empty name means none.
bool choose_second_event(struct analysis *analysis, const char *name, struct text *error);
// "NAME = 10*A + B"; adds or replaces a derived event.
bool choose_definition(struct analysis *analysis, const char *definition, struct text *error);
// "1,3-4", by row of the parts view, or "all".
bool choose_parts(struct analysis *analysis, const char *rows, struct text *error);
// "TID,TID"
bool choose_threads(struct analysis *analysis, const char *tids, struct text *error);
// "1.5s..1800ms"; either end may be left out.
bool choose_range(struct analysis *analysis, const char *range, struct text *error);
bool choose_filter(struct analysis *analysis, enum filter_kind kind, const char *pattern, struct text *error);

// An exact name first, else the costliest that contains `name`. Needs the costs.
bool choose_function(const struct analysis *analysis, struct query *query, const char *name,
                     struct text *error);
bool choose_sort(struct query *query, const char *key, struct text *error);
// "object", "file", "class", "cycle" or "none".
bool choose_grouping(struct query *query, const char *grouping, struct text *error);

// A whole number from 0 to `most`.
bool choose_number(struct span digits, int64_t most, int64_t *number, struct text *error);

// Gives `fresh`, a reload of the same files, the choices of `old` as far as they still apply.
void choices_carry_over(struct analysis *fresh, const struct analysis *old);
// The function of `fresh` with the identity that `function` has in `old`, or NO_ID.
uint32_t choices_same_function(const struct analysis *fresh, const struct analysis *old, uint32_t function);

#endif

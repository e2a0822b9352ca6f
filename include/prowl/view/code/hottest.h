// The line or instruction of a function to look at first: the costliest, where inlined code counts at its
// call.
#ifndef PROWL_VIEW_CODE_HOTTEST_H
#define PROWL_VIEW_CODE_HOTTEST_H

#include "prowl/view/code/annotation.h"

// Of an annotation that has been summed. NULL if no place has any cost.
const struct annotated_place *annotation_hottest(const struct annotation *annotation, enum grain grain);

#endif

// Gives an annotation's addresses their lines, and sums its sides by line or by instruction.
#ifndef PROWL_VIEW_CODE_ANNOTATION_SUMS_H
#define PROWL_VIEW_CODE_ANNOTATION_SUMS_H

#include "prowl/view/code/annotation.h"

void annotation_sum(struct annotation *annotation, enum grain grain);

#endif

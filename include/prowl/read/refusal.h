// What a file is that prowl doesn't read, and what to do about it.
#ifndef PROWL_READ_REFUSAL_H
#define PROWL_READ_REFUSAL_H

#include "prowl/read/reader.h"

// Appends "is WHAT; ADVICE" if the head of the reader's input is known for something else than a profile that
// prowl reads. Commands in it are ready to be run. A file that was only found is explained if it may hold
// costs.
bool refusal_explain(const struct reader *reader, bool was_named, struct text *out);

#endif

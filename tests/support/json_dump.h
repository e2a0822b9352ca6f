// What the scanner finds in a text, in a form that is easy to compare.
#ifndef TESTS_SUPPORT_JSON_DUMP_H
#define TESTS_SUPPORT_JSON_DUMP_H

#include "prowl/base/span.h"

// The tokens of an array of values, with a blank after each: brackets, `KEY:`, `'STRING` and words. Bytes
// that aren't visible ASCII, and %, are written as %XX. After an error it resumes at an object with "ph".
// Warnings follow. To be freed.
char *json_dump(struct span text, size_t piece_bytes);

#endif

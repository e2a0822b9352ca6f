// Every report there is, for tests of what must hold in all of them.
#ifndef TESTS_SUPPORT_VIEWS_H
#define TESTS_SUPPORT_VIEWS_H

#include <stddef.h>

// "--report=NAME" for each view and then each export; NULL past the last.
const char *report_option(size_t index);

#endif

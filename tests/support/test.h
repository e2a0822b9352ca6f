// cmocka, with the headers it needs and a few more assertions.
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Defines a test that has no use for cmocka's state.
#define TEST(name) static void name(__attribute__((unused)) void **state)

void assert_contains_at(const char *text, const char *part, int wanted, const char *file, int line);

// Both print the whole text when they fail.
#define assert_contains(text, part) assert_contains_at(text, part, 1, __FILE__, __LINE__)
#define assert_lacks(text, part) assert_contains_at(text, part, 0, __FILE__, __LINE__)

#endif

#include "support/test.h"

#include <string.h>

void assert_contains_at(const char *text, const char *part, int wanted, const char *file, int line) {
    if ((strstr(text, part) != NULL) == wanted)
        return;
    print_error("%s \"%s\" in:\n%s\n", wanted ? "missing" : "unwanted", part, text);
    _fail(file, line);
}

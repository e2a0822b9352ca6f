#include "support/json_file.h"

#include "support/run.h"

#include <stdlib.h>

const char *json_file(const char *content) {
    char *json = span_copy(span_of(content));
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    const char *path = scratch_file("trace.json", json);
    free(json);
    return path;
}

// Scans arbitrary bytes as JSON. What is found must not depend on how they are cut into pieces.
#include "prowl/base/hash.h"
#include "support/json_dump.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { LARGEST_PIECE = 40 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct span bytes = {(const char *)data, size};
    char *whole = json_dump(bytes, size + 1), *cut = json_dump(bytes, 1 + hash_span(bytes) % LARGEST_PIECE);
    if (strcmp(whole, cut) != 0)
        abort();
    free(whole);
    free(cut);
    return 0;
}

// Keeps 1,000 bytes of each request, copies 100 and counts it as 3 units.
#include <stdlib.h>
#include <string.h>
#include <valgrind/dhat.h>

static char *remember(void) {
    return calloc(1, 1000);
}

static void serve(size_t size) {
    char *scratch = malloc(size);
    memcpy(scratch, remember(), size);
    DHAT_AD_HOC_EVENT(3);
    free(scratch);
}

int main(int argc, char **argv) {
    for (long i = strtol(argv[argc - 1], NULL, 10); i > 0; i--)
        serve(100);
    return 0;
}

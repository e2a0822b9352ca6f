// Prints what a recorded section costs, what two clock reads cost, and what a section costs while recording
// is stopped, in nanoseconds. Each is the median of rounds that take turns.
#include <prowl/sections.h>

enum { ROUNDS = 201, REPEATS = 5000, SECTION_BYTES = 34 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double time_sections(void) {
    double start = now();
    for (int i = 0; i < REPEATS; i++) {
        PROWL_SECTION("empty");
        __asm__ volatile("" ::: "memory");
    }
    return (now() - start) / REPEATS;
}

static double time_clock_reads(void) {
    struct timespec time;
    double start = now();
    for (int i = 0; i < REPEATS; i++) {
        clock_gettime(CLOCK_MONOTONIC, &time);
        clock_gettime(CLOCK_MONOTONIC, &time);
    }
    return (now() - start) / REPEATS;
}

static int compare_doubles(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median(double *times) {
    qsort(times, ROUNDS, sizeof *times, compare_doubles);
    return times[ROUNDS / 2];
}

int main(void) {
    double recorded[ROUNDS], clock_reads[ROUNDS], stopped[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        // Room for them all: a dropped section would be cheaper.
        if (prowl_sections_start((size_t)ROUNDS * REPEATS * SECTION_BYTES) != 0) {
            perror("section_cost");
            return 1;
        }
        recorded[round] = time_sections();
        clock_reads[round] = time_clock_reads();
        prowl_sections_stop();
        stopped[round] = time_sections();
    }
    printf("section %.1f ns\n", median(recorded));
    printf("two clock reads %.1f ns\n", median(clock_reads));
    printf("stopped section %.1f ns\n", median(stopped));
    return 0;
}

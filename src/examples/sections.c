// Counts primes on two threads and records where the time goes:
//
//     cc -O2 -pthread -Iinclude src/examples/sections.c -o sections && ./sections && prowl sections.json
#include <prowl/sections.h>

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

struct job {
    const char *name;
    unsigned from, to, primes;
};

// So short that recording it takes a good share of the time. Compare the events `time` and `corrected`.
static bool is_prime(unsigned number) {
    PROWL_SECTION(__func__);
    for (unsigned divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return number >= 2;
}

static void *count_primes(void *argument) {
    struct job *job = argument;
    prowl_sections_name_thread(job->name);
    PROWL_SECTION(__func__);
    for (unsigned number = job->from; number < job->to; number++)
        job->primes += is_prime(number);
    return NULL;
}

int main(void) {
    if (prowl_sections_start(4 << 20) != 0)
        perror("not recording");

    struct job low = {"main", 0, 30000, 0}, high = {"worker", 30000, 50000, 0};
    pthread_t worker;
    if (pthread_create(&worker, NULL, count_primes, &high) != 0)
        return 1;
    count_primes(&low);

    prowl_section_begin("wait for the worker");
    pthread_join(worker, NULL);
    prowl_section_end();

    printf("%u primes below %u\n", low.primes + high.primes, high.to);
    if (prowl_sections_write("sections.json") != 0) {
        perror("sections.json");
        return 1;
    }
    return 0;
}

// What is shown of a Callgrind file while more is to come.
#include "prowl/model/graph.h"
#include "prowl/read/load.h"
#include "support/test.h"

#include <unistd.h>

// The second text is written once something has been shown of the first.
struct feed {
    const char *first, *second;
    int pipe[2];
    int64_t shown;
};

static int64_t total_of(const struct profile *profile) {
    int64_t total = 0;
    VEC_EACH (const struct part, part, &profile->parts)
        total += part->graph->total[0];
    return total;
}

static int open_feed(void *context, struct diagnostics *diagnostics) {
    (void)diagnostics;
    struct feed *feed = context;
    bool fed = pipe(feed->pipe) == 0 && write(feed->pipe[1], feed->first, strlen(feed->first)) > 0;
    return fed ? feed->pipe[0] : -1;
}

static void take(void *context, struct snapshot snapshot) {
    struct feed *feed = context;
    if (!feed->shown && write(feed->pipe[1], feed->second, strlen(feed->second)) > 0) {
        feed->shown = total_of(snapshot.profile);
        close(feed->pipe[1]);
    }
    profile_free(snapshot.profile);
    diagnostics_free(&snapshot.diagnostics);
}

static void assert_totals(struct feed feed, int64_t shown, int64_t at_end) {
    struct diagnostics diagnostics = {0};
    struct load_request request = {.source = {"pipe", open_feed, &feed}, .listener = {take, &feed}};
    struct profile *profile = load_profile(&request, &diagnostics, NULL);
    assert_non_null(profile);
    assert_int_equal(diagnostics.list.count, 0);
    assert_int_equal(feed.shown, shown);
    assert_int_equal(total_of(profile), at_end);
    profile_free(profile);
}

TEST(xdebug_shows_its_whole_blocks_so_far) {
    assert_totals((struct feed){.first = "creator: xdebug 3.2.0\nevents: T\n\nfl=a.php\nfn=f\n1 "
                                         "5\n\nfl=a.php\nfn=f\n1 2\n\nfl=a.php\nfn=g\n1 1",
                                .second = "0\n\nsummary: 17\n"},
                  7, 17);
}

TEST(valgrind_shows_only_whole_dumps) {
    assert_totals((struct feed){.first = "creator: callgrind-3.19.0\npart: 1\nevents: Ir\nfn=f\n1 5\ntotals: "
                                         "5\n\npart: 2\nevents: Ir\nfn=f\n1 2\n\n",
                                .second = "fn=g\n1 10\ntotals: 12\n"},
                  5, 17);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xdebug_shows_its_whole_blocks_so_far),
        cmocka_unit_test(valgrind_shows_only_whole_dumps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

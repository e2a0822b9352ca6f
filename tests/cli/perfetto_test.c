// Perfetto's traces. tests/data/traces/SOURCES.md describes the two samples; the rest are written here.
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

#define PREEMPT "tests/data/traces/preempt.pftrace"
#define PREEMPT_TEXT "tests/data/traces/preempt.ftrace"
#define SIEVE "tests/data/traces/chromium-sieve.pftrace.gz"

enum { LENGTH_BYTES = 4, DEEPEST = 16, PACKED_BYTES = 4096 };

static void add_varint(struct text *out, uint64_t value) {
    for (; value > 0x7f; value >>= 7)
        text_add_char(out, (char)(value | 0x80));
    text_add_char(out, (char)value);
}

static void add_delimited(struct text *out, uint64_t number, struct span bytes) {
    add_varint(out, number << 3 | 2);
    add_varint(out, bytes.length);
    text_add_span(out, bytes);
}

// Fields by number: 1:5 is a varint, 1=0.5 a double, 1'text' a string, and 1{...} a message, or packed
// varints such as 1{5, 6,}. A message's length is padded, as Perfetto pads it.
static struct span encoded(const char *notation) {
    static struct text out;
    text_clear(&out);
    size_t open[DEEPEST] = {0}, depth = 0;
    for (char *at = (char *)notation; *(at += strspn(at, " "));) {
        uint64_t number = strtoull(at, &at, 10);
        char sign = *at++;
        if (sign == ':') {
            add_varint(&out, number << 3);
            add_varint(&out, strtoull(at, &at, 10));
        } else if (sign == '=') {
            add_varint(&out, number << 3 | 1);
            text_add_span(&out, (struct span){(const char *)&(double){strtod(at, &at)}, sizeof(double)});
        } else if (sign == '\'') {
            add_delimited(&out, number, span_between(at, strchr(at, '\'')));
            at = strchr(at, '\'') + 1;
        } else if (sign == '{') {
            add_varint(&out, number << 3 | 2);
            text_add(&out, "\x80\x80\x80 ");
            open[depth++] = out.length;
        } else if (sign == ',') {
            add_varint(&out, number);
        } else {
            assert_true(sign == '}' && depth);
            size_t start = open[--depth], length = out.length - start;
            for (size_t i = 0; i < LENGTH_BYTES; i++, length >>= 7)
                out.data[start - LENGTH_BYTES + i] =
                    (char)((length & 0x7f) | (i + 1 < LENGTH_BYTES ? 0x80 : 0));
        }
    }
    assert_int_equal(depth, 0);
    return text_span(&out);
}

static const char *trace(const char *notation) {
    static int count;
    return scratch_bytes(formatted("%d.pftrace", count++), encoded(notation));
}

static const char *slices(const char *keys, const char *path) {
    return REPORT(keys, "--report=slices", path);
}

static const char *warnings(const char *path) {
    return PROWL("--report=tracks", path).err;
}

// Sequence 1 starts afresh, and its default track is that of the thread "main" (11) of process 10.
#define MAIN "1{10:1 13:1 59{11{11:7}} 60{1:7 4{1:10 2:11 5'main'}}} "
#define BEGIN(time, name) "1{10:1 8:" #time " 11{9:1 23'" name "'}} "
#define END(time) "1{10:1 8:" #time " 11{9:2}} "

TEST(compact_scheduling_and_markers_give_what_their_text_gives) {
    static const char *const views[] = {"--report=threads", "--report=waits", "--report=functions"};
    for (size_t i = 0; i < COUNT_OF(views); i++)
        assert_string_equal(output_of(PROWL(views[i], PREEMPT)), output_of(PROWL(views[i], PREEMPT_TEXT)));
    assert_string_equal(REPORT("track value", "--report=counters", "--track=idle", PREEMPT),
                        "CPU 1 idle|1\nCPU 1 idle|-1\n");
    assert_string_equal(warnings(PREEMPT), "");
}

// The samples were counted in the chunks' own JSON, and the page gave the measure its 25 ms.
TEST(chromium_s_recording_has_slices_and_script_samples) {
    assert_contains(REPORT("name file self", "-e", "samples", SIEVE),
                    "countPrimes|/opt/demo/src/sieve.html|84\n");
    assert_contains(output_of(PROWL("-e", "samples", SIEVE)), "samples 14,000");
    assert_contains(output_of(PROWL(SIEVE)), "functions  time");
    assert_string_equal(REPORT("name duration", "--report=slices", "--track=performance.measure", SIEVE),
                        "boot|25000000\n");
}

TEST(a_track_may_be_described_after_its_events_which_come_in_any_order) {
    const char *path = trace(
        "1{10:2 8:30 11{9:1 11:18446744073709551615 23'late'}} 1{10:2 8:40 11{9:2 11:18446744073709551615}} "
        "1{10:3 8:10 11{9:1 11:18446744073709551615 23'early'}} 1{10:3 8:50 11{9:2 11:18446744073709551615}} "
        "1{10:3 60{1:18446744073709551615 4{1:10 2:11 5'main'}}}");
    assert_string_equal(slices("track name start duration depth", path),
                        "main (11)|early|0|40|0\nmain (11)|late|20|10|1\n");
    assert_string_equal(warnings(path), "");
}

TEST(other_tracks_are_async_under_the_nearest_process) {
    const char *path = trace(
        MAIN
        "1{60{1:8 5:7}} 1{60{1:9 5:8 10'requests'}} 1{60{1:20 5:21}} 1{60{1:21 5:20}} "
        "1{10:1 8:1 11{9:1 11:9 23'get'}} 1{10:1 8:5 11{9:2 11:9}} "
        "1{10:1 8:2 11{9:3 11:0 23'global'}} 1{10:1 8:3 11{9:3 11:20 23'ring'}} 1{10:1 8:4 11{9:3 23'own'}}");
    assert_string_equal(slices("track name duration", path),
                        "main (11) marks|own|0\nrequests (10) async|get|4\nglobal (0) async|global|0\nring "
                        "(0) async|ring|0\n");
}

TEST(a_state_lasts_until_the_next) {
    const char *path =
        trace("1{60{1:9 2'player' 18{}}} 1{8:0 11{9:5 11:9 23'paused'}} 1{8:2 11{9:5 11:9 23'playing'}} "
              "1{8:5 11{9:5 11:9}} 1{8:6 11{9:5 11:9 23'done'}} 1{8:9 11{9:4 11:3}}");
    assert_string_equal(slices("name start duration", path), "paused|0|2\nplaying|2|3\ndone|6|3\n");
    assert_string_equal(warnings(path), "");
}

TEST(interned_names_belong_to_a_sequence_until_it_is_cleared) {
    const char *path = trace(
        MAIN "1{10:1 12{2{1:1 2'first'}}} 1{10:2 13:1 12{2{1:1 2'other'}}} "
             "1{10:1 13:2 8:0 11{9:3 10:1}} 1{10:2 13:2 8:1 11{9:3 10:1 11:7}} "
             "1{10:1 41:1 8:2 12{2{1:1 2'second'}} 11{9:3 10:1 11:7}} 1{10:1 13:1 8:3 11{9:3 10:1 11:7}}");
    assert_string_equal(slices("name", path), "first\nother\nsecond\n\n");
    assert_contains(warnings(path), "never defined");
}

// Clock 64 is at 5 us when clock 3 is at 1000 ns, and that is 9000 ns behind the trace's.
TEST(an_incremental_clock_adds_up_its_own_packets_even_those_that_are_skipped) {
    const char *path = trace("1{10:9 6{1{1:3 2:0} 1{1:6 2:9000}}} " MAIN
                             "1{10:1 59{58:64 11{11:7}} 6{1{1:3 2:1000} 1{1:64 2:5 3:1 4:1000}}} " BEGIN(
                                 2, "a") "1{10:1 8:3 69{}} 1{10:1 8:10000 58:6 11{9:3 23'b'}} " END(4));
    assert_string_equal(slices("name start duration", path), "a|2000|7000\nb|0|0\n");
}

// The machine sleeps for 500 ns, which the snapshot at 200 shows. Clock 130 is known only beside clock 3.
TEST(the_latest_snapshot_before_an_event_converts_it_wherever_it_stands) {
    const char *path = trace(
        MAIN
        "1{10:1 8:50 58:3 11{9:3 23'a'}} 1{10:1 8:199 58:3 11{9:3 23'b'}} 1{10:1 8:200 58:3 11{9:3 23'c'}} "
        "1{10:1 8:7 58:130 11{9:3 23'd'}} "
        "1{6{1{1:3 2:100} 1{1:6 2:1100}}} 1{6{1{1:3 2:200} 1{1:6 2:1700}}} 1{6{1{1:3 2:300} 1{1:130 2:0}}}");
    assert_string_equal(slices("name start", path), "a|0\nb|149\nc|650\nd|757\n");
    assert_string_equal(warnings(path), "");
    assert_contains(warnings(trace(MAIN "1{10:1 8:50 58:3 11{9:3}}")), "no snapshot relates clock 3");
    assert_contains(warnings(trace(MAIN BEGIN(1, "a") END(9223372036854775807))), "time is out of range");
}

TEST(counters_are_scaled_and_summed_within_a_sequence) {
    const char *path = trace(
        "1{60{1:1 3{1:10}}} 1{60{1:2 5:1 2'heap' 8{3:3 4:1024 5:1}}} 1{60{1:3 2'load' 8{}}} "
        "1{10:1 8:0 11{9:4 11:2 30:3}} 1{10:1 8:1 11{9:4 11:2 30:-1}} 1{10:1 13:1 8:2 11{9:4 11:2 30:5}} "
        "1{10:1 8:9 11{9:4 11:3 44=0.25}} 1{10:1 8:4 11{9:4 11:3 44=-2}} 1{10:1 8:5 11{9:4 11:3 44=inf}}");
    assert_string_equal(
        REPORT("track time value", "--report=counters", path),
        "heap (10)|0|3072\nheap (10)|1|2048\nheap (10)|2|5120\nload (0)|4|-2\nload (0)|9|0.25\n");
    assert_contains(warnings(path), "no finite number");
}

TEST(arguments_are_labels_and_a_location_is_a_line) {
    const char *path =
        trace(MAIN "1{10:1 12{3{1:1 2'user'} 29{1:1 2'ann'} 4{1:1 2'loop.cc' 4:7}}} "
                   "1{10:1 8:0 11{9:1 23'task' 5{1:1} 33{2'task.cc' 4:12} 4{1:1 17:1} 4{10'n' 4:-3} "
                   "4{10'box' 11{10'at' 12{5=0.5} 12{7:255}} 11{10'ok' 2:1}}}} "
                   "1{10:1 8:5 11{9:2 4{10'result' 6'done'}}} " BEGIN(5, "task") END(7));
    assert_string_equal(
        slices("detail", path),
        "user: ann, n: -3, box: {at: [0.5, 0xff], ok: true}, posted_from: loop.cc:7, result: done\n\n");
    assert_string_equal(REPORT("name self", "--label=user=ann", path), "task|5\n");
    assert_contains(REPORT("file line self", "--report=source", "-f", "task", path), "task.cc|12|5\n");
}

// The phases are X, B, E, b, e and R.
TEST(legacy_phases_are_on_the_thread_that_wrote_them) {
    const char *path = trace(
        MAIN
        "1{10:1 8:0 11{11:0 23'whole' 6{2:88 3:2}}} 1{10:1 8:5 11{23'pair' 6{2:66}}} 1{10:1 8:9 11{6{2:69}}} "
        "1{10:1 8:1 11{23'io' 6{2:98 6:1}}} 1{10:1 8:2 11{23'io' 6{2:98 6:2}}} "
        "1{10:1 8:3 11{23'io' 6{2:101 6:1}}} 1{10:1 8:8 11{23'io' 6{2:101 6:2}}} 1{10:1 8:9 11{6{2:82}}}");
    assert_string_equal(slices("track name duration", path),
                        "main (11)|whole|2000\nmain (11)|pair|4\nio (10) async|io|2\nio (10) async|io|6\n");
    assert_contains(warnings(path), "left out 1 events of kinds that have no cost");
}

#define SWITCH(time, from, state, to, name)                                                                  \
    "2{1:" #time " 2:" #from " 4{1'old' 2:" #from " 4:" #state " 5'" name "' 6:" #to "}} "

TEST(a_thread_is_named_by_its_track_else_by_the_scheduler_else_by_the_process_tree) {
    const char *path = trace(MAIN BEGIN(0, "a") END(9) "1{1{1:0 " SWITCH(0, 0, 0, 11, "comm") SWITCH(
        4, 11, 1, 12,
        "worker") "2{1:5 2:13 3{2'B|10|b\n'}} 2{1:6 2:14 3{2'B|10|c\n'}} 2{1:9 2:12 24{}}}} "
                  "1{2{1{1:10 3'/bin/app' 3'-v'} 2{1:12 2'stale' 3:10} 2{1:13 2'listed' 3:10}}}");
    assert_string_equal(REPORT("name pid tid", "--report=parts", path),
                        "main|10|11\nworker|10|12\nlisted|10|13\nthread|10|14\n");
    assert_contains(slices("track name duration", path), "main (11) state|running|4\n");
    assert_contains(warnings(path), "1 kernel events of other kinds");
    assert_lacks(warnings(trace(MAIN "1{10:1 8:0 11{9:3}} 1{1{1:0 2{1:5 2:11 3{2'B|10|b'}}}}")),
                 "counts twice");
    assert_contains(warnings(trace(MAIN BEGIN(0, "a") "1{1{1:0 2{1:5 2:11 3{2'B|10|b'}}}}")),
                    "main (11) has both markers and slices");
}

// The kernel's clock is 1000 ns behind the trace's.
TEST(the_clock_that_cpu_0_relates_holds_for_all) {
    const char *path = trace(MAIN "1{1{1:0 5:2 6:500 7:1500}} 1{1{1:1 5:2 " SWITCH(
        30, 0, 0, 12, "w") "}} " BEGIN(1000, "a") END(1050));
    assert_string_equal(REPORT("start duration", "--report=slices", "--track=CPU 1", path), "30|20\n");
}

#define STACKS                                                                                               \
    "1{10:3 13:1 12{7{1:1 2:1 2:2} 7{1:2 2{1, 3,}} 6{1:1 2:1 3:1} 6{1:2 2:2 3:1 5:1 6:40} 6{1:3 3:1} "       \
    "5{1:1 2'main'} 5{1:2 2'_Z4sortv'} 19{1:1 7:1 7:2} 17{1:1 2'bin'} 17{1:2 2'app'} 18{1:1 2'sort.cc'}}} "
#define SAMPLE(time, stack) "1{10:3 13:2 8:" #time " 66{1:1 2:10 3:11 4:" #stack "}} "

TEST(samples_have_their_frames_outermost_first) {
    const char *path = trace(MAIN STACKS SAMPLE(1, 1) SAMPLE(2, 2)
                                 SAMPLE(3, 1) "1{10:1 8:2 11{9:3}} "
                                              "1{10:3 8:4 66{2:10 3:11 18:2}} 1{10:3 8:5 66{17:6}}");
    assert_string_equal(REPORT("name object file self inclusive", path),
                        "sort()|/bin/app|sort.cc|2|2\n[app]|/bin/app||1|1\nmain|/bin/app||0|3\n");
    assert_string_equal(
        REPORT("name self", "--label=comm=main", "--label=cpu=1", "--range=2ns..", "-n1", path),
        "sort()|1\n");
    assert_contains(warnings(path), "left out 1 of the samples");
    assert_contains(warnings(path), "6 samples were lost");
    assert_string_equal(REPORT("name self", trace(MAIN STACKS SAMPLE(1, 1) BEGIN(0, "a") END(9))), "a|9\n");
}

TEST(after_a_loss_events_wait_for_new_definitions) {
    const char *path =
        trace("1{10:1 42:1} " MAIN "1{10:1 13:2 8:0 11{9:3 23'kept'}} 1{10:1 13:2 42:1 8:1 11{9:3 23'lost'}} "
              "1{10:1 13:2 8:2 11{9:3 23'lost'}} " MAIN "1{10:1 13:2 8:3 11{9:3 23'again'}}");
    assert_string_equal(slices("name", path), "kept\nagain\n");
    assert_contains(warnings(path), "so slices may be missing or too long; record with a larger buffer\n");
    assert_contains(warnings(path), "left out 2 events and samples");
    assert_contains(warnings(trace(MAIN BEGIN(0, "a") "1{1{1:3 3:1}}")), "the kernel lost events of CPU 3");
    assert_contains(warnings(trace(MAIN BEGIN(0, "a") "1{35{1{18:2}}} 1{35{1{18:4} 1{18:1}}}")),
                    "5 chunks of packets are missing at the end");
}

TEST(costs_that_are_not_read_are_named) {
    struct outcome alone = PROWL(trace("1{10:1 8:5 37'12345'} 1{10:1 37'678'} "));
    assert_int_equal(alone.status, 1);
    assert_contains(alone.err, "heapprofd's heap profiles (2 packets, 8 bytes; `traceconv profile`");
    assert_contains(warnings(trace(MAIN BEGIN(0, "a") "1{7{}}")), "no cost: system counters");
}

// One packet that holds these, compressed.
static struct span compressed(struct span packets, bool with_zstd) {
    char packed[PACKED_BYTES];
    uLongf length = sizeof packed;
    if (with_zstd)
        length = ZSTD_compress(packed, sizeof packed, packets.data, packets.length, 1);
    else
        assert_int_equal(compress((Bytef *)packed, &length, (const Bytef *)packets.data, packets.length),
                         Z_OK);
    static struct text packet, out;
    text_clear(&packet);
    text_clear(&out);
    add_delimited(&packet, with_zstd ? 133 : 50, (struct span){packed, length});
    add_delimited(&out, 1, text_span(&packet));
    return text_span(&out);
}

TEST(compressed_packets_are_read_in_their_place_but_do_not_nest) {
    struct text file = {0};
    text_add_span(&file, compressed(encoded(MAIN BEGIN(0, "a")), false));
    text_add_span(&file, encoded(BEGIN(2, "b")));
    text_add_span(&file, compressed(encoded(END(5) END(9)), true));
    const char *path = scratch_bytes("packed", text_span(&file));
    assert_string_equal(slices("name duration", path), "a|9\nb|3\n");
    assert_string_equal(warnings(path), "");
    struct outcome twice = PROWL(scratch_bytes("twice", compressed(text_span(&file), false)));
    assert_int_equal(twice.status, 1);
    assert_contains(twice.err, "compressed twice");
    text_free(&file);
}

TEST(a_cut_or_damaged_file_keeps_its_whole_packets) {
    size_t whole = encoded(MAIN BEGIN(0, "a") END(4)).length;
    struct span bytes = encoded(MAIN BEGIN(0, "a") END(4) BEGIN(5, "b"));
    for (bytes.length--; bytes.length > whole; bytes.length -= 3) {
        const char *path = scratch_bytes("cut", bytes);
        assert_string_equal(slices("name duration", path), "a|4\n");
        assert_contains(warnings(path),
                        formatted("at byte %zu; left out %zu bytes", whole, bytes.length - whole));
    }
    const char *path = trace(MAIN BEGIN(0, "a") END(4) "1{1{1:0 4{5'w' 1{1, 1,} 2{0,} 3{12,} 6{0,}}}}");
    assert_string_equal(slices("name duration", path), "w|3\na|4\nrunning|3\n");
    assert_contains(warnings(path), formatted("the packet at byte %zu is damaged", whole));
}

TEST(a_packet_may_be_longer_than_the_head_and_come_through_a_pipe) {
    struct text notation = {0};
    text_add(&notation, "1{1{1:0 ");
    text_add_repeated(&notation, "2{1:5 2:11 3{2'B|10|a'}} 2{1:5 2:11 3{2'E'}} ", 20000);
    text_add(&notation, "} 10:1}");
    struct outcome piped =
        run_command((struct command){ARGUMENTS(prowl_path(), "--format=tsv"), .input = trace(notation.data)});
    assert_string_equal(columns_of(output_of(piped), "name calls"), "a|20000\n");
    text_free(&notation);
}

// The text is two whole packets, each with a time and a sequence.
TEST(neither_text_nor_pprof_passes_for_a_trace) {
    const char *text = scratch_file("text", "\n\n@a@b@cPdP1\n\n@a@b@cPdP1");
    assert_contains(PROWL(text).err, "is not a profile");
    const char *pprof = trace("1{1:1 2:2} 2{1:1 2:7} 4{1:1 4{1:1}} 5{1:1 2:3} 6'' 6'cpu' 6'count' 6'main'");
    assert_string_equal(REPORT("name self", pprof), "main|7\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compact_scheduling_and_markers_give_what_their_text_gives),
        cmocka_unit_test(chromium_s_recording_has_slices_and_script_samples),
        cmocka_unit_test(a_track_may_be_described_after_its_events_which_come_in_any_order),
        cmocka_unit_test(other_tracks_are_async_under_the_nearest_process),
        cmocka_unit_test(a_state_lasts_until_the_next),
        cmocka_unit_test(interned_names_belong_to_a_sequence_until_it_is_cleared),
        cmocka_unit_test(an_incremental_clock_adds_up_its_own_packets_even_those_that_are_skipped),
        cmocka_unit_test(the_latest_snapshot_before_an_event_converts_it_wherever_it_stands),
        cmocka_unit_test(counters_are_scaled_and_summed_within_a_sequence),
        cmocka_unit_test(arguments_are_labels_and_a_location_is_a_line),
        cmocka_unit_test(legacy_phases_are_on_the_thread_that_wrote_them),
        cmocka_unit_test(a_thread_is_named_by_its_track_else_by_the_scheduler_else_by_the_process_tree),
        cmocka_unit_test(the_clock_that_cpu_0_relates_holds_for_all),
        cmocka_unit_test(samples_have_their_frames_outermost_first),
        cmocka_unit_test(after_a_loss_events_wait_for_new_definitions),
        cmocka_unit_test(costs_that_are_not_read_are_named),
        cmocka_unit_test(compressed_packets_are_read_in_their_place_but_do_not_nest),
        cmocka_unit_test(a_cut_or_damaged_file_keeps_its_whole_packets),
        cmocka_unit_test(a_packet_may_be_longer_than_the_head_and_come_through_a_pipe),
        cmocka_unit_test(neither_text_nor_pprof_passes_for_a_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// perf.data as other machines, kernels and recorders write it. Each sample's period is a power of two, so a
// sum shows which samples are in it.
#include "support/perf_writer.h"
#include "support/run.h"
#include "support/test.h"

#define KERNEL UINT64_C(0xffffffff81000000)
#define MODULE UINT64_C(0xffffffffc0000000)

static struct perf_writer start(void) {
    return perf_writer_start((struct written_event){CPU_CLOCK_EVENT}, false);
}

static const char *stacks_of(struct perf_writer *writer) {
    return output_of(PROWL("--report=folded", perf_writer_finish(writer)));
}

static void end_round(struct perf_writer *writer) {
    perf_writer_begin(writer, RECORD_FINISHED_ROUND, 0);
    perf_writer_end(writer);
}

static void rename_thread(struct perf_writer *writer, uint32_t pid, uint64_t time, const char *name,
                          bool is_exec) {
    perf_writer_begin(writer, PERF_RECORD_COMM, is_exec ? PERF_RECORD_MISC_COMM_EXEC : 0);
    PUT(writer, "44", pid, pid);
    perf_writer_string(writer, name);
    perf_writer_end_at(writer, pid, time);
}

TEST(both_byte_orders_give_the_same_stacks) {
    for (int swapped = 0; swapped < 2; swapped++) {
        struct perf_writer writer = perf_writer_start((struct written_event){CPU_CLOCK_EVENT}, swapped);
        SAMPLE(&writer, JIT_PID, 30, 1, IN_USER, 0x2000, 0x1010);
        SAMPLE(&writer, JIT_PID, 40, 2, IN_USER, 0x9000, 0x4001);
        perf_writer_map(&writer, JIT_PID, 35, 0x2000, 0x1000, "/gone/late.so");
        assert_string_equal(stacks_of(&writer), "d;[unknown] 2\na;b 1\n");
    }
}

TEST(a_return_address_belongs_to_the_call_before_it) {
    struct perf_writer writer = start();
    SAMPLE(&writer, JIT_PID, 1, 1, IN_USER, 0x3000, 0x2000);
    assert_string_equal(stacks_of(&writer), "a;c 1\n");
}

TEST(a_chain_ends_where_a_bad_frame_pointer_led) {
    struct perf_writer writer = start();
    SAMPLE(&writer, JIT_PID, 1, 1, IN_USER, 0x3000, 0x2001, UINT64_MAX, 0x1001);
    assert_string_equal(stacks_of(&writer), "b;c 1\n");
}

TEST(a_mapping_counts_from_its_time_though_it_comes_a_round_late) {
    struct perf_writer writer = start();
    SAMPLE(&writer, JIT_PID, 10, 1, IN_USER, 0x2100);
    end_round(&writer);
    SAMPLE(&writer, JIT_PID, 30, 2, IN_USER, 0x2100, 0x3001, 0x1001);
    end_round(&writer);
    perf_writer_map(&writer, JIT_PID, 20, 0x2000, 0x1000, "/gone/plugin.so");
    assert_string_equal(stacks_of(&writer), "a;c;[plugin.so] 2\nb 1\n");
}

TEST(a_child_has_its_parents_code_and_name_until_it_execs) {
    struct perf_writer writer = start();
    rename_thread(&writer, JIT_PID, 1, "shell", false);
    perf_writer_begin(&writer, PERF_RECORD_FORK, 0);
    PUT(&writer, "44448", 7, JIT_PID, 7, JIT_PID, 2);
    perf_writer_end_at(&writer, JIT_PID, 2);
    SAMPLE(&writer, 7, 3, 1, IN_USER, 0x2000, 0x1001);
    rename_thread(&writer, 7, 4, "tool", true);
    SAMPLE(&writer, 7, 5, 2, IN_USER, 0x2000, 0x1001);
    SAMPLE(&writer, JIT_PID, 6, 4, IN_USER, 0x2000, 0x1001);
    const char *path = perf_writer_finish(&writer);
    assert_string_equal(output_of(PROWL("--report=folded", "--label=comm=shell", path)), "a;b 5\n");
    assert_string_equal(output_of(PROWL("--report=folded", "--label=comm=tool", "--label=pid=7", path)),
                        "[unknown];[unknown] 2\n");
}

static const char *kernel_recording(uint64_t build_id) {
    struct perf_writer writer = start();
    perf_writer_begin(&writer, RECORD_BUILD_ID, PERF_RECORD_MISC_KERNEL);
    PUT(&writer, "4888", UINT32_MAX, build_id, 0, 0);
    perf_writer_string(&writer, "[kernel.kallsyms]");
    perf_writer_end(&writer);
    perf_writer_kernel_map(&writer, KERNEL, 0x1000, "[kernel.kallsyms]_text");
    perf_writer_kernel_map(&writer, MODULE, 0x1000, "/lib/modules/snd-pcm.ko.xz");
    perf_writer_begin(&writer, PERF_RECORD_KSYMBOL, 0);
    PUT(&writer, "8422", MODULE + 0x8000, 0x100, 1, 0);
    perf_writer_string(&writer, "bpf_prog_filter");
    perf_writer_end_at(&writer, 0, 1);
    SAMPLE(&writer, JIT_PID, 2, 1, IN_KERNEL, MODULE + 0x8010, MODULE + 0x50, KERNEL + 0x110, IN_USER, 0x2000,
           0x1001);
    return perf_writer_finish(&writer);
}

// The list is from another boot, which placed the kernel and the module elsewhere.
TEST(the_kernel_and_its_modules_are_named_from_perfs_cache_by_build_id) {
    scratch_file("cache/[kernel.kallsyms]/1111111111111111/kallsyms",
                 "ffffffff9a000000 T _text\nffffffff9a000100 T an_alias\nffffffff9a000100 T sys_write\n"
                 "ffffffff9a000108 D a_variable\nffffffff9a000200 T _etext\n"
                 "ffffffffc0777000 t pcm_open\t[snd_pcm]\nffffffffc0777040 t pcm_write\t[snd_pcm]\n");
    const char *cache = formatted("PERF_BUILDID_DIR=%s", scratch_path("cache"));
    assert_string_equal(
        output_of(RUN("env", cache, prowl_path(), "--report=folded", kernel_recording(0x1111111111111111))),
        "a;b;sys_write;pcm_write;bpf_prog_filter 1\n");
    assert_string_equal(
        output_of(RUN("env", cache, prowl_path(), "--report=folded", kernel_recording(0x2222222222222222))),
        "a;b;[kernel.kallsyms];[snd-pcm.ko.xz];bpf_prog_filter 1\n");
}

TEST(members_of_a_group_weigh_what_their_counts_grew) {
    struct written_event leader = {CPU_CLOCK_EVENT, .fields = PERF_SAMPLE_READ,
                                   .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | READ_FORMAT_LOST |
                                                  PERF_FORMAT_TOTAL_TIME_ENABLED};
    struct perf_writer writer = perf_writer_start(leader, false);
    leader.config = PERF_COUNT_SW_PAGE_FAULTS;
    perf_writer_event(&writer, 2, leader);
    const uint64_t clock[] = {100, 250, 300}, faults[] = {5, 5, 12};
    for (uint64_t i = 0; i < 3; i++) {
        perf_writer_begin_sample(&writer, JIT_PID, 1 + i, 999, 0x1000 * (i + 1));
        PUT(&writer, "888888888", 2, 0, clock[i], 1, 0, faults[i], 2, 0, 0);
        perf_writer_end(&writer);
    }
    const char *path = perf_writer_finish(&writer);
    assert_string_equal(output_of(PROWL("--report=folded", path)), "b 150\na 100\nc 50\n");
    assert_string_equal(output_of(PROWL("--report=folded", "-e", "page-faults", path)), "c 7\na 5\n");
}

static void name_event(struct perf_writer *writer, uint64_t id, const char *name) {
    perf_writer_begin(writer, RECORD_EVENT_UPDATE, 0);
    PUT(writer, "88", 2, id);
    perf_writer_string(writer, name);
    perf_writer_end(writer);
}

TEST(the_cores_of_a_hybrid_cpu_add_up_and_an_event_without_samples_is_not_shown) {
    struct written_event cycles = {.type = PERF_TYPE_HARDWARE};
    struct perf_writer writer = perf_writer_start(cycles, false);
    perf_writer_event(&writer, 2, cycles);
    perf_writer_event(&writer, 3,
                      (struct written_event){.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY});
    name_event(&writer, 1, "cpu_atom/cycles/P");
    name_event(&writer, 2, "cpu_core/cycles/P");
    SAMPLE(&writer, JIT_PID, 1, 1, IN_USER, 0x1000);
    writer.id = 2;
    SAMPLE(&writer, JIT_PID, 2, 64, IN_USER, 0x2000);
    assert_string_equal(REPORT("name total", "--report=events", perf_writer_finish(&writer)),
                        "cycles|65\nsamples|2\n");
}

static const char *branch_stacks(uint64_t branch_type) {
    struct perf_writer writer =
        perf_writer_start((struct written_event){CPU_CLOCK_EVENT, .fields = PERF_SAMPLE_BRANCH_STACK,
                                                 .branch_type = branch_type | BRANCHES_HAVE_INDEX},
                          false);
    perf_writer_begin_sample(&writer, JIT_PID, 1, 1, 0x3080);
    PUT(&writer, "8888", 3, IN_USER, 0x3080, 0x4001);
    PUT(&writer, "88888888", 2, 0, 0x2000, 0x3000, 0, 0x1040, 0x2000, 0);
    perf_writer_end(&writer);
    return stacks_of(&writer);
}

TEST(last_branches_are_a_stack_only_if_they_were_recorded_as_one) {
    assert_string_equal(branch_stacks(PERF_SAMPLE_BRANCH_CALL_STACK), "a;b;c 1\n");
    assert_string_equal(branch_stacks(PERF_SAMPLE_BRANCH_ANY), "d;c 1\n");
}

TEST(a_deferred_chain_completes_the_samples_with_its_cookie) {
    struct perf_writer writer = start();
    SAMPLE(&writer, JIT_PID, 1, 1, IN_KERNEL, KERNEL, CONTEXT_DEFERRED, 77);
    SAMPLE(&writer, JIT_PID, 2, 2, IN_USER, 0x2000, CONTEXT_DEFERRED, 77);
    perf_writer_begin(&writer, RECORD_DEFERRED_CHAIN, 0);
    PUT(&writer, "8888", 77, 2, 0x2000, 0x1001);
    perf_writer_end_at(&writer, JIT_PID, 3);
    SAMPLE(&writer, JIT_PID, 4, 4, IN_KERNEL, KERNEL, CONTEXT_DEFERRED, 78);
    assert_string_equal(stacks_of(&writer), "[unknown] 4\na;b 2\na;b;[unknown] 1\n");
}

TEST(time_off_the_cpu_is_read_in_both_its_forms) {
    struct written_event output = {.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_BPF_OUTPUT};
    struct perf_writer writer = perf_writer_start(output, false);
    output.fields = PERF_SAMPLE_RAW;
    perf_writer_event(&writer, 2, output);
    name_event(&writer, 1, "offcpu-time");
    name_event(&writer, 2, "offcpu-time");
    SAMPLE(&writer, JIT_PID, UINT64_MAX << 32, 1, IN_USER, 0x2000, 0x1001);
    writer.id = 2;
    perf_writer_begin_sample(&writer, 0, 5, 999, KERNEL);
    PUT(&writer, "84448888884", 0, 60, JIT_PID, JIT_PID, 2, 3, IN_USER, 0x3000, 0x1001, 0, 0);
    perf_writer_end(&writer);
    assert_string_equal(stacks_of(&writer), "a;c 2\na;b 1\n");
}

TEST(losses_are_counted_once_and_throttling_is_named) {
    struct perf_writer writer = start();
    SAMPLE(&writer, JIT_PID, 1, 1, IN_USER, 0x1000);
    perf_writer_begin(&writer, PERF_RECORD_LOST, 0);
    PUT(&writer, "88", 1, 3);
    perf_writer_end_at(&writer, JIT_PID, 2);
    perf_writer_begin(&writer, PERF_RECORD_LOST_SAMPLES, 0);
    PUT(&writer, "8", 3);
    perf_writer_end_at(&writer, JIT_PID, 0);
    perf_writer_begin(&writer, PERF_RECORD_THROTTLE, 0);
    PUT(&writer, "888", 3, 1, 1);
    perf_writer_end_at(&writer, JIT_PID, 3);
    struct outcome outcome = PROWL("--report=folded", perf_writer_finish(&writer));
    assert_string_equal(output_of(outcome), "a 1\n");
    assert_contains(outcome.err, "3 samples (75.0%) were lost");
    assert_contains(outcome.err, "throttled");
}

TEST(a_damaged_sample_is_counted_and_a_damaged_record_ends_the_file) {
    struct perf_writer writer = start();
    perf_writer_begin_sample(&writer, JIT_PID, 1, 1, 0x1000);
    PUT(&writer, "8", UINT64_MAX / 4);
    perf_writer_end(&writer);
    SAMPLE(&writer, JIT_PID, 2, 2, IN_USER, 0x2000);
    PUT(&writer, "422", PERF_RECORD_SAMPLE, 0, 4);
    SAMPLE(&writer, JIT_PID, 3, 4, IN_USER, 0x3000);
    struct outcome outcome = PROWL("--report=folded", perf_writer_finish(&writer));
    assert_string_equal(output_of(outcome), "b 2\n");
    assert_contains(outcome.err, "left out 1 of the samples");
    assert_contains(outcome.err, "a record is damaged");
}

static struct outcome with_hardware_trace(bool has_sample) {
    struct perf_writer writer = start();
    perf_writer_begin(&writer, RECORD_AUX_TRACE_INFO, 0);
    PUT(&writer, "44", 1, 0);
    perf_writer_end(&writer);
    perf_writer_begin(&writer, RECORD_AUX_TRACE, 0);
    PUT(&writer, "8", 16);
    perf_writer_end(&writer);
    PUT(&writer, "88", 0, 0);
    if (has_sample)
        SAMPLE(&writer, JIT_PID, 1, 1, IN_USER, 0x1000);
    return PROWL("--report=folded", perf_writer_finish(&writer));
}

TEST(a_hardware_trace_is_named_with_the_command_that_converts_it) {
    struct outcome outcome = with_hardware_trace(false);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "is an Intel PT trace");
    assert_contains(outcome.err, "perf script");
    outcome = with_hardware_trace(true);
    assert_string_equal(output_of(outcome), "a 1\n");
    assert_contains(outcome.err, "also holds an Intel PT trace");
}

TEST(a_recording_without_samples_says_so) {
    struct perf_writer writer = start();
    struct outcome outcome = PROWL("--report", perf_writer_finish(&writer));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "has no samples");
}

TEST(stacks_of_a_32_bit_process_that_cannot_be_unwound_are_warned_of) {
    struct perf_writer writer = perf_writer_start(
        (struct written_event){CPU_CLOCK_EVENT, .fields = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
                               .registers = 0x180},
        false);
    perf_writer_begin_sample(&writer, JIT_PID, 1, 1, 0x1000);
    PUT(&writer, "8888888", 0, PERF_SAMPLE_REGS_ABI_32, 0x9000, 0x1000, 8, 0x2001, 8);
    perf_writer_end(&writer);
    struct outcome outcome = PROWL("--report=folded", perf_writer_finish(&writer));
    assert_string_equal(output_of(outcome), "a 1\n");
    assert_contains(outcome.err, "unwinds only x86-64 and arm64");
}

TEST(many_stacks_without_a_caller_get_advice) {
    for (int has_caller = 0; has_caller < 2; has_caller++) {
        struct perf_writer writer = start();
        for (uint64_t time = 1; time <= 50; time++)
            SAMPLE(&writer, JIT_PID, time, 1, IN_USER, 0x2000, has_caller ? 0x1001 : 0x777777);
        const char *said = PROWL("--report", perf_writer_finish(&writer)).err;
        assert_int_equal(strstr(said, "100% of the stacks stop short") && strstr(said, "--unwind dwarf"),
                         !has_caller);
    }
}

TEST(simpleperfs_own_symbols_name_native_code_java_and_the_kernel) {
    struct perf_writer writer = start();
    // An ELF file whose lowest address 0x5000 is at offset 0x100, with "draw" at 0x5020.
    static const char protobuf[] = "\x0a\x08/libu.so\x10\x02\x18\x80\xa0\x01"
                                   "\x22\x0c\x08\xa0\xa0\x01\x10\x10\x1a\x04"
                                   "draw\x32\x03\x08\x80\x02";
    perf_writer_begin(&writer, RECORD_FEATURE, 0);
    PUT(&writer, "84", FEATURE_PROTOBUF_SYMBOLS, sizeof protobuf - 1);
    text_add(&writer.bytes, protobuf);
    perf_writer_end(&writer);
    perf_writer_begin(&writer, RECORD_FEATURE, 0);
    PUT(&writer, "84", FEATURE_PACKED_SYMBOLS, sizeof "/app.vdex" + 28 + sizeof "App.run" + 4);
    perf_writer_string(&writer, "/app.vdex");
    PUT(&writer, "48484", 3, 0, 1, 0x40, 0x10);
    perf_writer_string(&writer, "App.run");
    PUT(&writer, "4", 0);
    perf_writer_end(&writer);
    static const char kallsyms[] = "ffffffff81000000 T vfs_read\n";
    perf_writer_begin(&writer, RECORD_SPLIT, 0);
    PUT(&writer, "4224", RECORD_KALLSYMS, 0, 12 + sizeof kallsyms, sizeof kallsyms);
    perf_writer_end(&writer);
    perf_writer_begin(&writer, RECORD_SPLIT, 0);
    perf_writer_string(&writer, kallsyms);
    perf_writer_end(&writer);
    perf_writer_begin(&writer, RECORD_SPLIT_END, 0);
    perf_writer_end(&writer);
    perf_writer_kernel_map(&writer, KERNEL, 0x1000, "[kernel.kallsyms]");
    perf_writer_map(&writer, JIT_PID, 0, 0x70000, 0x1000, "/libu.so");
    perf_writer_map(&writer, JIT_PID, 0, 0x80000, 0x1000, "/app.vdex");
    SAMPLE(&writer, JIT_PID, 1, 1, IN_KERNEL, KERNEL + 8, IN_USER, 0x70120, 0x80048);
    assert_string_equal(stacks_of(&writer), "App.run;draw;vfs_read 1\n");
}

static void put_format(struct perf_writer *writer, const char *name, int id, const char *fields) {
    const char *format = formatted("name: %s\nID: %d\nformat:\n"
                                   "\tfield:unsigned char common_flags;\toffset:0;\tsize:1;\tsigned:0;\n%s",
                                   name, id, fields);
    PUT(writer, "8", strlen(format));
    text_add(&writer->bytes, format);
}

static void add_tracing_data(struct perf_writer *writer) {
    struct perf_writer data = {0};
    text_add_span(&data.bytes, SPAN("\x17\x08\x44tracing0.6\0\0\x08\0\x10\0\0"));
    for (int header = 0; header < 2; header++)
        PUT(&data, "18", 0, 0);
    PUT(&data, "44", 0, 1);
    perf_writer_string(&data, "sched");
    PUT(&data, "4", 2);
    put_format(&data, "sched_switch", 30,
               "\tfield:char prev_comm[4];\toffset:4;\tsize:4;\tsigned:0;\n"
               "\tfield:pid_t prev_pid;\toffset:8;\tsize:4;\tsigned:1;\n"
               "\tfield:int prev_prio;\toffset:1;\tsize:1;\tsigned:1;\n"
               "\tfield:long prev_state;\toffset:12;\tsize:8;\tsigned:1;\n"
               "\tfield:char next_comm[4];\toffset:20;\tsize:4;\tsigned:0;\n"
               "\tfield:pid_t next_pid;\toffset:24;\tsize:4;\tsigned:1;\n"
               "\tfield:int next_prio;\toffset:2;\tsize:2;\tsigned:1;\n");
    put_format(&data, "sched_waking", 31,
               "\tfield:__data_loc char[] comm;\toffset:4;\tsize:4;\tsigned:0;\n"
               "\tfield:pid_t pid;\toffset:8;\tsize:4;\tsigned:1;\n"
               "\tfield:int prio;\toffset:2;\tsize:2;\tsigned:1;\n");
    perf_writer_begin(writer, RECORD_TRACING_DATA, 0);
    PUT(writer, "44", data.bytes.length, 0);
    perf_writer_end(writer);
    text_add_span(&writer->bytes, text_span(&data.bytes));
    text_free(&data.bytes);
}

static void begin_tracepoint(struct perf_writer *writer, uint64_t id, uint32_t tid, uint64_t time,
                             size_t size) {
    perf_writer_begin(writer, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL);
    PUT(writer, "884484488", id, KERNEL, tid, tid, time, 0, 0, 1, 0);
    PUT(writer, "44", size, 0);
}

static void add_switch(struct perf_writer *writer, uint64_t time, uint32_t from, uint64_t state,
                       uint32_t to) {
    begin_tracepoint(writer, 1, from, time, 28);
    perf_writer_string(writer, formatted("t%02u", from));
    PUT(writer, "48", from, state);
    perf_writer_string(writer, formatted("t%02u", to));
    PUT(writer, "4", to);
    perf_writer_end(writer);
}

TEST(scheduler_tracepoints_are_read_by_the_layouts_that_come_with_them) {
    enum { SLEEPS = 1, PREEMPTED = 0x100 };
    struct written_event event = {PERF_TYPE_TRACEPOINT, 30, .fields = PERF_SAMPLE_CPU | PERF_SAMPLE_RAW};
    struct perf_writer writer = perf_writer_start(event, false);
    event.config = 31;
    perf_writer_event(&writer, 2, event);
    add_tracing_data(&writer);
    add_switch(&writer, 1000, 0, 0, 11);
    add_switch(&writer, 1100, 11, SLEEPS, 12);
    begin_tracepoint(&writer, 2, 12, 1300, 16);
    PUT(&writer, "44", 4 << 16 | 12, 11);
    perf_writer_string(&writer, "t11");
    perf_writer_end(&writer);
    add_switch(&writer, 1700, 12, PREEMPTED, 11);
    add_switch(&writer, 2500, 11, SLEEPS, 0);
    const char *path = perf_writer_finish(&writer);
    const char *threads = REPORT("name running runnable sleeping", "--report=threads", path);
    assert_contains(threads, "t11|900|400|200\n");
    assert_contains(threads, "t12|600|800|0\n");
    assert_contains(REPORT("name total", "--report=events", path), "sched:sched_switch|4\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_byte_orders_give_the_same_stacks),
        cmocka_unit_test(a_return_address_belongs_to_the_call_before_it),
        cmocka_unit_test(a_chain_ends_where_a_bad_frame_pointer_led),
        cmocka_unit_test(a_mapping_counts_from_its_time_though_it_comes_a_round_late),
        cmocka_unit_test(a_child_has_its_parents_code_and_name_until_it_execs),
        cmocka_unit_test(the_kernel_and_its_modules_are_named_from_perfs_cache_by_build_id),
        cmocka_unit_test(members_of_a_group_weigh_what_their_counts_grew),
        cmocka_unit_test(the_cores_of_a_hybrid_cpu_add_up_and_an_event_without_samples_is_not_shown),
        cmocka_unit_test(last_branches_are_a_stack_only_if_they_were_recorded_as_one),
        cmocka_unit_test(a_deferred_chain_completes_the_samples_with_its_cookie),
        cmocka_unit_test(time_off_the_cpu_is_read_in_both_its_forms),
        cmocka_unit_test(losses_are_counted_once_and_throttling_is_named),
        cmocka_unit_test(a_damaged_sample_is_counted_and_a_damaged_record_ends_the_file),
        cmocka_unit_test(a_hardware_trace_is_named_with_the_command_that_converts_it),
        cmocka_unit_test(a_recording_without_samples_says_so),
        cmocka_unit_test(stacks_of_a_32_bit_process_that_cannot_be_unwound_are_warned_of),
        cmocka_unit_test(many_stacks_without_a_caller_get_advice),
        cmocka_unit_test(simpleperfs_own_symbols_name_native_code_java_and_the_kernel),
        cmocka_unit_test(scheduler_tracepoints_are_read_by_the_layouts_that_come_with_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

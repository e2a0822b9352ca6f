#include "support/traces.h"

#include "support/run.h"

const char *frames_trace(void) {
    return scratch_file(
        "frames.json",
        "[{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":1,\"args\":{\"name\":\"ui\"}},\n"
        "{\"ph\":\"X\",\"name\":\"frame\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":200000},\n"
        "{\"ph\":\"X\",\"name\":\"layout\",\"pid\":1,\"tid\":1,\"ts\":20000,\"dur\":80000},\n"
        "{\"ph\":\"X\",\"name\":\"frame\",\"pid\":1,\"tid\":1,\"ts\":300000,\"dur\":60000},\n"
        "{\"ph\":\"X\",\"name\":\"frame\",\"pid\":1,\"tid\":1,\"ts\":500000,\"dur\":310000},\n"
        "{\"ph\":\"X\",\"name\":\"layout\",\"pid\":1,\"tid\":1,\"ts\":520000,\"dur\":180000},\n"
        "{\"ph\":\"X\",\"name\":\"text\",\"pid\":1,\"tid\":1,\"ts\":540000,\"dur\":120000},\n"
        "{\"ph\":\"X\",\"name\":\"paint\",\"pid\":1,\"tid\":1,\"ts\":700000,\"dur\":90000},\n"
        "{\"ph\":\"X\",\"name\":\"frame\",\"pid\":1,\"tid\":1,\"ts\":900000,\"dur\":100000},\n"
        "{\"ph\":\"i\",\"name\":\"click\",\"pid\":1,\"tid\":1,\"ts\":250000},\n"
        "{\"ph\":\"i\",\"name\":\"warning: slow frame\",\"pid\":1,\"tid\":1,\"ts\":810000},\n"
        "{\"ph\":\"b\",\"name\":\"fetch\",\"cat\":\"net\",\"id\":1,\"pid\":1,\"ts\":250000},\n"
        "{\"ph\":\"e\",\"name\":\"fetch\",\"cat\":\"net\",\"id\":1,\"pid\":1,\"ts\":480000},\n"
        "{\"ph\":\"C\",\"name\":\"heap\",\"pid\":1,\"ts\":100000,\"args\":{\"used\":2000}},\n"
        "{\"ph\":\"C\",\"name\":\"heap\",\"pid\":1,\"ts\":600000,\"args\":{\"used\":8000}},\n"
        "{\"ph\":\"C\",\"name\":\"heap\",\"pid\":1,\"ts\":850000,\"args\":{\"used\":0.5}}]\n");
}

static const char *switch_line(int cpu, int milliseconds, const char *from, int from_tid, char state,
                               const char *to, int to_tid) {
    return formatted("%s-%d [%03d] d..3 5.%03d000: sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 "
                     "prev_state=%c ==> next_comm=%s next_pid=%d next_prio=120\n",
                     from, from_tid, cpu, milliseconds, from, from_tid, state, to, to_tid);
}

const char *scheduler_trace(void) {
    return scratch_file(
        "sched.txt",
        formatted("%s%s%s%s%s%s%s%s%s", switch_line(0, 0, "swapper", 0, 'R', "worker", 10),
                  switch_line(1, 10, "swapper", 0, 'R', "disk", 30),
                  switch_line(1, 20, "disk", 30, 'D', "swapper", 0),
                  switch_line(0, 30, "worker", 10, 'R', "audio", 20),
                  switch_line(0, 40, "audio", 20, 'S', "worker", 10),
                  switch_line(0, 60, "worker", 10, 'S', "swapper", 0),
                  "swapper-0 [001] d..3 5.070000: sched_wakeup: comm=disk pid=30 prio=120 target_cpu=001\n",
                  switch_line(1, 80, "swapper", 0, 'R', "disk", 30),
                  switch_line(1, 100, "disk", 30, 'S', "swapper", 0)));
}

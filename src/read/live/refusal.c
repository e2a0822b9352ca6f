#include "prowl/read/live/refusal.h"

#include "prowl/read/live/proc.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

// Above it, Debian's and Ubuntu's kernels let only root sample.
enum { HIGHEST_USABLE_PARANOIA = 2 };

void refusal_investigate(struct refusal *refusal) {
    struct perf_event_attr plainest = {.type = PERF_TYPE_SOFTWARE,
                                       .size = sizeof plainest,
                                       .disabled = 1,
                                       .exclude_kernel = 1,
                                       .exclude_hv = 1};
    int own = (int)syscall(SYS_perf_event_open, &plainest, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    refusal->may_sample_itself = own >= 0;
    if (own >= 0)
        close(own);
    proc_kernel_setting("perf_event_paranoid", &refusal->paranoia);
    refusal->is_filtered = proc_status_number(0, "Seccomp") > 0;
    refusal->owner = proc_status_number(refusal->pid, "Uid");
    refusal->user = getuid();
}

static void explain_denial(const struct refusal *refusal, struct text *message) {
    if (refusal->may_sample_itself && refusal->owner != refusal->user)
        text_addf(message,
                  "process %u belongs to another user (uid %" PRId64
                  "); run prowl as that user, or with sudo",
                  refusal->pid, refusal->owner);
    else if (refusal->may_sample_itself)
        text_addf(message,
                  "process %u has changed its privileges or forbids tracing; run prowl with sudo, or in a "
                  "container with --cap-add SYS_PTRACE",
                  refusal->pid);
    else if (refusal->is_filtered && refusal->error != EACCES)
        text_add(message,
                 "a seccomp filter, as in a container, blocks perf_event_open; run prowl on the host, or "
                 "start the container with --cap-add PERFMON");
    else if (refusal->error == ENOSYS)
        text_add(message, "this kernel or sandbox has no perf_event_open; sample on one built with "
                          "CONFIG_PERF_EVENTS");
    else if (refusal->paranoia > HIGHEST_USABLE_PARANOIA)
        text_addf(message,
                  "kernel.perf_event_paranoid is %" PRId64
                  ", so only root may sample; run prowl with sudo, or "
                  "`sudo sysctl kernel.perf_event_paranoid=%d`",
                  refusal->paranoia, HIGHEST_USABLE_PARANOIA);
    else
        text_addf(message,
                  "kernel.perf_event_paranoid is %" PRId64
                  ", which allows sampling, but a security policy such "
                  "as SELinux's forbids it; run prowl with sudo",
                  refusal->paranoia);
}

void live_refusal_explain(const struct refusal *refusal, struct text *message) {
    int error = refusal->error;
    if (refusal->is_of_buffer && (error == EPERM || error == ENOMEM))
        text_add(message, "the limit on locked memory leaves no room for sampling buffers; end your other "
                          "profilers, or raise `ulimit -l` or kernel.perf_event_mlock_kb");
    else if (error == ESRCH)
        text_addf(message, "no running process has the pid %u; `pgrep -a NAME` lists pids", refusal->pid);
    else if (error == EMFILE || error == ENFILE)
        text_add(message,
                 "sampling needs an open file for each thread and CPU, and the limit is too low; raise "
                 "`ulimit -Hn`, or name fewer processes");
    else if (error == EACCES || error == EPERM || error == ENOSYS)
        explain_denial(refusal, message);
    else
        text_addf(message, "the kernel can't sample process %u: %s; see whether `perf record` can",
                  refusal->pid, strerror(error));
}

#include "prowl/read/reader.h"

#include "prowl/read/allocators/formats.h"
#include "prowl/read/callgrind/callgrind.h"
#include "prowl/read/heap/formats.h"
#include "prowl/read/json/formats.h"
#include "prowl/read/perf/perf_data.h"
#include "prowl/read/perfetto/perfetto.h"
#include "prowl/read/qml/formats.h"
#include "prowl/read/runtimes/formats.h"
#include "prowl/read/samples/formats.h"
#include "prowl/read/sched/ftrace.h"

// Tried in order: formats with a signature first, and those that almost anything resembles last.
static const struct format *const formats[] = {
    &qtd_format,
    &perfetto_format,
    &qzt_format,
    &jfr_format,
    &cprofile_format,
    &perf_data_format,
    &simpleperf_binary_format,
    &heaptrack_format,
    &massif_format,
    &simpleperf_text_format,
    &gperftools_cpu_format,
    &gperftools_heap_format,
    &jemalloc_format,
    &callgrind_format,
    &trace_event_format,
    &cpuprofile_format,
    &dhat_format,
    &heapprofile_format,
    &speedscope_format,
    &systrace_format,
    &ftrace_format,
    &perf_script_format,
    &pprof_format,
    &folded_format,
    NULL,
};

const struct format *format_at(size_t index) {
    return formats[index];
}

const struct format *format_recognise(struct span head) {
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->recognise(head))
            return *format;
    return NULL;
}

const struct format *format_guess(struct span head) {
    const struct format *format = format_recognise(head);
    return format && format->is_likely && !format->is_likely(head) ? NULL : format;
}

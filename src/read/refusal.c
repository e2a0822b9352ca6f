#include "prowl/read/refusal.h"

#include "prowl/read/lines.h"
#include "prowl/read/members.h"

enum { MOST_STRAY_LINES = 50 };

struct foreign {
    const char *what;
    // It is known by all of these that are given.
    struct span start, part;
    bool (*test)(struct span head);
    // One of these.
    const char *filter; // converts standard input to standard output
    const char *advice; // FILE stands for the file
    bool costs_nothing; // so it needs no note of its own when it is skipped
};

// Frames stand indented, one a line, above their count.
static bool is_dtrace(struct span head) {
    for (bool after_frame = false; head.length;) {
        struct span line = span_take_line(&head);
        if (after_frame && span_to_integer(span_trim(line), &(int64_t){0}))
            return true;
        after_frame = span_starts_with(line, "  ") && span_find(line, "`");
    }
    return false;
}

static bool is_bpftrace(struct span head) {
    while (head.length)
        if (span_is(span_take_line(&head), "@["))
            return true;
    return false;
}

// The table needs constants, which `SPAN` doesn't give.
#define STARTS(literal) .start = {literal, sizeof(literal) - 1}
#define HAS(literal) .part = {literal, sizeof(literal) - 1}

#define GPROF "nothing converts it; record the program with `perf record -g` or `valgrind --tool=callgrind`"
#define GO_TEXT "fetch it again without `debug=1`"
#define ORIGINAL "open the file that it was made from"
#define V8_LOG "record with `node --cpu-prof` instead"
#define MEMRAY                                                                                               \
    "read it with `memray summary FILE`; where memray has it, `memray transform speedscope FILE` converts "  \
    "it"
#define XCTRACE                                                                                              \
    "xctrace export --input NAME.trace --xpath '/trace-toc/*/data/table[@schema=\"time-profile\"]' | "       \
    "inferno-collapse-xctrace | prowl"
#define DOTNET "convert it with `dotnet-trace convert --format speedscope FILE`"
#define LZ4 "\x04\x22\x4d\x18"

// Tried in order.
static const struct foreign foreign_formats[] = {
    {"is gprof's data", STARTS("gmon\1\0\0\0"), .advice = GPROF},
    {"is gprof's data", STARTS("gmon\0\0\0\1"), .advice = GPROF},
    {"is a report of gprof's", STARTS("Flat profile:"), .advice = GPROF},
    {"is a report of gprof's", HAS("granularity: each sample hit covers"), .advice = GPROF},
    {"is a Go execution trace", STARTS("go 1."), HAS(" trace\0\0"),
     .advice = "open its waits with `go tool trace -pprof=sync FILE | prowl`, or with net, syscall or sched "
               "for sync"},
    {"is a Go profile as text", STARTS("goroutine profile: total"), .advice = GO_TEXT},
    {"is a Go profile as text", STARTS("--- mutex:"), .advice = GO_TEXT},
    {"is a Go profile as text", STARTS("--- contention:"), .advice = GO_TEXT},
    {"is what `jfr print` writes", STARTS("jdk."), HAS("  startTime = "), .advice = ORIGINAL},
    {"is what `jfr print` writes", STARTS("{"), HAS("\"type\": \"jdk."), .advice = ORIGINAL},
    {"is a report of ms_print's", HAS("\nms_print arguments: "), .advice = ORIGINAL},
    {"is a report of heaptrack_print's", STARTS("reading file \""), .advice = ORIGINAL},
    {"is a report of cProfile's", HAS("ncalls  tottime  percall"),
     .advice = "record with `python3 -m cProfile -o app.prof`"},
    {"is a profile to which jeprof or pprof has added names", STARTS("--- symbol"),
     .advice = "open it with `jeprof --collapsed FILE | prowl`, or open the dump that it was made from"},
    {"is a V8 log", STARTS("v8-version,"), .advice = V8_LOG},
    {"is a V8 log", STARTS("shared-library,"), .advice = V8_LOG},
    {"is a report of a V8 log", STARTS("Statistical profiling result from"), .advice = V8_LOG},
    {"is a V8 log as JSON", STARTS("{"), HAS("\"SHARED_LIB\""), .advice = V8_LOG},
    {"is a V8 heap snapshot", STARTS("{"), HAS("\"node_fields\""),
     .advice =
         "it holds objects, not stacks; open it in Chrome's DevTools, or record with `node --heap-prof`"},
    {"is a Firefox profile", STARTS("{"), HAS("\"stackwalk\""), .advice = "open it at profiler.firefox.com"},
    {"is a Firefox profile", STARTS("{"), HAS("\"preprocessedProfileVersion\""),
     .advice = "open it at profiler.firefox.com"},
    {"belongs to an Instruments trace", STARTS("bplist00"), HAS("com.apple.xray."),
     .advice = "open that with `" XCTRACE "`"},
    {"is an export of Instruments", STARTS("<"), HAS("<trace-query-result>"),
     .filter = "inferno-collapse-xctrace"},
    {"is a call tree copied from Instruments", HAS("\tSymbol Name"),
     .advice = "open the trace with `" XCTRACE "`"},
    {"is a memray capture", STARTS("memray\0"), .advice = MEMRAY},
    {"is a memray capture", STARTS(LZ4), HAS("memray\0"), .advice = MEMRAY},
    {"is a .NET trace", STARTS("Nettrace"), .advice = DOTNET},
    {"is a .NET trace", STARTS("\x14\0\0\0!FastSerialization"), .advice = DOTNET},
    {"is a Java heap dump", STARTS("JAVA PROFILE 1.0."),
     .advice = "it holds objects, not stacks; record with `java -XX:StartFlightRecording=filename=app.jfr`"},
    {"is a profile of Perl's NYTProf", STARTS("NYTProf "), HAS("#Perl profile"),
     .advice = "open it with `nytprofcalls FILE | prowl`"},
    {"belongs to a recording of uftrace", STARTS("Ftrace!\0"),
     .advice = "open that with `uftrace dump --chrome -d DIRECTORY | prowl`"},
    {"is a binary trace.dat", STARTS("\x17\x08\x44tracing"),
     .advice = "open it with `trace-cmd report -i FILE | prowl`"},
    {"is the picture of a flame graph", STARTS("<"), HAS("Flame graph stack visualization"),
     .advice = "open the recording or the folded stacks that it was drawn from"},
    {"is a program, not a profile", STARTS("\177ELF"), .costs_nothing = true,
     .advice = "record one with `valgrind --tool=callgrind` or `perf record -g`"},

    {"is an archive", .test = members_recognise, .advice = "open it by itself, with `prowl FILE`"},
    {"is a 7z archive", STARTS("7z\xbc\xaf\x27\x1c"), .advice = "unpack it with `7z x FILE`"},
    {"is compressed with lz4", STARTS(LZ4), .filter = "lz4 -dc"},
    {"is compressed twice", STARTS("\x1f\x8b"), .filter = ""},
    {"is compressed twice", STARTS("\x28\xb5\x2f\xfd"), .filter = ""},
    {"is compressed twice", STARTS("\xfd\x37zXZ\0"), .filter = ""},
    {"is compressed twice", STARTS("BZh"), HAS("1AY&SY"), .filter = ""},
    {"is UTF-16 text", STARTS("\xff\xfe"), .filter = "iconv -f UTF-16 -t UTF-8"},
    {"is UTF-16 text", STARTS("\xfe\xff"), .filter = "iconv -f UTF-16 -t UTF-8"},
    {"has lines that end in CR alone", .test = lines_end_in_cr, .filter = "tr '\\r' '\\n'"},
    {"is DTrace's output", .test = is_dtrace, .filter = "stackcollapse.pl"},
    {"is bpftrace's output", .test = is_bpftrace, .filter = "stackcollapse-bpftrace.pl"},
};

static const struct foreign *find_foreign(struct span head) {
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++) {
        const struct foreign *foreign = &foreign_formats[i];
        struct span part = foreign->part;
        if (span_equals((struct span){head.data, MIN(head.length, foreign->start.length)}, foreign->start) &&
            (!part.length || memmem(head.data, head.length, part.data, part.length)) &&
            (!foreign->test || foreign->test(head)))
            return foreign;
    }
    return NULL;
}

static void add_quoted(struct text *out, const char *path) {
    bool is_plain = true;
    for (const char *at = path; *at; at++)
        is_plain &= is_letter(*at) || is_digit(*at) || strchr("_./+,:@-", *at);
    text_addf(out, "%s%s", is_plain ? "" : "'", path[0] == '-' ? "./" : "");
    for (; *path; path++)
        text_addf(out, *path == '\'' ? "'\\''" : "%c", *path);
    text_add(out, is_plain ? "" : "'");
}

static void add_filter(struct text *out, const struct reader *reader, const char *filter) {
    const char *packer = input_packer(reader->input);
    bool has_name = input_is_named_file(reader->input);
    text_add(out, has_name ? "open it with `" : "pipe it to `");
    text_addf(out, "%s%s%s", packer ? packer : filter, packer ? " -dc" : "", has_name ? " < " : "");
    if (has_name)
        add_quoted(out, reader->name);
    if (packer && filter[0])
        text_addf(out, " | %s", filter);
    text_add(out, " | prowl`");
}

static void add_advice(struct text *out, const struct reader *reader, const char *advice) {
    bool is_ready = input_is_named_file(reader->input) && !input_packer(reader->input);
    const char *file = strstr(advice, "FILE");
    if (file && !is_ready)
        text_add(out, input_packer(reader->input) ? "unpack it to FILE, then " : "save it as FILE, then ");
    for (; file && is_ready; advice = file + strlen("FILE"), file = strstr(advice, "FILE")) {
        text_add_span(out, span_between(advice, file));
        add_quoted(out, reader->name);
    }
    text_add(out, advice);
}

// `2>&1` and nohup put messages above a profile. Returns the line where one starts, or 0.
static int line_after_stray_text(struct span head) {
    for (int line = 2; line <= MOST_STRAY_LINES && head.length; line++) {
        struct span stray = span_take_line(&head);
        if (memchr(stray.data, '\0', stray.length))
            break;
        const struct format *format = format_recognise(head);
        if (format && !format->is_likely) // else the end of any text may resemble it
            return line;
    }
    return 0;
}

bool refusal_explain(const struct reader *reader, bool was_named, struct text *out) {
    struct span head = input_head(reader->input);
    const struct foreign *foreign = find_foreign(head);
    if (foreign && (was_named || !foreign->costs_nothing)) {
        text_addf(out, "%s; ", foreign->what);
        if (foreign->filter)
            add_filter(out, reader, foreign->filter);
        else
            add_advice(out, reader, foreign->advice);
        return true;
    }
    int line = format_recognise(head) ? 0 : line_after_stray_text(head);
    if (line) {
        struct text tail = {0};
        text_addf(&tail, "tail -n +%d", line);
        text_add(out, "has other text above the profile; ");
        add_filter(out, reader, tail.data);
        text_free(&tail);
    }
    return line;
}

#include "prowl/read/refusal.h"

#include "prowl/read/lines.h"
#include "prowl/read/members.h"

enum { MOST_STRAY_LINES = 50, SIGNATURE_BYTES = 4096 };

struct foreign {
    const char *what;
    // It is known by all of these that are given.
    struct span start;
    const char *part; // within the first SIGNATURE_BYTES
    bool (*test)(struct span head);
    // One of these.
    const char *filter; // converts standard input to standard output
    const char *advice; // FILE stands for the file
};

// Frames stand indented, one a line, above their count.
static bool is_dtrace(struct span head) {
    for (bool after_frame = false; head.length;) {
        struct span line = span_take_line(&head);
        if (after_frame && span_to_integer(span_trim(line), &(int64_t){0}))
            return true;
        after_frame = span_starts_with(line, "    ") && span_find(line, "`");
    }
    return false;
}

// The table needs constants, which `SPAN` doesn't give.
#define STARTS(literal) .start = {literal, sizeof(literal) - 1}

static const struct foreign foreign_formats[] = {
    {"is UTF-16 text", STARTS("\xff\xfe"), .filter = "iconv -f UTF-16 -t UTF-8"},
    {"is UTF-16 text", STARTS("\xfe\xff"), .filter = "iconv -f UTF-16 -t UTF-8"},
    {"is a program, not a profile", STARTS("\177ELF"),
     .advice = "record one with `valgrind --tool=callgrind` or `perf record -g`"},
    {"is an archive", .test = members_recognise, .advice = "open it by itself, with `prowl FILE`"},
    {"is a binary trace.dat", STARTS("\x17\x08\x44tracing"),
     .advice = "open it with `trace-cmd report FILE | prowl`"},
    {"is compressed twice", STARTS("\x1f\x8b"), .filter = ""},
    {"is compressed with lz4", STARTS("\x04\x22\x4d\x18"), .filter = "lz4 -dc"},
    {"has lines that end in CR alone", .test = lines_end_in_cr, .filter = "tr '\\r' '\\n'"},
    {"is DTrace output", .test = is_dtrace, .filter = "stackcollapse.pl"},
};

static bool is_foreign(const struct foreign *foreign, struct span head) {
    struct span signature = {head.data, MIN(head.length, SIGNATURE_BYTES)};
    return span_equals((struct span){head.data, MIN(head.length, foreign->start.length)}, foreign->start) &&
           (!foreign->part || span_find(signature, foreign->part)) && (!foreign->test || foreign->test(head));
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

bool refusal_explain(const struct reader *reader, struct text *out) {
    struct span head = input_head(reader->input);
    for (const struct foreign *foreign = foreign_formats;
         foreign < foreign_formats + COUNT_OF(foreign_formats); foreign++) {
        if (!is_foreign(foreign, head))
            continue;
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

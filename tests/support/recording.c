#include "support/recording.h"

#include "prowl/base/hash.h"
#include "prowl/symbols/elf_file.h"
#include "support/run.h"
#include "support/test.h"

#include <linux/perf_event.h>

enum { PID = 7, LOAD_ADDRESS = 0x10000000, RECORD_ATTRIBUTE = 64, BUILD_ID_BYTES = 20 };

static void add_word(struct text *out, uint64_t word) {
    text_add_span(out, (struct span){(const char *)&word, sizeof word});
}

// Takes the content out of `body`.
static void add_record(struct text *out, uint32_t type, uint16_t misc, struct text *body) {
    while (body->length % sizeof(uint64_t))
        text_add_span(body, SPAN("\0"));
    struct perf_event_header header = {type, misc, (uint16_t)(sizeof header + body->length)};
    text_add_span(out, (struct span){(const char *)&header, sizeof header});
    text_add_span(out, text_span(body));
    text_free(body);
}

static void add_mapping(struct text *out, const char *binary) {
    struct elf_file *file = elf_file_open(binary);
    struct segment code = file->code.items[0];
    struct text body = {0};
    add_word(&body, id_pair(PID, PID));
    add_word(&body, LOAD_ADDRESS + code.address);
    add_word(&body, code.size);
    add_word(&body, code.offset);
    text_add_span(&body, (struct span){(const char[]){BUILD_ID_BYTES, 0, 0, 0}, 4});
    for (const char *digits = file->build_id; *digits; digits += 2)
        text_add_char(&body, (char)(hex_digit(digits[0]) * 16 + hex_digit(digits[1])));
    add_word(&body, id_pair(5, 5)); // protection and flags
    text_add_span(&body, (struct span){binary, strlen(binary) + 1});
    add_record(out, PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER | PERF_RECORD_MISC_MMAP_BUILD_ID, &body);
    elf_file_close(file);
}

// From nm's line "ADDRESS TYPE NAME".
static uint64_t address_in(const char *symbols, const char *name) {
    for (struct span rest = span_of(symbols); rest.length;) {
        struct span line = span_take_line(&rest);
        uint64_t address;
        if (span_take_hex(&line, &address) && span_is(span_take_last_word(&line), name))
            return LOAD_ADDRESS + address;
    }
    fail_msg("there is no %s", name);
    return 0;
}

const char *made_recording(const char *name, const char *binary, const struct made_sample *samples,
                           size_t count) {
    struct text out = {0}, body = {0};
    text_add(&out, "PERFILE2");
    add_word(&out, 2 * sizeof(uint64_t));
    struct perf_event_attr event = {.size = sizeof event,
                                    .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD |
                                                   PERF_SAMPLE_CALLCHAIN};
    text_add_span(&body, (struct span){(const char *)&event, sizeof event});
    add_record(&out, RECORD_ATTRIBUTE, 0, &body);
    add_mapping(&out, binary);
    const char *symbols = output_of(RUN("nm", binary));
    for (const struct made_sample *sample = samples; sample < samples + count; sample++) {
        size_t depth = 1;
        while (depth < COUNT_OF(sample->stack) && sample->stack[depth])
            depth++;
        add_word(&body, address_in(symbols, sample->stack[0]));
        add_word(&body, id_pair(PID, PID));
        add_word(&body, sample->weight);
        add_word(&body, 1 + depth);
        add_word(&body, PERF_CONTEXT_USER);
        for (size_t i = 0; i < depth; i++)
            add_word(&body, address_in(symbols, sample->stack[i]));
        add_record(&out, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, &body);
    }
    const char *path = scratch_bytes(name, text_span(&out));
    text_free(&out);
    return path;
}

#include "prowl/read/json/formats.h"

static const struct {
    const struct format *format;
    void (*read)(struct json *json);
} dialects[] = {
    [DIALECT_TRACE_EVENT] = {&trace_event_format, trace_file_read},
    [DIALECT_TRACE_LINES] = {&trace_event_format, trace_lines_read},
    [DIALECT_CPUPROFILE] = {&cpuprofile_format, cpuprofile_read},
    [DIALECT_SPEEDSCOPE] = {&speedscope_format, speedscope_read},
    [DIALECT_DHAT] = {&dhat_format, dhat_read},
    [DIALECT_HEAPPROFILE] = {&heapprofile_format, heapprofile_read},
};

static enum json_dialect next_dialect(struct json *json) {
    if (!json_next_byte(json) || json->reader->refused)
        return DIALECT_NONE;
    struct span head = json_ahead(json, INPUT_HEAD_BYTES);
    span_skip(&head, BYTE_ORDER_MARK);
    json->at = head.data;
    json->open_ended = false;
    return json_dialect_of(head);
}

void json_read_documents(struct reader *reader) {
    struct profile *profile = reader->profile;
    struct recording recording = *profile_recording(profile);
    size_t first_part = profile->first.part, first_track = profile->first.track;
    struct json json;
    json_start(&json, reader, SPAN(""));
    for (enum json_dialect dialect = json_dialect_of(input_head(reader->input)); dialect != DIALECT_NONE;) {
        profile_recording(profile)->format = dialects[dialect].format->name;
        dialects[dialect].read(&json);
        dialect = next_dialect(&json);
        if (dialect != DIALECT_NONE)
            profile_begin_recording(profile, recording);
    }
    json_check_end(&json);
    json_free(&json);
    // The file holds something if any document does.
    profile->first.part = first_part;
    profile->first.track = first_track;
}

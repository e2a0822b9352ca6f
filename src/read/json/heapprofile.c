// V8's .heapprofile: a tree of calls, with an estimate of the bytes that each allocated and that still live.
#include "prowl/read/json/formats.h"
#include "prowl/read/json/v8_profile.h"

void heapprofile_read(struct json *json) {
    struct reader *reader = json->reader;
    struct v8_profile file = {.names_by_place = true, .is_heap = true};
    if (json_enter(json, JSON_OBJECT))
        v8_profile_read_members(&file, json);
    uint32_t event = reader_event(reader, SPAN("live"), "bytes"), part = reader_part(reader);
    for (uint32_t id = 0; id < file.tree.nodes.count && !reader->refused; id++) {
        struct sample sample = {.weight = file.tree.nodes.items[id].hits};
        // An empty heap still serves as a baseline.
        if (!sample.weight && file.tree.nodes.count > 1)
            continue;
        sample.node = frame_tree_stack(&file.tree, reader, id);
        profile_add_sample(reader->profile, part, event, sample);
    }
    if (!reader->refused)
        profile_suggest_event(reader->profile, event);
    v8_profile_free(&file);
}

static bool recognise(struct span head) {
    return json_dialect_of(head) == DIALECT_HEAPPROFILE;
}

const struct format heapprofile_format = {"V8 heapprofile", .recognise = recognise,
                                          .read = json_read_documents};

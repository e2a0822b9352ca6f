#include "prowl/read/callgrind/dump.h"

#include "prowl/read/publish.h"

#include <inttypes.h>

// The keys that a part has once each.
enum { KEY_PID = 1, KEY_PART = 2, KEY_THREAD = 4, KEY_POSITIONS = 8, KEY_EVENTS = 16 };

static void open_dump(struct dump_file *file, int64_t pid) {
    file->dump = (struct dump){.part = {.pid = pid, .tid = -1}};
    file->state = (struct body_state){
        .layout = {.positions = POSITION_LINE},
        .keeping = file->state.keeping,
    };
    uint32_t *scope = file->state.scope;
    scope[SCOPE_FUNCTION] = scope[SCOPE_CALLEE] = scope[SCOPE_UNKNOWN_FUNCTION] =
        profile_function(file->reader->profile, (struct function){.kind = FUNCTION_UNRESOLVED});
    for (int role = SCOPE_LASTING; role < SCOPE_NAMES; role++)
        scope[role] = NO_ID;
}

static bool warn_if_cut(const struct dump_file *file, uint64_t line) {
    const struct dump *dump = &file->dump;
    const char *sign = NULL;
    if (!dump->part.graph)
        sign = "in its header";
    else if (file->state.awaited == AWAIT_CALL || file->state.awaited == AWAIT_JUMP)
        sign = "in the middle of a call or jump";
    else if (file->producer != PRODUCER_OTHER && !dump->has_trailer)
        sign = file->producer == PRODUCER_CALLGRIND ? "without its 'totals:' line"
                                                    : "without its 'summary:' line";
    if (sign)
        reader_warn(file->reader, line,
                    "the dump ends %s, so it is cut or still being written; costs are missing", sign);
    else if (file->unterminated && !dump->has_trailer)
        reader_warn(file->reader, line,
                    "the last line has no newline; if the file is cut, costs are missing");
    return sign != NULL;
}

static void tell_what_is_missing(const struct dump_file *file) {
    const struct graph *graph = file->dump.part.graph;
    int64_t stated = file->dump.stated_total, missing = saturated_difference(stated, graph->total[0]);
    if (stated > 0 && missing > 0)
        reader_warn(file->reader, 0,
                    "%" PRId64 " of the %" PRId64 " %.60s that the dump states (%.3g%%) are missing", missing,
                    stated, file->reader->profile->events.list.items[graph->events.items[0]].name,
                    100.0 * (double)missing / (double)stated);
}

// Takes over `graph`, which has all of the dump but its sums. `reader` is the file's, or that of a copy.
static void add_part(const struct dump_file *file, struct reader *reader, struct graph *graph) {
    struct profile *profile = reader->profile;
    const struct dump *dump = &file->dump;
    uint32_t id = reader_part(reader);
    if (id == NO_ID) {
        graph_free(graph);
        return;
    }
    sums_add_to_graph(&dump->sums, profile, graph);
    struct part *part = &profile->parts.items[id];
    part->graph = graph;
    part->pid = dump->part.pid;
    part->tid = dump->part.tid;
    part->number = dump->part.number;
    part->trigger = dump->part.trigger;
    part->description = profile_intern(profile, span_trim(text_span(&dump->description)));
    // pprof writes 0 for every count. Valgrind does so only for calls that were running already.
    part->counts_calls =
        !dump->disowns_counts && (dump->part.counts_calls || file->producer == PRODUCER_CALLGRIND);
}

static void close_dump(struct dump_file *file, uint64_t line) {
    bool damaged = !file->reader->refused && (warn_if_cut(file, line) || file->dump.has_skipped_lines);
    if (file->dump.part.graph)
        add_part(file, file->reader, file->dump.part.graph);
    if (file->dump.part.graph && damaged && !file->reader->refused)
        tell_what_is_missing(file);
    sums_free(&file->dump.sums);
    text_free(&file->dump.description);
}

// Combined dumps give the pid only once.
static void next_dump(struct dump_file *file, uint64_t line) {
    close_dump(file, line);
    open_dump(file, file->dump.part.pid);
}

struct header {
    struct dump_file *file;
    struct span value;
    uint64_t line;
};

static void read_number(struct header header, int64_t *number) {
    if (!span_to_integer(header.value, number))
        reader_warn(header.file->reader, header.line, "'%.*s' is not a number; the line was skipped",
                    SPAN_QUOTE(header.value));
}

static void read_pid(struct header header) {
    read_number(header, &header.file->dump.part.pid);
}

static void read_part(struct header header) {
    read_number(header, &header.file->dump.part.number);
}

static void read_thread(struct header header) {
    read_number(header, &header.file->dump.part.tid);
}

static void read_positions(struct header header) {
    unsigned *positions = &header.file->state.layout.positions;
    *positions = 0;
    for (struct span word; (word = span_take_word(&header.value)).length;) {
        unsigned position = span_is(word, "line")                             ? POSITION_LINE
                            : span_is(word, "bb")                             ? POSITION_BLOCK
                            : span_is(word, "instr") || span_is(word, "addr") ? POSITION_ADDRESS
                                                                              : 0;
        if (position <= *positions) {
            reader_refuse(header.file->reader, header.line,
                          "the position '%.*s' is unknown or out of order; the kinds are instr, bb and line",
                          SPAN_QUOTE(word));
            return;
        }
        *positions |= position;
    }
}

static void read_events(struct header header) {
    struct dump_file *file = header.file;
    uint32_t events[LIMIT_EVENTS];
    unsigned count = 0;
    for (struct span name; (name = span_take_word(&header.value)).length; count++) {
        if (count == LIMIT_EVENTS) {
            reader_refuse(file->reader, header.line, "names more than %d events, which is the limit",
                          LIMIT_EVENTS);
            return;
        }
        const char *unit = event_notes_unit(&file->event_notes, name, file->producer == PRODUCER_XDEBUG);
        events[count] = reader_event(file->reader, name, unit);
        if (events[count] == NO_ID)
            return;
    }
    if (!count) {
        reader_refuse(file->reader, header.line, "'events:' names no event");
        return;
    }
    // Cachegrind doesn't name itself, and from 3.21 on may have no `desc:`.
    if (!file->has_other_headers && profile_recording(file->reader->profile)->command)
        file->producer = PRODUCER_CACHEGRIND;
    profile_suggest_event(file->reader->profile, events[0]);
    file->dump.part.graph = graph_new(events, count);
    file->dump.sums.event_count = count;
    file->state.layout.event_count = count;
}

static void read_event(struct header header) {
    event_notes_add(&header.file->event_notes, header.value, header.file->reader, header.line);
}

static void read_creator(struct header header) {
    // What prowl exports follows Callgrind's ways.
    if (span_starts_with(header.value, "callgrind-") || span_starts_with(header.value, "prowl "))
        header.file->producer = PRODUCER_CALLGRIND;
    else
        header.file->producer = span_starts_with(header.value, "xdebug") ? PRODUCER_XDEBUG : PRODUCER_OTHER;
    if (header.file->producer == PRODUCER_XDEBUG)
        header.file->state.keeping = KEEP_SUMS;
}

// Runs appended to one file may have different commands.
static void read_command(struct header header) {
    struct profile *profile = header.file->reader->profile;
    struct recording *recording = profile_recording(profile);
    string_id command = profile_intern(profile, header.value);
    if (!recording->command)
        recording->command = command;
    else if (command != recording->command)
        text_addf(&header.file->dump.description, "Command: %s\n", profile_string(profile, command));
}

static void read_description(struct header header) {
    struct dump_file *file = header.file;
    if (header.line == 1 && span_starts_with(header.value, "I1 cache:"))
        file->producer = PRODUCER_CACHEGRIND;
    file->dump.disowns_counts |= span_starts_with(header.value, "Calls: not counted");
    if (span_skip(&header.value, "Trigger:")) {
        file->dump.part.trigger = profile_intern(file->reader->profile, span_trim(header.value));
    } else if (!span_ends_with(header.value, ":")) {
        text_add_span(&file->dump.description, header.value);
        text_add_char(&file->dump.description, '\n');
    }
}

// Totals are summed from the costs, since producers disagree on what these two lines hold. They only tell how
// much a damaged dump lacks.
static void read_stated_total(struct header header) {
    span_take_integer(&header.value, &header.file->dump.stated_total);
}

static void read_summary(struct header header) {
    read_stated_total(header);
    header.file->dump.has_trailer |=
        header.file->producer != PRODUCER_CALLGRIND && header.file->dump.has_body;
}

static void read_totals(struct header header) {
    read_stated_total(header);
    header.file->dump.has_trailer = true;
}

static const struct header_kind {
    const char *key;
    void (*read)(struct header header);
    unsigned once; // its bit, if a part has it only once
    bool leads;    // it comes before a part's costs, so after a trailer it is the next part's
} header_kinds[] = {
    {"pid", read_pid, KEY_PID, true},
    {"part", read_part, KEY_PART, true},
    {"thread", read_thread, KEY_THREAD, true},
    {"positions", read_positions, KEY_POSITIONS, true},
    {"events", read_events, KEY_EVENTS, true},
    {"creator", read_creator, 0, true},
    {"cmd", read_command, 0, true},
    {"desc", read_description, 0, true},
    {"event", read_event, 0, false},
    {"summary", read_summary, 0, false},
    {"totals", read_totals, 0, false},
};

static bool opens_dump(const struct dump *dump, const struct header_kind *kind) {
    return dump->part.graph && ((kind->leads && dump->has_trailer) || (kind->once && dump->has_body) ||
                                (kind->once & dump->keys_seen));
}

void dump_file_add_header(struct dump_file *file, struct span line, uint64_t line_number) {
    struct span key = header_key(line);
    for (const struct header_kind *kind = header_kinds; kind < header_kinds + COUNT_OF(header_kinds);
         kind++) {
        if (!span_is(key, kind->key))
            continue;
        if (opens_dump(&file->dump, kind))
            next_dump(file, line_number);
        file->dump.keys_seen |= kind->once;
        kind->read((struct header){file, span_trim(span_from(line, key.length + 1)), line_number});
    }
    file->has_other_headers |= !span_is(key, "desc") && !span_is(key, "cmd");
}

void dump_file_begin(struct dump_file *file, struct reader *reader) {
    *file = (struct dump_file){.reader = reader};
    open_dump(file, -1);
}

// After the file, and numbered if it holds several.
static void name_parts(const struct reader *reader) {
    struct profile *profile = reader->profile;
    size_t count = profile->parts.count - profile->first.part;
    struct text name = {0};
    for (size_t i = 0; i < count; i++) {
        text_clear(&name);
        text_add_span(&name, span_basename(span_of(reader->name)));
        if (count > 1)
            text_addf(&name, " #%zu", i + 1);
        profile->parts.items[profile->first.part + i].name = profile_intern(profile, text_span(&name));
    }
    text_free(&name);
}

static bool is_chronological(const struct dump_file *file) {
    return file->producer == PRODUCER_XDEBUG && file->dump.part.graph;
}

static void complete_copy(struct reader *copy, void *context) {
    const struct dump_file *file = context;
    if (is_chronological(file))
        add_part(file, copy, graph_copy(file->dump.part.graph, &copy->profile->graph_bytes));
    name_parts(copy);
}

void dump_file_publish(struct dump_file *file) {
    const struct profile *profile = file->reader->profile;
    // Until the end, events aren't derived.
    bool is_settled = true;
    VEC_EACH (const struct event_note, note, &file->event_notes)
        is_settled &= !note->definition;
    if (is_settled && (is_chronological(file) || profile->parts.count > profile->first.part))
        reader_publish(file->reader,
                       (struct growth){.main_event = NO_ID, .complete = complete_copy, .context = file});
}

void dump_file_end(struct dump_file *file, uint64_t line_count) {
    close_dump(file, line_count);
    name_parts(file->reader);
    event_notes_apply(&file->event_notes, file->reader);
    name_table_end(&file->names, file->reader->profile);
}

// Qt Creator's binary trace: a QDataStream with a header and then zlib blocks, which hold the types, the
// notes and any number of runs of events. Numbers are big-endian.
#include "prowl/base/fatal.h"
#include "prowl/base/limits.h"
#include "prowl/read/qml/formats.h"
#include "prowl/read/qml/trace.h"

#include <inttypes.h>
#include <zlib.h>

#define SIGNATURE SPAN("\0\0\0\x0bQMLPROFILER")

enum { STEP_BYTES = 64 << 10, RANGE_START = 1, RANGE_END = 4 };

// Reading past the end gives zeros and sets `exhausted`.
struct bytes {
    struct span rest;
    bool exhausted;
};

struct open_range {
    uint32_t type;
    int64_t start;
};

struct qzt {
    struct qml_trace trace;
    VEC(char) block; // unpacked
    VEC(struct open_range) open;
    struct text text;
};

static struct span take_bytes(struct bytes *bytes, uint64_t count) {
    bytes->exhausted |= count > bytes->rest.length;
    struct span taken = {bytes->rest.data, bytes->exhausted ? 0 : (size_t)count};
    bytes->rest = span_from(bytes->rest, taken.length);
    return taken;
}

// A signed number of 1 to 8 bytes.
static int64_t take_number(struct bytes *bytes, size_t width) {
    struct span digits = take_bytes(bytes, width);
    uint64_t number = digits.length && digits.data[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < digits.length; i++)
        number = number << 8 | (uint8_t)digits.data[i];
    return (int64_t)number;
}

// -1 is a null string or array.
static uint32_t take_length(struct bytes *bytes) {
    int64_t length = take_number(bytes, 4);
    return length == -1 ? 0 : (uint32_t)length;
}

// Blocks

enum unpacked { BLOCK_WHOLE, BLOCK_CUT, BLOCK_DAMAGED, BLOCK_ABSENT, BLOCK_ANOTHER_TRACE };

static struct bytes read_bytes(struct qzt *qzt, char *buffer, size_t count) {
    return (struct bytes){.rest = {buffer, input_read(qzt->trace.reader->input, buffer, count)}};
}

static int inflate_step(struct qzt *qzt, z_stream *stream) {
    VEC_RESERVE(&qzt->block, qzt->block.count + STEP_BYTES);
    stream->next_out = (Bytef *)qzt->block.items + qzt->block.count;
    stream->avail_out = STEP_BYTES;
    int status = inflate(stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR)
        fatal("out of memory");
    qzt->block.count += STEP_BYTES - stream->avail_out;
    return status;
}

static enum unpacked inflate_block(struct qzt *qzt, size_t packed_size, size_t size) {
    char packed[STEP_BYTES];
    z_stream stream = {0};
    if (inflateInit(&stream) != Z_OK)
        fatal("out of memory");
    int status = Z_OK;
    while (status == Z_OK && qzt->block.count <= size) {
        if (!stream.avail_in) {
            stream.next_in = (Bytef *)packed;
            stream.avail_in = (uInt)read_bytes(qzt, packed, MIN(packed_size, sizeof packed)).rest.length;
            packed_size -= stream.avail_in;
        }
        status = inflate_step(qzt, &stream);
    }
    bool used_up = !packed_size && !stream.avail_in;
    inflateEnd(&stream);
    if (status == Z_STREAM_END && used_up && qzt->block.count == size)
        return BLOCK_WHOLE;
    return status == Z_BUF_ERROR && packed_size ? BLOCK_CUT : BLOCK_DAMAGED;
}

static enum unpacked read_block(struct qzt *qzt) {
    char buffer[4];
    qzt->block.count = 0;
    struct bytes field = read_bytes(qzt, buffer, sizeof buffer);
    if (!field.rest.length)
        return BLOCK_ABSENT;
    size_t stored = take_length(&field);
    if (field.exhausted || !stored)
        return field.exhausted ? BLOCK_CUT : BLOCK_WHOLE;
    field = read_bytes(qzt, buffer, sizeof buffer);
    size_t size = take_length(&field);
    if (field.exhausted)
        return BLOCK_CUT;
    if (stored == SIGNATURE.length - sizeof buffer && memcmp(buffer, "QMLP", sizeof buffer) == 0)
        return BLOCK_ANOTHER_TRACE;
    // Qt Creator starts a new block at half the limit.
    if (stored < sizeof buffer || size > LIMIT_LINE_BYTES)
        return BLOCK_DAMAGED;
    stored -= sizeof buffer;
    return stored || size ? inflate_block(qzt, stored, size) : BLOCK_WHOLE;
}

// Types

// Strings are UTF-16. iconv would do, but not in a static glibc program.
static string_id take_string(struct qzt *qzt, struct bytes *bytes) {
    struct bytes units = {.rest = take_bytes(bytes, take_length(bytes))};
    text_clear(&qzt->text);
    while (units.rest.length >= 2)
        text_add_utf16(&qzt->text, (uint16_t)take_number(&units, 2));
    return profile_intern(qzt->trace.profile, span_trim(text_span(&qzt->text)));
}

// Both arguments are Qt's numbers. A type is a range or a message, and has no valid number for the other.
static enum qml_kind kind_of(uint8_t message, uint8_t range) {
    static const enum qml_kind from_sixth[] = {QML_PIXMAP, QML_SCENE_GRAPH, QML_MEMORY, QML_MESSAGE};
    if (range <= QML_JAVASCRIPT)
        return (enum qml_kind)range;
    if (message == 0)
        return QML_EVENT;
    return message >= 6 && message - 6U < COUNT_OF(from_sixth) ? from_sixth[message - 6] : QML_UNKNOWN;
}

static bool read_types(struct qzt *qzt, struct bytes *bytes) {
    for (uint32_t count = take_length(bytes); count > 0 && !bytes->exhausted; count--) {
        struct qml_type type = {0};
        take_bytes(bytes, take_length(bytes)); // the display name
        type.details = take_string(qzt, bytes);
        type.url = take_string(qzt, bytes);
        type.line = known_line(take_number(bytes, 4));
        type.column = known_line(take_number(bytes, 4));
        uint8_t message = (uint8_t)take_number(bytes, 1);
        type.kind = kind_of(message, (uint8_t)take_number(bytes, 1));
        type.code = take_number(bytes, 4);
        qml_add_type(&qzt->trace, type);
    }
    return !bytes->exhausted;
}

// Events

static bool add_range_edge(struct qzt *qzt, const struct qml_instant *edge) {
    struct qml_trace *trace = &qzt->trace;
    if (edge->values[0] == RANGE_START) {
        VEC_PUSH(&qzt->open, (struct open_range){edge->type, edge->time});
        if (qzt->open.count > LIMIT_STACK_DEPTH)
            qml_refuse_depth(trace);
    } else if (edge->values[0] == RANGE_END && qzt->open.count) {
        struct open_range range = qzt->open.items[--qzt->open.count];
        return edge->time >= range.start && qml_add_range(trace, range.type, range.start, edge->time);
    } else if (edge->values[0] == RANGE_END) {
        reader_warn(trace->reader, 0, "a range ends that never started; skipped it");
    }
    return true;
}

static void add_event(struct qzt *qzt, struct qml_instant *event, struct bytes values, size_t width) {
    enum qml_kind kind = qzt->trace.types.items[event->type].kind;
    if (kind == QML_MESSAGE)
        event->text = profile_intern(qzt->trace.profile, values.rest);
    for (size_t i = 0; i < QML_VALUES && values.rest.length; i++)
        event->values[i] = take_number(&values, width);
    if (!(qml_is_range(kind) ? add_range_edge(qzt, event) : qml_add_instant(&qzt->trace, event)))
        reader_warn(qzt->trace.reader, 0, "a time is out of range; skipped the event");
}

// An event's first byte has two bits for the width of each thing after it.
static size_t width_of(int64_t widths, int position) {
    return (size_t)1 << ((uint8_t)widths >> 2 * position & 3);
}

static bool read_events(struct qzt *qzt, struct bytes *bytes) {
    while (bytes->rest.length && !qzt->trace.reader->refused) {
        int64_t widths = take_number(bytes, 1);
        struct qml_instant event = {.time = take_number(bytes, width_of(widths, 0))};
        int64_t type = take_number(bytes, width_of(widths, 1));
        uint64_t count = (uint64_t)take_number(bytes, width_of(widths, 2));
        struct bytes values = {.rest = take_bytes(bytes, MIN(count, UINT32_MAX) * width_of(widths, 3))};
        if (bytes->exhausted)
            return false;
        event.type = (uint32_t)type;
        if ((uint64_t)type < qzt->trace.types.count)
            add_event(qzt, &event, values, width_of(widths, 3));
        else
            reader_warn(qzt->trace.reader, 0, "event type %" PRId64 " is not declared; skipped the event",
                        type);
    }
    return true;
}

// The file

// Returns how the last block turned out.
static enum unpacked read_blocks(struct qzt *qzt) {
    enum { TYPES, NOTES, FIRST_EVENTS };
    for (size_t number = TYPES; !qzt->trace.reader->refused; number++) {
        enum unpacked result = read_block(qzt);
        if (result == BLOCK_ABSENT)
            return number < FIRST_EVENTS ? BLOCK_CUT : BLOCK_WHOLE;
        if (result == BLOCK_DAMAGED || result == BLOCK_ANOTHER_TRACE)
            return result;
        struct bytes bytes = {.rest = qzt->block.count ? (struct span){qzt->block.items, qzt->block.count}
                                                       : SPAN("")};
        bool understood = number == NOTES || (number == TYPES ? read_types : read_events)(qzt, &bytes);
        if (result == BLOCK_CUT || !understood)
            return result == BLOCK_CUT ? BLOCK_CUT : BLOCK_DAMAGED;
    }
    return BLOCK_WHOLE;
}

static void close_open_ranges(struct qzt *qzt) {
    struct qml_trace *trace = &qzt->trace;
    if (qzt->open.count && !trace->cut && !trace->reader->refused)
        reader_warn(trace->reader, 0, "ranges never end; made %zu last to the end of the trace",
                    qzt->open.count);
    VEC_EACH (const struct open_range, range, &qzt->open)
        qml_add_range(trace, range->type, range->start, MAX(range->start, qml_final_time(trace)));
}

static uint64_t skip_rest(struct reader *reader) {
    char buffer[STEP_BYTES];
    uint64_t total = 0;
    for (size_t count; (count = input_read(reader->input, buffer, sizeof buffer));)
        total += count;
    return total;
}

static void read_qzt(struct reader *reader) {
    struct qzt qzt = {0};
    qml_trace_init(&qzt.trace, reader);
    char buffer[64];
    struct bytes header = read_bytes(&qzt, buffer, SIGNATURE.length + 4 + 8 + 8);
    take_bytes(&header, SIGNATURE.length + 4); // and the version of QDataStream
    int64_t start = take_number(&header, 8);
    qml_set_extent(&qzt.trace, start, take_number(&header, 8));
    enum unpacked result = read_blocks(&qzt);
    if (result == BLOCK_CUT)
        reader_warn(reader, 0, "the trace is cut short; kept the events that are whole");
    else if (result == BLOCK_DAMAGED)
        reader_warn(reader, 0, "a compressed block is damaged; ignored it and the %" PRIu64 " bytes after it",
                    skip_rest(reader));
    else if (result == BLOCK_ANOTHER_TRACE)
        reader_warn(reader, 0,
                    "another trace follows this one; left out its %" PRIu64
                    " bytes: keep each trace in a file of its own",
                    skip_rest(reader) + 2 * sizeof(uint32_t));
    qzt.trace.cut = result == BLOCK_CUT || result == BLOCK_DAMAGED;
    close_open_ranges(&qzt);
    VEC_FREE(&qzt.block);
    VEC_FREE(&qzt.open);
    text_free(&qzt.text);
    qml_trace_finish(&qzt.trace);
}

static bool recognise_qzt(struct span head) {
    return span_equals((struct span){head.data, MIN(head.length, SIGNATURE.length)}, SIGNATURE);
}

const struct format qzt_format = {"qzt", .recognise = recognise_qzt, .read = read_qzt};

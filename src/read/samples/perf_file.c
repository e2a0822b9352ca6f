#include "prowl/read/samples/perf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// In the byte order of the machine that recorded.
#define MAGIC UINT64_C(0x32454c4946524550) // "PERFILE2"

enum { FEATURE_TRACING_DATA = 1, FEATURE_DIRECTORY = 24, FEATURE_COMPRESSED = 27 };
enum { PIPE_HEADER_BYTES = 16, COPY_BYTES = 1 << 16, RECORD_TRACING_DATA = 66 };

struct section {
    uint64_t offset, size;
};

// `perf record -o -` writes only the first two fields, and records after them.
struct header {
    uint64_t magic, size, attribute_size;
    struct section attributes, data, event_types;
    uint64_t features[4]; // a section for each bit is listed after the data
};

struct record_header {
    uint32_t type;
    uint16_t flags, size;
};

bool perf_file_recognise(struct span head) {
    return head.length >= PIPE_HEADER_BYTES && memchr(head.data, '\0', PIPE_HEADER_BYTES) &&
           (span_starts_with(head, "PERFILE2") || span_starts_with(head, "2ELIFREP"));
}

static bool has_feature(const struct header *header, int feature) {
    return header->features[0] >> feature & 1;
}

static bool read_at(int descriptor, void *buffer, size_t size, uint64_t offset) {
    return offset <= INT64_MAX && pread(descriptor, buffer, size, (off_t)offset) == (ssize_t)size;
}

static uint64_t size_of(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static bool fits(struct section section, uint64_t file_size) {
    return section.offset <= file_size && section.size <= file_size - section.offset;
}

// perf writes the data's size and the features last, so a recording that was killed has neither.
static bool is_whole(int descriptor, const struct header *header) {
    uint64_t size = size_of(descriptor), at = header->data.offset + header->data.size;
    if (!header->data.size || !fits(header->data, size))
        return false;
    for (size_t word = 0; word < COUNT_OF(header->features); word++) {
        for (int left = __builtin_popcountll(header->features[word]); left > 0; left--) {
            struct section feature;
            if (!read_at(descriptor, &feature, sizeof feature, at) || !fits(feature, size))
                return false;
            at += sizeof feature;
        }
    }
    return true;
}

// Where the whole records that start at `at` end.
static uint64_t end_of_records(int descriptor, uint64_t at, uint64_t limit) {
    struct record_header record;
    while (read_at(descriptor, &record, sizeof record, at) && record.size >= sizeof record) {
        uint32_t appended = 0; // the one record that is longer than its header says
        if (record.type == RECORD_TRACING_DATA)
            read_at(descriptor, &appended, sizeof appended, at + sizeof record);
        if (at + record.size + appended > limit)
            break;
        at += record.size + (uint64_t)appended;
    }
    return at;
}

static bool refuse_copy(struct reader *reader) {
    return reader_refuse(reader, 0,
                         "can't be copied to a temporary file for perf: %s; set TMPDIR to a place with room",
                         strerror(errno));
}

static bool write_all(int descriptor, struct span bytes) {
    while (bytes.length) {
        ssize_t count = write(descriptor, bytes.data, bytes.length);
        if (count < 0 && errno != EINTR)
            return false;
        bytes = span_from(bytes, (size_t)MAX(count, 0));
    }
    return true;
}

static bool copy_input(struct reader *reader, int *descriptor) {
    const char *directory = getenv("TMPDIR");
    struct text path = {0};
    text_addf(&path, "%s/prowl-XXXXXX", directory && *directory ? directory : "/tmp");
    *descriptor = mkostemp(path.data, O_CLOEXEC);
    bool copied = (*descriptor >= 0 && unlink(path.data) == 0) || refuse_copy(reader);
    text_free(&path);
    char block[COPY_BYTES];
    for (size_t count; copied && (count = input_read(reader->input, block, sizeof block));)
        copied = write_all(*descriptor, (struct span){block, count}) || refuse_copy(reader);
    return copied;
}

// Makes the copy a recording of its whole records, without features.
static bool mend(struct reader *reader, int descriptor, struct header header) {
    if (has_feature(&header, FEATURE_TRACING_DATA) || has_feature(&header, FEATURE_COMPRESSED))
        return reader_refuse(reader, 0,
                             "is cut or unfinished, and perf needs the end of a recording made with "
                             "tracepoints or -z; record it again");
    uint64_t size = size_of(descriptor), start = header.data.offset;
    uint64_t limit = header.data.size && fits(header.data, size) ? start + header.data.size : size;
    header.data.size = end_of_records(descriptor, start, limit) - start;
    if (!header.data.size)
        return reader_refuse(reader, 0, "has no samples; it is cut, or `perf record` is still running");
    memset(header.features, 0, sizeof header.features);
    if (pwrite(descriptor, &header, sizeof header, 0) != sizeof header)
        return refuse_copy(reader);
    reader_warn(reader, 0,
                "is cut, or `perf record` didn't finish; its whole samples were kept, and symbols "
                "come from today's binaries unchecked");
    return true;
}

static void check_stream(struct reader *reader, int descriptor) {
    uint64_t size = size_of(descriptor);
    if (end_of_records(descriptor, PIPE_HEADER_BYTES, size) != size)
        reader_warn(reader, 0, "is cut or damaged; the whole samples before that were kept");
}

// `perf record --threads` writes a directory, whose file "data" has the header and the others the samples.
static bool open_directory(struct reader *reader, int *descriptor) {
    struct span path = span_of(reader->name), base = span_basename(path);
    if (span_is(base, "data")) {
        struct text directory = {0};
        text_addf(&directory, "%.*s.", (int)(path.length - base.length), path.data);
        *descriptor = open(directory.data, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        text_free(&directory);
    }
    return *descriptor >= 0 ||
           reader_refuse(reader, 0, "is one file of a recording that is a directory; open that directory");
}

static bool prepare(struct reader *reader, int *descriptor) {
    struct header header = {0};
    struct span head = input_head(reader->input);
    memcpy(&header, head.data, MIN(head.length, sizeof header));
    bool is_stream = header.size == PIPE_HEADER_BYTES, is_known = header.magic == MAGIC && !is_stream;
    if (is_known && has_feature(&header, FEATURE_DIRECTORY))
        return open_directory(reader, descriptor);
    uint64_t start;
    int own = input_file(reader->input, &start);
    if (own >= 0 && start == 0 && (!is_known || is_whole(own, &header)))
        *descriptor = fcntl(own, F_DUPFD_CLOEXEC, 0);
    if (*descriptor < 0 && !copy_input(reader, descriptor))
        return false;
    if (is_stream)
        check_stream(reader, *descriptor);
    return !is_known || is_whole(*descriptor, &header) || mend(reader, *descriptor, header);
}

int perf_file_open(struct reader *reader) {
    int descriptor = -1;
    if (prepare(reader, &descriptor))
        return descriptor;
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

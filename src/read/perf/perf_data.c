#include "prowl/read/perf/perf_data.h"

#include "prowl/read/perf/decoder.h"
#include "prowl/read/perf/file_header.h"
#include "prowl/read/perf/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 128 << 10, READS_BETWEEN_RELEASES = 64 };

// Records that follow each other in one file or pipe.
struct source {
    struct input *input;
    uint64_t left; // bytes
    struct perf_stream stream;
    int64_t newest;
    bool is_mid_round, has_rounds;
};

static bool recognise(struct span head) {
    return head.length >= PIPE_HEADER_BYTES && memchr(head.data, '\0', PIPE_HEADER_BYTES) &&
           (span_starts_with(head, "PERFILE2") || span_starts_with(head, "2ELIFREP") ||
            span_starts_with(head, "PERFFILE"));
}

static struct source open_source(struct reader *reader, struct input *input, bool swapped, uint64_t offset,
                                 uint64_t size) {
    struct source source = {input, size, .stream = {.reader = reader, .swapped = swapped}};
    for (size_t count = 1; offset && count; offset -= count)
        count =
            input_read(input, perf_stream_room(&source.stream, READ_BYTES), (size_t)MIN(offset, READ_BYTES));
    return source;
}

static void decode_whole_records(struct perf_decoder *decoder, struct source *source) {
    for (struct perf_record record; perf_stream_next(&source->stream, &record);) {
        int64_t time = perf_decoder_add(decoder, &record);
        source->newest = MAX(source->newest, time);
        source->is_mid_round = record.type != RECORD_FINISHED_ROUND;
        source->has_rounds |= !source->is_mid_round;
    }
}

// Decodes the next bytes. False at the end.
static bool advance(struct perf_decoder *decoder, struct source *source) {
    size_t wanted = (size_t)MIN(source->left, READ_BYTES);
    size_t count = input_read_some(source->input, perf_stream_room(&source->stream, wanted), wanted);
    perf_stream_filled(&source->stream, count);
    source->left -= count;
    decode_whole_records(decoder, source);
    if (!source->left || (!count && input_ended(source->input)) || source->stream.damaged ||
        decoder->setup.reader->refused)
        return false;
    // A pipe has fallen silent, and the next round may be long in coming.
    if (!count && !(source->has_rounds && source->is_mid_round))
        perf_decoder_end_round(decoder);
    if (count < wanted)
        perf_locations_open_files(&decoder->collector.locations);
    perf_decoder_publish(decoder);
    return true;
}

// False unless it was whole.
static bool close_source(struct source *source, bool is_known_cut) {
    struct reader *reader = source->stream.reader;
    bool is_damaged = source->stream.damaged, is_whole = perf_stream_close(&source->stream);
    if (is_damaged && !reader->refused)
        reader_warn(reader, 0,
                    "a record is damaged; the samples before it were kept, and all after it are missing");
    else if (!is_whole && !is_known_cut && !reader->refused)
        reader_warn(reader, 0, "is cut inside a record; the whole samples before that were kept");
    return is_whole;
}

static bool read_source(struct perf_decoder *decoder, struct source source, bool is_known_cut) {
    while (advance(decoder, &source))
        continue;
    return close_source(&source, is_known_cut);
}

typedef VEC(struct source) source_vec;

// Opens "data.0", "data.1" and so on, beside the file "data".
static void open_thread_files(struct reader *reader, bool swapped, source_vec *sources) {
    struct text path = {0};
    for (;;) {
        text_clear(&path);
        text_addf(&path, "%s.%zu", reader->name, sources->count);
        struct regular_file file;
        if (!regular_file_open(&file, path.data))
            break;
        if (reader->progress->total)
            reader->progress->total += file.size;
        struct input *input =
            input_from_descriptor(file.descriptor, reader->name, reader->diagnostics, reader->progress);
        VEC_PUSH(sources, open_source(reader, input, swapped, 0, UINT64_MAX));
    }
    if (errno != ENOENT)
        reader_refuse(reader, 0, "%s holds some of its samples, but can't be read: %s", path.data,
                      strerror(errno));
    text_free(&path);
}

// `perf record --threads` writes a file for each of its threads, and no rounds. Reading on in the one that
// lags most keeps them in step. False if there are none.
static bool read_thread_files(struct perf_decoder *decoder, bool swapped, bool is_known_cut) {
    source_vec sources = {0};
    if (input_is_named_file(decoder->setup.reader->input))
        open_thread_files(decoder->setup.reader, swapped, &sources);
    bool has_any = sources.count > 0;
    int64_t reached = 0;
    for (size_t reads = 1; sources.count; reads++) {
        struct source *last = sources.items;
        VEC_EACH (struct source, source, &sources)
            last = source->newest < last->newest ? source : last;
        if (reads % READS_BETWEEN_RELEASES == 0) {
            perf_decoder_release(decoder, reached);
            reached = last->newest;
        }
        if (!advance(decoder, last)) {
            close_source(last, is_known_cut);
            input_close(last->input);
            *last = sources.items[--sources.count];
        }
    }
    VEC_FREE(&sources);
    return has_any;
}

static void read_initial_maps(struct perf_decoder *decoder, const struct perf_file *file) {
    struct source source = {.stream = {.reader = decoder->setup.reader, .swapped = file->swapped}};
    size_t size = file->initial_maps.count;
    memcpy(perf_stream_room(&source.stream, size), file->initial_maps.items, size);
    perf_stream_filled(&source.stream, size);
    decode_whole_records(decoder, &source);
    close_source(&source, false);
}

// `input` must be of an uncompressed regular file. False unless that is whole.
static bool read_file(struct perf_decoder *decoder, struct input *input, bool swapped) {
    struct reader *reader = decoder->setup.reader;
    struct perf_file file = {.swapped = swapped};
    struct stat status = {0};
    file.file.descriptor = input_file(input, &file.start);
    fstat(file.file.descriptor, &status);
    file.file.size = MAX((uint64_t)status.st_size, file.start);
    if (!perf_file_read_header(&file, &decoder->setup))
        return false;
    if (file.is_cut)
        reader_warn(reader, 0,
                    "is cut, or `perf record` didn't finish; its whole samples were kept, and names may come "
                    "from today's binaries unchecked");
    if (file.initial_maps.count)
        read_initial_maps(decoder, &file);
    VEC_FREE(&file.initial_maps);
    bool is_whole = read_source(
        decoder, open_source(reader, input, swapped, file.data_offset, file.data_size), file.is_cut);
    if (file.is_directory && !read_thread_files(decoder, swapped, file.is_cut) && !decoder->collector.count &&
        !decoder->order.queue.count)
        reader_refuse(reader, 0, "is one file of a recording that is a directory; open that directory");
    return is_whole && !file.is_cut;
}

// The build ids come last in a file, but are needed first. -1 after refusing the file.
static int copy_to_temporary_file(struct reader *reader) {
    const char *directory = getenv("TMPDIR");
    struct text path = {0};
    text_addf(&path, "%s/prowl-XXXXXX", directory && *directory ? directory : "/tmp");
    int descriptor = mkostemp(path.data, O_CLOEXEC);
    bool copied = descriptor >= 0 && unlink(path.data) == 0;
    text_free(&path);
    char *block = alloc_resize(NULL, READ_BYTES, 1);
    for (size_t count; copied && (count = input_read(reader->input, block, READ_BYTES));) {
        errno = ENOSPC; // what a short write means
        copied = write(descriptor, block, count) == (ssize_t)count;
    }
    free(block);
    if (copied && lseek(descriptor, 0, SEEK_SET) == 0)
        return descriptor;
    reader_refuse(reader, 0, "can't be copied to a temporary file: %s; set TMPDIR to a place with room",
                  strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

static bool read_copy(struct perf_decoder *decoder, bool swapped) {
    struct reader *reader = decoder->setup.reader;
    int descriptor = copy_to_temporary_file(reader);
    if (descriptor < 0)
        return false;
    struct input *copy = input_from_descriptor(descriptor, reader->name, reader->diagnostics, NULL);
    bool is_whole = read_file(decoder, copy, swapped);
    input_close(copy);
    return is_whole;
}

static bool read_pipe(struct perf_decoder *decoder, bool swapped) {
    struct reader *reader = decoder->setup.reader;
    if (!reader->progress->total && !reader->progress->remark)
        reader->progress->remark = "perf holds samples back until its buffer fills; give it --no-buffering, "
                                   "or use `prowl --pid`";
    return read_source(decoder, open_source(reader, reader->input, swapped, PIPE_HEADER_BYTES, UINT64_MAX),
                       false);
}

static void read_perf_data(struct reader *reader) {
    struct cursor head = {.rest = input_head(reader->input)};
    if (span_starts_with(head.rest, "PERFFILE")) {
        reader_refuse(reader, 0, "is in the format of perf before 3.4; pipe `perf script -i FILE` to prowl");
        return;
    }
    head.swapped = cursor_u64(&head) != PERF_MAGIC;
    struct perf_decoder decoder;
    perf_decoder_init(&decoder, reader);
    uint64_t start;
    bool is_whole;
    if (cursor_u64(&head) == PIPE_HEADER_BYTES)
        is_whole = read_pipe(&decoder, head.swapped);
    else if (input_file(reader->input, &start) >= 0)
        is_whole = read_file(&decoder, reader->input, head.swapped);
    else
        is_whole = read_copy(&decoder, head.swapped);
    perf_decoder_finish(&decoder, !is_whole);
}

const struct format perf_data_format = {"perf.data", .recognise = recognise, .read = read_perf_data,
                                        .grows = true};

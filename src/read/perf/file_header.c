#include "prowl/read/perf/file_header.h"

enum { SECTION_BYTES = 16, FEATURE_WORDS = FEATURE_COUNT / 64, MOST_ATTRIBUTES = 65536 };

struct section {
    uint64_t offset, size;
};

static struct section take_section(struct cursor *bytes) {
    uint64_t offset = cursor_u64(bytes);
    return (struct section){offset, cursor_u64(bytes)};
}

// A failed cursor unless the whole section is in the file. It lasts until `bytes` is used again.
static struct cursor read_section(const struct perf_file *file, struct section section, byte_vec *bytes) {
    uint64_t size = file->file.size - file->start;
    struct cursor cursor = {SPAN(""), file->swapped, true};
    if (section.offset > size || section.size > size - section.offset)
        return cursor;
    VEC_RESERVE(bytes, (size_t)section.size);
    bytes->count = (size_t)section.size;
    if (regular_file_read(&file->file, file->start + section.offset, bytes->items, bytes->count))
        cursor = cursor_over(&cursor, (struct span){bytes->items, bytes->count});
    return cursor;
}

static bool read_attributes(const struct perf_file *file, struct section section, uint64_t entry_bytes,
                            struct perf_attributes *attributes) {
    byte_vec entries = {0}, ids = {0};
    struct cursor bytes = read_section(file, section, &entries);
    uint64_t id_bytes = 0;
    bool is_sound = !bytes.failed && bytes.rest.length && entry_bytes > SECTION_BYTES;
    while (is_sound && bytes.rest.length) {
        struct cursor entry = cursor_over(&bytes, cursor_bytes(&bytes, entry_bytes - SECTION_BYTES));
        struct cursor own_ids = read_section(file, take_section(&bytes), &ids);
        id_bytes += own_ids.rest.length;
        is_sound = !bytes.failed && !own_ids.failed && id_bytes <= file->file.size &&
                   attributes->list.count < MOST_ATTRIBUTES && perf_attributes_add(attributes, &entry);
        if (is_sound)
            perf_attributes_add_ids(attributes, attributes->list.count - 1, own_ids);
    }
    VEC_FREE(&entries);
    VEC_FREE(&ids);
    return is_sound;
}

// The bits are in the recorder's `unsigned long`. Its host's name is always among them, which shows whether a
// big-endian one had 32 bits.
static void take_feature_bits(struct cursor *header, uint64_t words[FEATURE_WORDS]) {
    for (size_t i = 0; i < FEATURE_WORDS; i++)
        words[i] = cursor_u64(header);
    if (!(words[0] >> FEATURE_HOST & 1) && words[0] >> 32 >> FEATURE_HOST & 1)
        for (size_t i = 0; i < FEATURE_WORDS; i++)
            words[i] = words[i] << 32 | words[i] >> 32;
}

static void read_features(struct perf_file *file, const uint64_t words[FEATURE_WORDS],
                          struct perf_setup *setup) {
    byte_vec bytes = {0};
    struct section listed = {file->data_offset + file->data_size, SECTION_BYTES};
    for (unsigned feature = 0; feature < FEATURE_COUNT; feature++) {
        if (!(words[feature / 64] >> feature % 64 & 1))
            continue;
        struct cursor entry = read_section(file, listed, &bytes);
        struct cursor content = read_section(file, take_section(&entry),
                                             feature == FEATURE_INITIAL_MAPS ? &file->initial_maps : &bytes);
        listed.offset += SECTION_BYTES;
        file->is_cut |= entry.failed || content.failed;
        perf_setup_add_feature(setup, feature, content);
    }
    VEC_FREE(&bytes);
}

bool perf_file_read_header(struct perf_file *file, struct perf_setup *setup) {
    byte_vec bytes = {0};
    struct cursor header = read_section(file, (struct section){0, FILE_HEADER_BYTES}, &bytes);
    take_section(&header); // the magic, and the header's size
    uint64_t entry_bytes = cursor_u64(&header), features[FEATURE_WORDS], size = file->file.size - file->start;
    struct section attributes = take_section(&header), data = take_section(&header);
    take_section(&header); // names of events, long unused
    take_feature_bits(&header, features);
    VEC_FREE(&bytes);
    if (header.failed || data.offset > size ||
        !read_attributes(file, attributes, entry_bytes, &setup->attributes))
        return reader_refuse(setup->reader, 0,
                             "has no whole header; it is cut or damaged, so record it again");
    file->is_directory = features[0] >> FEATURE_DIRECTORY & 1;
    // perf writes the size of the data, and the features, when it ends.
    file->is_cut = !data.size || data.size > size - data.offset;
    file->data_offset = data.offset;
    file->data_size = file->is_cut ? size - data.offset : data.size;
    if (!file->is_cut)
        read_features(file, features, setup);
    return true;
}

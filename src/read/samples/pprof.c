// pprof's protocol buffer. Its tables refer to each other in any order, so it is read whole.
#include "prowl/base/checked.h"
#include "prowl/read/samples/formats.h"
#include "prowl/read/samples/pprof_locations.h"
#include "prowl/read/samples/pprof_types.h"
#include "prowl/read/samples/sampling.h"
#include "prowl/read/wire.h"

#include <errno.h>

enum { FIELD_TYPES = 1, FIELD_STRINGS = 6, LAST_LIKELY_FIELD = 31 };

#define LARGEST_FILE_BYTES ((size_t)1 << 30)

// The magnitudes of one type's values.
struct magnitudes {
    int64_t all, of_base;
    bool has_negative;
};

struct pprof {
    struct sampling sampling;
    struct pprof_file file;
    pprof_types types;
    VEC(struct magnitudes) magnitudes; // beside `types`
    uint32_t part;
    uint32_t count_event; // NO_ID if it is one of the types
    VEC(struct label) labels;
    bool is_base; // the sample's labels say that `pprof -diff_base` subtracted it
    bool overflowed;
};

static bool is_sample_type(struct span message) {
    struct wire_field field;
    bool named = false;
    while (message.length) {
        if (wire_take_field(&message, &field) != WIRE_FIELD || field.type != WIRE_VARINT || field.number > 3)
            return false;
        named |= field.number == 1;
    }
    return named;
}

static bool fits_profile(const struct wire_field *field) {
    if (field->number == FIELD_TYPES)
        return is_sample_type(field->content);
    if (field->number <= FIELD_STRINGS)
        return field->type == WIRE_DELIMITED;
    return field->number <= LAST_LIKELY_FIELD &&
           (field->type == WIRE_VARINT || field->type == WIRE_DELIMITED);
}

// The fields at the start of a file that are whole and could be a profile's.
struct outline {
    struct span whole;
    size_t count;
    bool has_type;
    bool damaged; // what follows them is not merely cut
};

static struct outline outline_of(struct span bytes) {
    struct outline outline = {.whole = {bytes.data, 0}};
    struct wire_field field;
    enum wire_step step;
    while ((step = wire_take_field(&bytes, &field)) == WIRE_FIELD && fits_profile(&field)) {
        outline.whole = span_between(outline.whole.data, bytes.data);
        outline.has_type |= field.number == FIELD_TYPES;
        outline.count++;
    }
    outline.damaged = step != WIRE_CUT;
    return outline;
}

static bool recognise(struct span head) {
    struct outline outline = outline_of(head);
    if (outline.has_type) // too odd a sequence for chance
        return outline.count > 1;
    // Some writers put the types last, beyond the head.
    return !outline.damaged && head.length >= INPUT_HEAD_BYTES && outline.whole.length > head.length / 2 &&
           memchr(head.data, '\0', outline.whole.length);
}

// As in pprof, a label with neither text nor number is none.
static uint32_t labels_of(struct pprof *pprof, const Pprof__Sample *sample) {
    struct profile *profile = pprof->file.reader->profile;
    pprof->labels.count = 0;
    pprof->is_base = false;
    for (size_t i = 0; i < sample->n_labels; i++) {
        const Pprof__Label *recorded = sample->labels[i];
        struct label label;
        if (!pprof_string(&pprof->file, recorded->key, &label.key) ||
            !pprof_string(&pprof->file, recorded->text, &label.value))
            reader_warn(pprof->file.reader, 0, "a label lacks its text; the sample was kept without it");
        else if (label.value)
            VEC_PUSH(&pprof->labels, label);
        else if (recorded->number || recorded->unit)
            VEC_PUSH(&pprof->labels, sampling_number_label(profile, label.key, recorded->number));
        pprof->is_base |= span_is(pprof_text(&pprof->file, recorded->key), "pprof::base") &&
                          span_is(pprof_text(&pprof->file, recorded->text), "true");
    }
    return pprof->labels.count ? label_sets_intern(&profile->labels, pprof->labels.items, pprof->labels.count)
                               : 0;
}

static int64_t weight_of(struct pprof *pprof, const Pprof__Sample *sample, size_t type) {
    return checked_multiply(sample->values[type], pprof->types.items[type].factor, &pprof->overflowed);
}

static void add_sample(struct pprof *pprof, const Pprof__Sample *recorded, uint32_t node) {
    struct profile *profile = pprof->file.reader->profile;
    struct sample sample = {.weight = 1, .node = node, .labels = labels_of(pprof, recorded)};
    if (pprof->count_event != NO_ID)
        profile_add_sample(profile, pprof->part, pprof->count_event, sample);
    for (size_t type = 0; type < pprof->types.count; type++) {
        sample.weight = weight_of(pprof, recorded, type);
        if (sample.weight)
            profile_add_sample(profile, pprof->part, pprof->types.items[type].event, sample);
        struct magnitudes *sums = &pprof->magnitudes.items[type];
        sums->all = saturated_sum(sums->all, checked_magnitude(sample.weight));
        sums->of_base = saturated_sum(sums->of_base, pprof->is_base ? checked_magnitude(sample.weight) : 0);
        sums->has_negative |= sample.weight < 0;
    }
}

static void skip_sample(struct pprof *pprof, const Pprof__Sample *sample) {
    reader_warn(
        pprof->file.reader, 0,
        "a sample lacks a value, location or name, so the file is cut or damaged; the sample was skipped");
    sampling_skip(&pprof->sampling, 1, NO_ID, 0);
    for (size_t type = 0; type < MIN(sample->n_values, pprof->types.count); type++)
        sampling_skip(&pprof->sampling, 0, pprof->types.items[type].event, weight_of(pprof, sample, type));
}

// As in pprof, the shares in a difference are of the base's total, or else of the sum of all changes.
static void set_wholes(struct pprof *pprof) {
    struct reader *reader = pprof->file.reader;
    bool has_base = false, has_negative = false;
    VEC_EACH (struct series, series, &reader->profile->parts.items[pprof->part].series)
        for (size_t type = 0; type < pprof->types.count; type++) {
            const struct magnitudes *sums = &pprof->magnitudes.items[type];
            if (pprof->types.items[type].event == series->event && (sums->of_base || sums->has_negative))
                series->whole = sums->of_base ? sums->of_base : sums->all;
            has_base |= sums->of_base > 0;
            has_negative |= sums->has_negative;
        }
    if (has_base || has_negative)
        reader_note(reader, "is a difference of two profiles; shares are of %s",
                    has_base ? "the base's total" : "all gains and losses together");
}

static void add_count_event(struct pprof *pprof) {
    struct reader *reader = pprof->file.reader;
    uint32_t known = events_find(&reader->profile->events, SPAN("samples"));
    VEC_EACH (const struct pprof_type, type, &pprof->types)
        if (type->event == known)
            return;
    pprof->count_event = reader_event(reader, SPAN("samples"), "");
    if (pprof->count_event != NO_ID)
        reader->profile->events.list.items[pprof->count_event].counts_records = true;
}

static bool has_part(struct pprof *pprof) {
    if (pprof->part == NO_ID)
        pprof->part = sampling_thread(&pprof->sampling, -1, -1, SPAN(""));
    return pprof->part != NO_ID;
}

static void add_samples(struct pprof *pprof, size_t size) {
    struct reader *reader = pprof->file.reader;
    const Pprof__Profile *message = pprof->file.message;
    struct pprof_locations *locations = pprof_locations_new(&pprof->file, size);
    id_vec frames = {0};
    VEC_RESIZE(&pprof->magnitudes, pprof->types.count);
    add_count_event(pprof);
    for (size_t i = 0; i < message->n_samples && !reader->refused; i++) {
        const Pprof__Sample *sample = message->samples[i];
        if (sample->n_values == pprof->types.count && pprof_locations_stack(locations, sample, &frames) &&
            has_part(pprof))
            add_sample(pprof, sample, sampling_stack(&pprof->sampling, frames.items, frames.count));
        else if (!reader->refused)
            skip_sample(pprof, sample);
    }
    if ((pprof->part != NO_ID || !message->n_samples) && has_part(pprof))
        set_wholes(pprof);
    if (pprof->overflowed)
        reader_warn(reader, 0, "a value is over 2^63 in bytes or seconds, and was held there");
    pprof_locations_finish(locations);
    VEC_FREE(&frames);
}

static void add_profile(struct reader *reader, const Pprof__Profile *message, size_t size) {
    struct pprof pprof = {.sampling = {.reader = reader},
                          .file = {reader, .message = message},
                          .part = NO_ID,
                          .count_event = NO_ID};
    for (size_t i = 0; i < message->n_strings; i++) {
        struct span text = {(const char *)message->strings[i].data, message->strings[i].len};
        VEC_PUSH(&pprof.file.strings, profile_intern(reader->profile, text));
    }
    uint32_t main_event = pprof_types_add(&pprof.file, &pprof.types);
    if (!reader->refused)
        add_samples(&pprof, size);
    sampling_finish(&pprof.sampling, main_event);
    VEC_FREE(&pprof.file.strings);
    VEC_FREE(&pprof.types);
    VEC_FREE(&pprof.magnitudes);
    VEC_FREE(&pprof.labels);
}

static void decode(struct reader *reader, struct span bytes) {
    struct outline outline = outline_of(bytes);
    struct span whole = outline.whole;
    errno = 0;
    Pprof__Profile *file = pprof__profile__unpack(NULL, whole.length, (const uint8_t *)whole.data);
    if (!file)
        alloc_check_errno();
    if (!file || (file->n_strings && file->strings[0].len))
        reader_refuse(reader, 0, "is a damaged pprof profile");
    else
        add_profile(reader, file, whole.length);
    if (whole.length < bytes.length && !reader->refused)
        reader_warn(reader, 0, "is %s at byte %zu; what comes before was read, and %zu bytes were left out",
                    outline.damaged ? "damaged" : "cut", whole.length, bytes.length - whole.length);
    pprof__profile__free_unpacked(file, NULL);
}

static void read_pprof(struct reader *reader) {
    byte_vec bytes = {0};
    input_read_up_to(reader->input, &bytes, LARGEST_FILE_BYTES + 1);
    if (bytes.count > LARGEST_FILE_BYTES)
        reader_refuse(reader, 0, "is larger than %zu GiB, which is the limit for pprof",
                      LARGEST_FILE_BYTES >> 30);
    else
        decode(reader, (struct span){bytes.items, bytes.count});
    VEC_FREE(&bytes);
}

const struct format pprof_format = {"pprof", .recognise = recognise, .read = read_pprof};

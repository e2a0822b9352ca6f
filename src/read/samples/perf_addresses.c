#include "prowl/read/samples/perf_addresses.h"

#include "prowl/read/samples/sampling.h"

// Mappings are found by object and address, whatever the process, so forks need no tracking.
enum { BUCKET_BITS = 26, MOST_PROBES = 256 };

#define LARGEST_FILE (UINT64_C(1) << 32)
#define LOWEST_PROGRAM_ADDRESS 0x8000
#define LOWEST_LIBRARY_ADDRESS 0x100000
#define LOWEST_KERNEL_ADDRESS (UINT64_C(1) << 63)

static uint64_t bucket_key(string_id object, uint64_t address) {
    return hash_mix(address >> BUCKET_BITS, (uint64_t)object << 38);
}

static bool is_file(struct span object) {
    return span_starts_with(object, "/") && !span_starts_with(object, "//") &&
           !span_ends_with(object, ".map");
}

static void add_to_bucket(struct perf_addresses *addresses, uint64_t key, struct mapped_range range) {
    uint32_t bucket = id_map_intern(&addresses->buckets, key);
    if (bucket == addresses->newest.count)
        VEC_PUSH(&addresses->newest, NO_ID);
    range.older = addresses->newest.items[bucket];
    addresses->newest.items[bucket] = (uint32_t)addresses->ranges.count;
    VEC_PUSH(&addresses->ranges, range);
}

void perf_addresses_map(struct perf_addresses *addresses, const struct perf_mapping *mapping) {
    if (!is_file(mapping->object) || mapping->start >= LOWEST_KERNEL_ADDRESS || !mapping->length ||
        mapping->length > LARGEST_FILE || mapping->offset > LARGEST_FILE)
        return;
    string_id name = profile_intern(addresses->profile, mapping->object);
    uint32_t object = id_map_intern(&addresses->objects, name);
    if (object == addresses->mapped_size.count) {
        VEC_PUSH(&addresses->mapped_size, 0);
        if (sampling_is_build_id(mapping->build_id))
            profile_add_build(addresses->profile, name, mapping->build_id);
    }
    uint64_t *size = &addresses->mapped_size.items[object];
    *size = MAX(*size, mapping->offset + mapping->length);

    struct mapped_range range = {mapping->start, mapping->start + mapping->length, mapping->offset, NO_ID};
    for (uint64_t high = range.start >> BUCKET_BITS; high <= (range.end - 1) >> BUCKET_BITS; high++)
        add_to_bucket(addresses, bucket_key(name, high << BUCKET_BITS), range);
}

// The offset of a run-time address. 0 if it isn't mapped, or if processes map it differently.
static uint64_t translate(const struct perf_addresses *addresses, string_id object, uint64_t address) {
    uint32_t bucket = id_map_find(&addresses->buckets, bucket_key(object, address));
    uint32_t id = bucket == NO_ID ? NO_ID : addresses->newest.items[bucket];
    uint64_t found = 0;
    for (int probes = 0; id != NO_ID && probes < MOST_PROBES; probes++) {
        const struct mapped_range *range = &addresses->ranges.items[id];
        if (address >= range->start && address < range->end) {
            uint64_t offset = address - range->start + range->offset;
            if (found && found != offset)
                return 0;
            found = offset;
        }
        id = range->older;
    }
    return found;
}

// Fills in both readings of an address, 0 for one that is impossible, and says if it proves a style.
static enum address_style weigh(const struct perf_addresses *addresses, string_id name, uint64_t address,
                                struct undecided_frame *readings) {
    uint32_t object = id_map_find(&addresses->objects, name);
    uint64_t size = object == NO_ID ? LARGEST_FILE : addresses->mapped_size.items[object];
    readings->if_offset = address < size ? address : 0;
    readings->if_run_time = translate(addresses, name, address);
    if (!readings->if_offset)
        return readings->if_run_time || address >= LARGEST_FILE ? ADDRESS_RUN_TIME : ADDRESS_UNKNOWN;
    if (object != NO_ID)
        return readings->if_run_time ? ADDRESS_UNKNOWN : ADDRESS_OFFSET;
    bool is_library = span_find(span_basename(strings_span(&addresses->profile->strings, name)), ".so");
    return address < (is_library ? LOWEST_LIBRARY_ADDRESS : LOWEST_PROGRAM_ADDRESS) ? ADDRESS_OFFSET
                                                                                    : ADDRESS_UNKNOWN;
}

static uint64_t reading_in(enum address_style style, const struct undecided_frame *readings) {
    if (style == ADDRESS_UNKNOWN)
        return 0;
    return style == ADDRESS_OFFSET ? readings->if_offset : readings->if_run_time;
}

static void settle(struct perf_addresses *addresses, enum address_style style) {
    addresses->chain_style = style;
    VEC_EACH (const struct undecided_frame, waiting, &addresses->undecided)
        addresses->profile->stacks.frames.items[waiting->frame].address = reading_in(style, waiting);
}

uint32_t perf_addresses_frame(struct perf_addresses *addresses, struct frame frame, bool in_chain) {
    struct profile *profile = addresses->profile;
    string_id object = profile->functions.items[frame.function].object;
    if (object && frame.address >= LOWEST_KERNEL_ADDRESS)
        return stacks_frame(&profile->stacks, frame);
    struct undecided_frame readings = {0};
    enum address_style style = ADDRESS_RUN_TIME;
    if (frame.address && is_file(strings_span(&profile->strings, object))) {
        enum address_style proven = weigh(addresses, object, frame.address, &readings);
        if (in_chain && addresses->chain_style == ADDRESS_UNKNOWN && proven != ADDRESS_UNKNOWN)
            settle(addresses, proven);
        if (in_chain)
            style = proven == ADDRESS_UNKNOWN ? addresses->chain_style : proven;
    }
    frame.address = reading_in(style, &readings);
    if (style != ADDRESS_UNKNOWN)
        return stacks_frame(&profile->stacks, frame);
    // Not interned, since its address is still to change.
    readings.frame = (uint32_t)profile->stacks.frames.count;
    VEC_PUSH(&profile->stacks.frames, frame);
    VEC_PUSH(&addresses->undecided, readings);
    return readings.frame;
}

void perf_addresses_finish(struct perf_addresses *addresses) {
    id_map_free(&addresses->buckets);
    id_map_free(&addresses->objects);
    VEC_FREE(&addresses->ranges);
    VEC_FREE(&addresses->newest);
    VEC_FREE(&addresses->mapped_size);
    VEC_FREE(&addresses->undecided);
}

#include "prowl/read/perf/walk.h"

#include <inttypes.h>

// The shares of stacks that stop short from which a note is given. Without frame pointers in the C library,
// some always lack a caller.
#define SHORT_UNWOUND_SHARE 0.05
#define SHORT_FOLLOWED_SHARE 0.25
enum { FEWEST_TO_JUDGE = 20 };

// perf's numbers for registers.
enum { ARM64_LR = 30, ARM64_SP = 31, ARM64_PC = 32, X86_64_REGISTERS = 0xff0fff };

enum { RECENT_BITS = 14 };

// A zeroed one is true of what is not mapped.
struct recent_caller {
    uint64_t offset;
    uint32_t object, location;
};

struct walker {
    struct perf_walk *walk;
    const struct perf_sample *sample;
    const struct address_space *user, *space;
    struct mapping mapping; // of that space, with the last address; empty if there is none
    unsigned mode;          // whose space that is
    bool repeats_ip;        // the next address of the sample's own mode is the sampled one again
    bool is_interrupted;    // the next address is not a return address
    struct location leaf;   // interned last, as that mostly misses the processor's cache
    size_t user_start;      // where the user's part of the stack begins
};

static void enter_mode(struct walker *walker, unsigned mode) {
    static const struct address_space of_guests;
    if (mode != walker->mode)
        walker->user_start = walker->walk->stack.count;
    walker->mode = mode;
    walker->space = mode == PERF_RECORD_MISC_KERNEL ? walker->walk->kernel : walker->user;
    if (mode > PERF_RECORD_MISC_USER)
        walker->space = &of_guests;
    walker->is_interrupted = true;
    walker->mapping = (struct mapping){0};
}

// A profile's callers all have return addresses, so an interrupted one is given the address after its own.
ALWAYS_INLINE struct location locate(struct walker *walker, uint64_t instruction, bool is_caller) {
    struct mapping *last = &walker->mapping;
    if (UNLIKELY(instruction - last->start >= last->end - last->start)) {
        const struct mapping *mapping = address_space_find(walker->space, instruction);
        if (!mapping)
            return (struct location){0};
        *last = *mapping;
    }
    return (struct location){instruction - last->start + last->offset + is_caller, last->object, is_caller};
}

ALWAYS_INLINE uint32_t locate_caller(struct walker *walker, uint64_t instruction) {
    struct location place = locate(walker, instruction, true);
    struct recent_caller *recent =
        &walker->walk
             ->recent[(place.offset + place.object) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS)];
    if (UNLIKELY(recent->offset != place.offset || recent->object != place.object))
        *recent = (struct recent_caller){place.offset, place.object,
                                         perf_locations_intern(walker->walk->locations, place)};
    return recent->location;
}

ALWAYS_INLINE void push(struct walker *walker, uint64_t address) {
    id_vec *stack = &walker->walk->stack;
    uint64_t instruction = address - !walker->is_interrupted;
    walker->is_interrupted = false;
    if (UNLIKELY(walker->repeats_ip)) {
        walker->repeats_ip = false;
        if (walker->mode == walker->sample->mode)
            return;
    }
    uint32_t location = LOCATION_UNKNOWN;
    if (UNLIKELY(!stack->count)) {
        walker->leaf = locate(walker, instruction, false);
        perf_locations_expect(walker->walk->locations, walker->leaf);
    } else {
        location = locate_caller(walker, instruction);
    }
    if (UNLIKELY(stack->count == stack->capacity))
        VEC_RESERVE(stack, stack->count + 1);
    stack->items[stack->count++] = location;
}

static void push_one(struct walker *walker, uint64_t address, bool is_interrupted) {
    walker->is_interrupted = is_interrupted;
    push(walker, address);
}

static unsigned mode_of_marker(uint64_t marker) {
    if (marker == (uint64_t)PERF_CONTEXT_KERNEL)
        return PERF_RECORD_MISC_KERNEL;
    return marker == (uint64_t)PERF_CONTEXT_USER ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_HYPERVISOR;
}

// Consumes the chain, but stops before the user's addresses unless they are wanted.
static void follow_chain(struct walker *walker, struct cursor *chain, bool wants_user) {
    if (!chain->rest.length)
        return;
    const char *at = chain->rest.data, *end = at + chain->rest.length;
    for (uint64_t entry; at < end; at += sizeof entry) {
        memcpy(&entry, at, sizeof entry);
        entry = chain->swapped ? __builtin_bswap64(entry) : entry;
        if (UNLIKELY(entry >= (uint64_t)PERF_CONTEXT_MAX)) {
            if (entry % 32 || entry == CONTEXT_DEFERRED) // not a marker: a bad frame pointer led here
                break;
            enter_mode(walker, mode_of_marker(entry));
        } else if (!wants_user && walker->mode == PERF_RECORD_MISC_USER) {
            chain->rest = span_between(at, end);
            return;
        } else if (entry) {
            push(walker, entry);
        }
    }
    chain->rest.length = 0;
}

// Each branch is a call that has not returned.
static void follow_calls(struct walker *walker, struct cursor chain) {
    struct cursor calls = cursor_over(&chain, walker->sample->calls), first = calls;
    cursor_u64(&first);
    push_one(walker, chain.rest.length ? cursor_u64(&chain) : cursor_u64(&first), true);
    while (calls.rest.length) {
        struct cursor branch = cursor_over(&calls, cursor_bytes(&calls, BRANCH_BYTES));
        uint64_t source = cursor_u64(&branch);
        if (source)
            push_one(walker, source, true);
    }
}

// A recording that was killed doesn't name its architecture, but its set of registers shows it.
static bool find_machine(const struct walker *walker, enum unwind_machine *machine) {
    const struct perf_setup *setup = walker->walk->locations->objects.setup;
    struct span name = strings_span(&setup->names, setup->architecture);
    uint64_t mask = walker->sample->register_mask;
    bool is_x86 = name.length ? span_is(name, "x86_64") : mask == X86_64_REGISTERS;
    bool is_arm = name.length ? span_is(name, "aarch64") || span_is(name, "arm64") : mask >> ARM64_PC == 1;
    *machine = is_x86 ? UNWIND_X86_64 : UNWIND_ARM64;
    return (is_x86 || is_arm) && walker->sample->register_abi == PERF_SAMPLE_REGS_ABI_64 &&
           !walker->sample->swapped;
}

static enum unwind_outcome step(struct walker *walker, struct unwind_cursor *cursor) {
    struct perf_walk *walk = walker->walk;
    uint32_t location = walk->stack.count == 1 ? perf_locations_intern(walk->locations, walker->leaf)
                                               : *VEC_LAST(&walk->stack);
    return unwind_step(cursor, perf_locations_rule(walk->locations, location));
}

static bool unwind(struct walker *walker) {
    const struct perf_sample *sample = walker->sample;
    struct walk_tally *tally = &walker->walk->tally;
    enum unwind_machine machine;
    struct unwind_cursor cursor;
    if (!find_machine(walker, &machine) ||
        !unwind_start(&cursor, machine, sample->register_mask, sample->registers.data, sample->stack)) {
        tally->of_other_machines += sample->stack.length > 0;
        return false;
    }
    enum unwind_outcome outcome = UNWIND_STEPPED;
    for (; outcome == UNWIND_STEPPED; outcome = step(walker, &cursor))
        push_one(walker, cursor.pc, !cursor.returns);
    tally->unwound++;
    tally->out_of_stack += outcome == UNWIND_OUT_OF_STACK && sample->stack.length;
    tally->lost += outcome == UNWIND_LOST;
    return true;
}

// On arm64 a leaf leaves its caller in a register, which frame pointers skip and perf therefore records.
static void find_caller_of_leaf(struct walker *walker, struct cursor *chain) {
    enum { ANY_STACK_POINTER = 4096 };
    enum unwind_machine machine;
    if (walker->sample->register_mask != UINT64_C(1) << ARM64_LR || !chain->rest.length ||
        !find_machine(walker, &machine) || machine != UNWIND_ARM64)
        return;
    struct cursor link = cursor_over(chain, walker->sample->registers);
    const uint64_t values[] = {cursor_u64(&link), ANY_STACK_POINTER, cursor_u64(chain)};
    push_one(walker, values[2], true);
    struct cursor next = *chain;
    struct unwind_cursor cursor;
    uint64_t mask = UINT64_C(1) << ARM64_LR | UINT64_C(1) << ARM64_SP | UINT64_C(1) << ARM64_PC;
    if (unwind_start(&cursor, machine, mask, values, SPAN("")) && step(walker, &cursor) == UNWIND_STEPPED &&
        cursor.pc != cursor_u64(&next))
        push_one(walker, cursor.pc, false);
}

static void follow_frame_pointers(struct walker *walker, struct cursor chain) {
    struct perf_walk *walk = walker->walk;
    if (!chain.rest.length)
        return;
    find_caller_of_leaf(walker, &chain);
    follow_chain(walker, &chain, true);
    size_t caller = walker->user_start + 1;
    walk->tally.followed++;
    walk->tally.without_caller +=
        caller >= walk->stack.count || walk->stack.items[caller] == LOCATION_UNKNOWN;
}

void perf_walk_sample(struct perf_walk *walk, const struct perf_sample *sample,
                      const struct address_space *user, struct span deferred) {
    if (!walk->recent)
        walk->recent = NEW_ARRAY(struct recent_caller, (size_t)1 << RECENT_BITS);
    walk->stack.count = 0;
    struct walker walker = {walk, sample, .user = user};
    enter_mode(&walker, sample->mode);
    // The chain starts there too, but with a precise event a little later.
    if (sample->ip)
        push_one(&walker, sample->ip, true);
    walker.repeats_ip = sample->ip != 0;
    struct cursor chain = {.rest = sample->chain, .swapped = sample->swapped};
    follow_chain(&walker, &chain, false);
    enter_mode(&walker, PERF_RECORD_MISC_USER);
    if (deferred.length)
        chain.rest = deferred;
    if (sample->calls.length)
        follow_calls(&walker, chain);
    else if (!sample->registers.length || (chain.rest.length && !sample->stack.length) || !unwind(&walker))
        follow_frame_pointers(&walker, chain);
    if (!walk->stack.count)
        VEC_PUSH(&walk->stack, LOCATION_UNKNOWN);
    walk->stack.items[0] = perf_locations_intern(walk->locations, walker.leaf);
}

// As a percentage; 0 unless it is worth a note.
static double notable_share(uint64_t part, uint64_t whole, double least) {
    return whole >= FEWEST_TO_JUDGE && (double)part > (double)whole * least
               ? 100 * (double)part / (double)whole
               : 0;
}

void perf_walk_advise(const struct perf_walk *walk, struct reader *reader) {
    const struct walk_tally *tally = &walk->tally;
    double share = notable_share(tally->without_caller, tally->followed, SHORT_FOLLOWED_SHARE);
    if (share > 0)
        reader_note(
            reader,
            "%.0f%% of the stacks stop short; `prowl --unwind dwarf` and `perf record --call-graph dwarf` "
            "follow code without frame pointers, or build with -fno-omit-frame-pointer",
            share);
    share = notable_share(tally->out_of_stack, tally->unwound, SHORT_UNWOUND_SHARE);
    if (share > 0)
        reader_note(reader,
                    "%.0f%% of the stacks stop short, as too little of each was copied; `perf record "
                    "--call-graph dwarf,65528` copies the most",
                    share);
    share = notable_share(tally->lost, tally->unwound, SHORT_UNWOUND_SHARE);
    if (share > 0)
        reader_note(reader,
                    "%.0f%% of the stacks stop short, in code whose unwind tables are missing; give the "
                    "recorded binaries with --symfs, or for JIT code record with `perf record -g`",
                    share);
    if (tally->of_other_machines)
        reader_warn(reader, 0,
                    "%" PRIu64
                    " samples lack their callers, as prowl unwinds only x86-64 and arm64 code; where "
                    "it was recorded, `perf script >perf.txt` writes them for prowl",
                    tally->of_other_machines);
}

void perf_walk_free(struct perf_walk *walk) {
    VEC_FREE(&walk->stack);
    free(walk->recent);
}

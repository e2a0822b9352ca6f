#include "prowl/read/perf/decoder.h"

#include "prowl/read/publish.h"

#include <inttypes.h>

void perf_decoder_init(struct perf_decoder *decoder, struct reader *reader) {
    *decoder = (struct perf_decoder){.setup = {.reader = reader}};
    perf_collector_init(&decoder->collector, &decoder->setup);
}

static struct perf_stamp stamp_of(const struct perf_decoder *decoder, const struct perf_record *record) {
    const struct perf_attributes *attributes = &decoder->setup.attributes;
    return attributes->list.count ? perf_stamp_parse(attributes, record)
                                  : (struct perf_stamp){NO_ID, -1, -1, -1, 0};
}

static void decode(struct perf_decoder *decoder, struct perf_record record) {
    struct perf_collector *collector = &decoder->collector;
    switch (record.type) {
    case PERF_RECORD_SAMPLE:
        perf_collector_add(collector, &record);
        break;
    case RECORD_DEFERRED_CHAIN:
        perf_collector_complete(collector, record, stamp_of(decoder, &record));
        break;
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
    case PERF_RECORD_EXIT:
        perf_collector_add_switch(collector, &record, stamp_of(decoder, &record));
        break;
    case PERF_RECORD_LOST:
        cursor_u64(&record.body); // the event
        decoder->lost_records += cursor_u64(&record.body);
        break;
    case PERF_RECORD_LOST_SAMPLES:
        decoder->lost_samples += record.misc & MISC_DROPPED_BY_FILTER ? 0 : cursor_u64(&record.body);
        break;
    case PERF_RECORD_THROTTLE:
        decoder->throttles++;
        break;
    default:
        if (!perf_tasks_add_record(&collector->tasks, record))
            reader_warn(decoder->setup.reader, 0,
                        "a record of a mapping or a thread is damaged, so names may be missing");
    }
}

void perf_decoder_release(struct perf_decoder *decoder, int64_t time) {
    perf_order_release(&decoder->order, time);
    for (struct perf_record record; perf_order_take(&decoder->order, &record);)
        if (!decoder->setup.reader->refused && !job_cancelled())
            decode(decoder, record);
}

void perf_decoder_end_round(struct perf_decoder *decoder) {
    perf_decoder_release(decoder, decoder->round_end);
    decoder->round_end = decoder->order.newest;
}

int64_t perf_decoder_add(struct perf_decoder *decoder, const struct perf_record *record) {
    if (record->type == RECORD_FINISHED_ROUND) {
        perf_decoder_end_round(decoder);
        return 0;
    }
    if (record->type >= RECORD_ATTRIBUTE) {
        perf_setup_add_record(&decoder->setup, *record);
        return 0;
    }
    uint64_t stated = stamp_of(decoder, record).time;
    if (!stated || stated == UINT64_MAX) {
        decode(decoder, *record);
        return 0;
    }
    // The sums of --off-cpu have made-up times, and come last.
    int64_t time = stated <= LIMIT_TIME ? (int64_t)stated : decoder->order.newest;
    perf_order_add(&decoder->order, time, record);
    return time;
}

static uint64_t lost_count(const struct perf_decoder *decoder) {
    return MAX(decoder->lost_records, decoder->lost_samples);
}

static void say_what_is_missing(struct reader *reader, const struct perf_decoder *decoder) {
    uint64_t lost = lost_count(decoder);
    if (lost)
        reader_warn(reader, 0,
                    "%" PRIu64
                    " samples (%.1f%%) were lost while recording, so costs are too low; sample less "
                    "often, or give `perf record` a larger buffer with -m",
                    lost, 100 * (double)lost / ((double)lost + (double)decoder->collector.count));
    if (decoder->throttles)
        reader_warn(reader, 0,
                    "the kernel throttled sampling %" PRIu64
                    " times, so costs are too low; sample less often "
                    "than kernel.perf_event_max_sample_rate",
                    decoder->throttles);
    perf_walk_advise(&decoder->collector.walk, reader);
}

static void complete_copy(struct reader *copy, void *context) {
    const struct perf_decoder *decoder = context;
    sampling_hint_at_symbols(&decoder->collector.sampling, copy,
                             perf_collector_main_event(&decoder->collector));
    say_what_is_missing(copy, decoder);
}

static void forget_stacks(void *context) {
    struct perf_decoder *decoder = context;
    perf_batch_forget_nodes(&decoder->collector.batch);
}

void perf_decoder_publish(struct perf_decoder *decoder) {
    struct perf_collector *collector = &decoder->collector;
    struct growth growth = {.extent = collector->sampling.extent,
                            .main_event = perf_collector_main_event(collector),
                            .samples = collector->count,
                            .lost = lost_count(decoder),
                            .complete = complete_copy,
                            .forget_stacks = forget_stacks,
                            .context = decoder};
    if (!reader_is_due(decoder->setup.reader, growth))
        return;
    perf_batch_flush(&collector->batch);
    reader_publish(decoder->setup.reader, growth);
}

static void explain_gaps(const struct perf_decoder *decoder, bool is_cut, bool is_empty) {
    const struct perf_setup *setup = &decoder->setup;
    struct reader *reader = setup->reader;
    if (setup->hardware_trace && is_empty)
        reader_refuse(reader, 0,
                      "is %s, which prowl can't decode; pipe `perf script -i FILE --itrace=i1000ig` to prowl",
                      setup->hardware_trace);
    else if (setup->hardware_trace)
        reader_warn(
            reader, 0,
            "also holds %s, which was left out; for that, pipe `perf script -i FILE --itrace=i1000ig` "
            "to prowl",
            setup->hardware_trace);
    else if (is_empty && setup->has_counts)
        reader_refuse(reader, 0,
                      "has the counts of `perf stat record`, but no samples; `perf stat report` shows them");
    else if (is_empty && is_cut)
        reader_refuse(reader, 0, "has no samples; it is cut, or `perf record` is still running");
    else if (is_empty)
        reader_refuse(reader, 0,
                      "has no samples, as the program hardly ran on a CPU; record for longer, or more often");
}

void perf_decoder_finish(struct perf_decoder *decoder, bool is_cut) {
    struct profile *profile = decoder->setup.reader->profile;
    perf_decoder_release(decoder, INT64_MAX);
    perf_order_free(&decoder->order);
    perf_collector_finish(&decoder->collector);
    say_what_is_missing(decoder->setup.reader, decoder);
    explain_gaps(decoder, is_cut, profile->parts.count == profile->first.part);
    perf_setup_free(&decoder->setup);
}

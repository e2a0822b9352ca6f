// Builds a profile from perf's records, given one at a time and in the order in which they were written.
#ifndef PROWL_READ_PERF_DECODER_H
#define PROWL_READ_PERF_DECODER_H

#include "prowl/read/perf/collector.h"
#include "prowl/read/perf/order.h"

// It points into itself, so it can't be moved.
struct perf_decoder {
    struct perf_setup setup; // a file's header goes in here before its records come
    struct perf_order order;
    struct perf_collector collector;
    int64_t round_end; // the newest time when the last round ended
    // The kernel may report one loss in both ways.
    uint64_t lost_records, lost_samples;
    uint64_t throttles;
};

void perf_decoder_init(struct perf_decoder *decoder, struct reader *reader);
// Returns the record's time; 0 if it has none.
int64_t perf_decoder_add(struct perf_decoder *decoder, const struct perf_record *record);

// Says that every buffer has been drained once more. Records still cross a round, so this decodes only up to
// the end of the one before.
void perf_decoder_end_round(struct perf_decoder *decoder);
// Decodes what waits up to a time, as nothing earlier is to come.
void perf_decoder_release(struct perf_decoder *decoder, int64_t time);
// Shows what has been decoded, if it is time for that.
void perf_decoder_publish(struct perf_decoder *decoder);

// Decodes the rest, and frees the decoder. Refuses a recording without samples; `is_cut` words that.
void perf_decoder_finish(struct perf_decoder *decoder, bool is_cut);

#endif

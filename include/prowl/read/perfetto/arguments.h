// The arguments of a Perfetto track event, which it calls debug annotations, as labels.
#ifndef PROWL_READ_PERFETTO_ARGUMENTS_H
#define PROWL_READ_PERFETTO_ARGUMENTS_H
#include "prowl/read/perfetto/packet.h"

// The set of labels. `posted_from` is one more, unless it is 0.
uint32_t arguments_labels(struct packet *packet, struct wire_list arguments, string_id posted_from);

// The value of the first argument, if that is JSON text.
struct span arguments_json(struct packet *packet, struct wire_list arguments);

#endif

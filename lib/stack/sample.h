/* What SAMPLE, SPE, EVENT, SPAN and FRAME records have in common. */
#ifndef STACK_SAMPLE_H
#define STACK_SAMPLE_H

#include "stack/events.h"
#include "stack/input/held.h"
#include "stack/location.h"
#include "stack/sample_keys.h"

struct sample {
	uint64_t number, time, period, weight, ip;
	uint64_t repeats; /* how many more it stands for, which its weight includes */
	uint64_t link;	  /* the link register on Arm64; else 0 */
	int64_t cpu, pid, tid;
	struct sampled_event *event;
	const struct interned *comm;	/* NULL if unknown */
	const struct interned *process; /* its name, if that is asked for and known */
	struct str values;		/* the tuple of the sample keys */
	const struct held_list *lines;	/* the FRAME lines that it was read from, if they were kept */
	enum mode mode;
	bool has_ip, has_chain;
	bool is_cut;	     /* its stack is known to lack its outer frames */
	bool is_shaped;	     /* a transform may have taken frames out */
	bool has_only_names; /* its frames have no addresses */
	bool is_folded;	     /* so its thread, if known at all, is among its frames */
};

/* For another address than the sample's own. Most 64-bit kernels have the upper half to themselves. */
static inline enum mode mode_of_address(const struct sample *sample, uint64_t address)
{
	if (sample->mode > MODE_USER || !((address | sample->ip) >> 63))
		return sample->mode;
	return address >> 63 ? MODE_KERNEL : MODE_USER;
}

enum weight { WEIGHT_PERIOD, WEIGHT_COUNT, WEIGHT_KEY, WEIGHT_OFF_CPU };

/* What the user wants of each sample. */
struct sample_request {
	enum weight weight;
	struct sample_key weight_key;
	struct sample_keys keys;
};

/* For --weight. A name that is neither one of its words nor a numeric key of the sample is a usage error. */
void weight_choose(struct sample_request *request, const char *name, struct key_set *keys);

/* Whether samples are read for more than their stacks and periods. */
static inline bool sample_request_has_keys(const struct sample_request *request)
{
	return request->keys.count || request->weight >= WEIGHT_KEY;
}

struct sample_reader {
	struct locations *locations;
	struct sample_request *request;
	struct sampled_events *events;
	struct key_context keys;
	const struct interned *last_comm;
	uint64_t time_off_cpu; /* of the sample that is being read */
	uint64_t unweighed_count;
};

/* Whether the kind is one of those. */
bool is_sample_kind(const struct kind *kind);
struct sample sample_read(struct sample_reader *reader, const struct record *record);
bool sample_weigh_by_keys(struct sample_reader *reader, struct sample *sample, const struct record *record,
			  struct buffer *text);

/* Sets the weight, and the values, which go in `text`. False if the sample has no such weight. */
static inline bool sample_weigh(struct sample_reader *reader, struct sample *sample, const struct record *record,
				struct buffer *text)
{
	if (UNLIKELY(sample_request_has_keys(reader->request)))
		return sample_weigh_by_keys(reader, sample, record, text);
	sample->weight = reader->request->weight == WEIGHT_COUNT ? 1 : sample->period;
	return sample->event->has_samples = true;
}

/* The thread's name or, as in perf, ":TID". `room` has 2 * PUT_MAX bytes. */
struct str sample_comm(const struct sample *sample, char *room);

#endif

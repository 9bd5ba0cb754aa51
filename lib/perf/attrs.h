/* A recording's events: their attributes, ids and names. */
#ifndef PERF_ATTRS_H
#define PERF_ATTRS_H

#include "base/cursor.h"
#include "base/intern.h"
#include "base/mem.h"
#include "perf/wire.h"
#include "records/perf_kinds.h"

#define ATTRS_LIMIT 65536
#define ATTR_SIZE_LIMIT 4096
#define ATTR_IDS_LIMIT 524288 /* of one event, so that its line stays under the limit */
#define IDS_LIMIT 4194304     /* of all events */
#define EVENT_NAME_LIMIT 4096

struct attr {
	uint64_t sample_type, read_format, flags, branch_sample_type, period;
	size_t user_regs_count, intr_regs_count;
	struct str name; /* data is NULL while it has none */
	size_t index;
	size_t id_offset, time_offset; /* in its samples */
	size_t trailer_size;	       /* of its records other than samples */
	bool name_is_shared, has_branch_counters, is_off_cpu, announced;
	struct str pmu;
	int64_t leader;
	struct str wire, ids; /* the attribute as recorded; 64-bit numbers in the host's order */
};

/* All zeros, with `big` set, is an empty set. */
struct attrs {
	bool big;
	bool has_times;		  /* some event's sideband records do */
	bool needs_ids;		  /* there are several, and samples say which is theirs */
	const struct attr *first; /* or NULL */
	ARRAY(struct attr *) list;
	struct table by_id;
	struct table by_config; /* the first event of each type and config */
	size_t id_count;
	struct intern names;
};

/* The bytes that those of the one-word `fields` take which the sample type has. */
static inline size_t size_of_fields(uint64_t sample_type, uint64_t fields)
{
	size_t size = 0;

	for (fields &= sample_type; fields; fields &= fields - 1)
		size += 8;
	return size;
}

/* Returns NULL, or the limit that this one would pass. */
const char *attrs_add(struct attrs *attrs, struct str wire, struct cursor ids);
/* The same from the body of an ATTR record, which may be damaged. */
const char *attrs_add_record(struct attrs *attrs, struct cursor c);
void attrs_free(struct attrs *attrs);

/* One of the ATTR_* numbers; 0 if the attribute is too old to have it. */
uint64_t attr_value(const struct attrs *attrs, const struct attr *attr, unsigned field);

/* A later name replaces an earlier one, until the event has been announced. */
void attr_set_name(struct attrs *attrs, struct attr *attr, struct str name);
/* Names the event of this type and config, if it has no name yet. */
void attrs_offer_name(struct attrs *attrs, uint64_t type, uint64_t config, struct str name);
/* Settles the event's name and fills in its ATTR record. */
void attr_announce(struct attrs *attrs, struct attr *attr, struct record *r);

/* The event whose id lies at this offset of a record's body; NULL if the id is unknown. 0 means the first event. */
static inline const struct attr *attrs_by_id_at(const struct attrs *attrs, const struct cursor *body, size_t offset)
{
	uint64_t id = body->left >= 8 && offset <= body->left - 8 ? load64(body->pos + offset, body->big) : 0;

	return id ? table_get(&attrs->by_id, id) : attrs->first;
}

/* Whatever else the events differ in, a record has its id where the first event has it. */
static inline const struct attr *attrs_of_sample(const struct attrs *attrs, const struct cursor *body)
{
	return attrs->needs_ids ? attrs_by_id_at(attrs, body, attrs->first->id_offset) : attrs->first;
}

const struct attr *attrs_of_trailer(const struct attrs *attrs, const struct cursor *body);

#endif

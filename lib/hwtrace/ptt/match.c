#include "hwtrace/ptt/match.h"

#include "base/mem.h"
#include "base/parse.h"

struct open_request {
	uint64_t key, index;
};

/* Pattern 1 has four more bits of the tag, as the last item of `extra`. */
static uint64_t key_of(const struct record *r)
{
	static const char name[] = "tag_hi=";
	struct str extra = record_str(r, TLP_EXTRA);
	const char *found = extra.len ? memmem(extra.data, extra.len, name, sizeof name - 1) : NULL;
	uint64_t high = 0;

	if (found && !parse_hex(str_from(extra, (size_t)(found - extra.data) + sizeof name - 1), &high))
		high = 0;
	return (high << 10 | r->values[TLP_TAG].number) << 16 | r->values[TLP_REQUESTER].number;
}

static void open_request(struct matcher *matcher, uint64_t key, uint64_t index)
{
	struct open_request *request;

	if (!matcher->ring)
		matcher->ring = mem_zeroed(REQUESTS_MAX, sizeof *matcher->ring);
	request = &matcher->ring[matcher->next++ % REQUESTS_MAX];
	if (table_get(&matcher->open, request->key) == request)
		table_remove(&matcher->open, request->key);
	*request = (struct open_request){ key, index };
	table_put(&matcher->open, key, request);
}

/* The byte count is what remains of the read, this piece included. */
static bool is_final(const struct record *r)
{
	return record_number(r, TLP_STATUS, STATUS_SUCCESSFUL) != STATUS_SUCCESSFUL || !record_has(r, TLP_LENGTH) ||
	       record_number(r, TLP_BYTE_COUNT, 0) + (record_number(r, TLP_LOWER_ADDRESS, 0) & 3) <=
		       4 * r->values[TLP_LENGTH].number;
}

void matcher_note(struct matcher *matcher, struct record *r)
{
	uint64_t class = record_number(r, TLP_CLASS, CLASS_POSTED), key;
	const struct open_request *request;

	if (class == CLASS_POSTED || !record_has(r, TLP_REQUESTER) || !record_has(r, TLP_TAG))
		return;
	key = key_of(r);
	if (class == CLASS_NON_POSTED && record_has(r, TLP_INDEX))
		open_request(matcher, key, r->values[TLP_INDEX].number);
	if (class != CLASS_COMPLETION || !(request = table_get(&matcher->open, key)))
		return;
	record_set(r, TLP_REQUEST, request->index);
	record_set(r, TLP_FINAL, is_final(r));
	if (is_final(r))
		table_remove(&matcher->open, key);
}

void matcher_forget(struct matcher *matcher)
{
	table_free(&matcher->open);
}

void matcher_free(struct matcher *matcher)
{
	table_free(&matcher->open);
	free(matcher->ring);
}

#include "hwtrace/ptt/match.h"

#include "base/parse.h"
#include "hwtrace/ptt/tlp.h"
#include "line/value_text.h"

/* A record is saved as it is up to its values. A tuple follows: the values, then each extra's key and value. */
#define HEAD_SIZE offsetof(struct record, values)

struct open_request {
	uint64_t key, index;
	struct buffer saved; /* empty once it is answered, or if requests are not saved */
};

void matcher_start(struct matcher *matcher, const struct key_set *named)
{
	struct key_scope *scope = key_set_new_scope(&matcher->keys, REQUEST_PREFIX "KEY", KEY_GROUPED);

	key_scope_add(scope, &ptt_kinds[KIND_TLP], true);
	FOR_EACH (wanted, named->keys.items, named->keys.count)
		if (str_starts((*wanted)->key.name, REQUEST_PREFIX))
			key_set_add(&matcher->keys, scope, str_from((*wanted)->key.name, strlen(REQUEST_PREFIX)));
	matcher->fields = key_set_fields(&matcher->keys, &ptt_kinds[KIND_TLP], KEY_ANY_USE);
	matcher->saves_requests = matcher->take_unanswered || matcher->keys.keys.count;
}

/* Pattern 1 has four more bits of the tag, as the last item of `extra`. */
static uint64_t tag_key(const struct record *r)
{
	static const char name[] = "tag_hi=";
	struct str extra = record_str(r, TLP_EXTRA);
	const char *found = extra.len ? memmem(extra.data, extra.len, name, sizeof name - 1) : NULL;
	uint64_t high = 0;

	if (found && !parse_hex(str_from(extra, (size_t)(found - extra.data) + sizeof name - 1), &high))
		high = 0;
	return (high << 10 | r->values[TLP_TAG].number) << 16 | r->values[TLP_REQUESTER].number;
}

static void pack(struct buffer *saved, const struct record *r)
{
	saved->len = 0;
	buffer_add(saved, r, HEAD_SIZE);
	for (uint64_t left = r->present; left;) {
		unsigned i = take_lowest_bit(&left);

		tuple_add(saved, &(struct cell){ &r->kind->fields[i], r->values[i] });
	}
	FOR_EACH (extra, r->extras, r->extra_count) {
		tuple_add(saved, &(struct cell){ &plain_fields[TYPE_TEXT], { extra->key.len, extra->key.data } });
		tuple_add(saved, &(struct cell){ extra_field(extra), extra->value });
	}
}

/* The record points into `saved`. */
static struct record *restore(struct matcher *matcher, struct str saved)
{
	struct record *r = memcpy(&matcher->restored, saved.data, HEAD_SIZE);

	saved = str_from(saved, HEAD_SIZE);
	for (uint64_t left = r->present; left;)
		r->values[take_lowest_bit(&left)] = tuple_take(&saved).value;
	for (matcher->restored_extras.count = 0; saved.len;) {
		struct cell key = tuple_take(&saved), cell = tuple_take(&saved);

		*ARRAY_ADD(&matcher->restored_extras) =
			(struct extra){ value_str(&key.value), cell.field->type, cell.value, cell.field };
	}
	r->extras = matcher->restored_extras.items;
	r->preformatted = NULL;
	return r;
}

/* The saved bytes stay as they are until the next request takes the buffer. */
static void release_saved(struct matcher *matcher, struct open_request *request)
{
	if (request->saved.len)
		*ARRAY_ADD(&matcher->spare) = request->saved;
	request->saved = (struct buffer){ 0 };
}

/* A trace of both directions can still lack the answers to the host, which is on bus 0 or answers the devices. */
static bool would_show_answers(const struct matcher *matcher, uint16_t id)
{
	return matcher->was_answered[id / 8] >> id % 8 & 1 ||
	       (matcher->has_pairs && id >> 8 && !(matcher->has_answered[id / 8] >> id % 8 & 1));
}

/* Returns whether the request was handed on as unanswered. */
static bool give_up(struct matcher *matcher, struct open_request *request)
{
	uint16_t requester = (uint16_t)request->key;
	bool is_unanswered = request->saved.len && matcher->take_unanswered;

	if (is_unanswered && !would_show_answers(matcher, requester)) {
		matcher->one_way_count++;
		matcher->one_way_requester = requester;
		is_unanswered = false;
	}
	if (is_unanswered)
		matcher->take_unanswered(matcher->context, restore(matcher, buffer_str(&request->saved)));
	release_saved(matcher, request);
	return is_unanswered;
}

static void save(struct matcher *matcher, struct open_request *request, const struct record *r)
{
	if (matcher->spare.count)
		request->saved = matcher->spare.items[--matcher->spare.count];
	pack(&request->saved, r);
	if (request->saved.len <= SAVED_MAX_KIB * KIB)
		return;
	diag_damage(matcher->diag, NO_OFFSET,
		    "request %" PRIu64 " is not kept, as its keys take more than " STRING_OF(SAVED_MAX_KIB) " KiB",
		    request->index);
	free(request->saved.data);
	request->saved = (struct buffer){ 0 };
}

static void open_request(struct matcher *matcher, uint64_t key, const struct record *r)
{
	struct open_request *request;

	if (!matcher->ring)
		matcher->ring = mem_zeroed(REQUESTS_MAX, sizeof *matcher->ring);
	request = &matcher->ring[matcher->next++ % REQUESTS_MAX];
	if (table_get(&matcher->open, request->key) == request)
		table_remove(&matcher->open, request->key);
	if (request->saved.len)
		give_up(matcher, request);
	request->key = key;
	request->index = r->values[TLP_INDEX].number;
	table_put(&matcher->open, key, request);
	if (matcher->saves_requests)
		save(matcher, request, r);
}

/* The byte count is what remains of the read, this piece included. */
static bool is_final(const struct record *r)
{
	return record_number(r, TLP_STATUS, STATUS_SUCCESSFUL) != STATUS_SUCCESSFUL || !record_has(r, TLP_LENGTH) ||
	       record_number(r, TLP_BYTE_COUNT, 0) + (record_number(r, TLP_LOWER_ADDRESS, 0) & 3) <=
		       4 * r->values[TLP_LENGTH].number;
}

void matcher_note_gap(struct matcher *matcher)
{
	FOR_EACH (slot, matcher->open.slots, matcher->open.size)
		if (slot->value)
			release_saved(matcher, slot->value);
	matcher->across_gap_count += matcher->open.count;
	table_free(&matcher->open);
}

struct record *matcher_note(struct matcher *matcher, struct record *r)
{
	uint64_t class = record_number(r, TLP_CLASS, CLASS_POSTED), key;
	struct open_request *request;
	uint16_t completer;
	struct str saved;

	/* UIO's completions come in any order, so no header shows which is the last. */
	if (class == CLASS_POSTED || !record_has(r, TLP_REQUESTER) || !record_has(r, TLP_TAG) ||
	    record_number(r, TLP_NAME, NAME_UNKNOWN) >= NAME_UIO_MRD)
		return NULL;
	key = tag_key(r);
	if (class == CLASS_NON_POSTED && record_has(r, TLP_INDEX))
		open_request(matcher, key, r);
	if (class != CLASS_COMPLETION || !(request = table_get(&matcher->open, key)))
		return NULL;
	record_set(r, TLP_REQUEST, request->index);
	record_set(r, TLP_FINAL, is_final(r));
	if (is_final(r))
		table_remove(&matcher->open, key);
	if (!matcher->saves_requests)
		return NULL;
	matcher->was_answered[(uint16_t)key / 8] |= (uint8_t)BIT(key % 8);
	completer = (uint16_t)record_number(r, TLP_COMPLETER, 0);
	matcher->has_answered[completer / 8] |= (uint8_t)BIT(completer % 8);
	matcher->has_pairs = true;
	if (request->index > matcher->last_answered)
		matcher->last_answered = request->index;
	saved = buffer_str(&request->saved);
	if (is_final(r))
		release_saved(matcher, request);
	return saved.len && !matcher->take_unanswered ? restore(matcher, saved) : NULL;
}

void matcher_attach(struct matcher *matcher, struct record *request, struct record *completion)
{
	tlp_derive(request, matcher->fields);
	matcher->values.count = 0;
	FOR_EACH (wanted, matcher->keys.keys.items, matcher->keys.keys.count) {
		struct key *key = &(*wanted)->key;
		struct str prefixed =
			str_between(key->name.data - strlen(REQUEST_PREFIX), key->name.data + key->name.len);
		struct cell cell;

		if (key_read(key, request, &cell))
			*ARRAY_ADD(&matcher->values) =
				(struct extra){ prefixed, cell.field->type, cell.value, cell.field };
	}
	completion->extras = matcher->values.items;
	completion->extra_count = matcher->values.count;
}

static void warn_of_doubts(const struct matcher *matcher)
{
	char requester[PUT_MAX];

	*put_pci_id(requester, matcher->one_way_requester) = '\0';
	if (matcher->one_way_count)
		diag_warn(
			matcher->diag,
			"--unanswered cannot tell for requesters such as %s, which get no answer at all, as in a trace of "
			"one direction; record type=7,format=0 with direction=2 for devices' reads or 3 for the host's; "
			"requests left out: %" PRIu64,
			requester, matcher->one_way_count);
	if (matcher->across_gap_count)
		diag_warn(matcher->diag,
			  "requests that were open at a gap may have been answered in it; requests left out: %" PRIu64,
			  matcher->across_gap_count);
	if (matcher->at_end_count)
		diag_warn(
			matcher->diag,
			"the trace may have ended too soon for the last requests, as no later one was answered; requests: %" PRIu64,
			matcher->at_end_count);
}

void matcher_finish(struct matcher *matcher)
{
	for (uint64_t i = matcher->next - u64_min(matcher->next, REQUESTS_MAX); i < matcher->next; i++) {
		struct open_request *request = &matcher->ring[i % REQUESTS_MAX];

		if (give_up(matcher, request) && request->index >= matcher->last_answered)
			matcher->at_end_count += table_get(&matcher->open, request->key) == request;
	}
	if (matcher->take_unanswered)
		warn_of_doubts(matcher);
	FOR_EACH (buffer, matcher->spare.items, matcher->spare.count)
		free(buffer->data);
	free(matcher->spare.items);
	free(matcher->restored_extras.items);
	key_set_finish(&matcher->keys, matcher->diag);
	free(matcher->values.items);
	table_free(&matcher->open);
	free(matcher->ring);
}

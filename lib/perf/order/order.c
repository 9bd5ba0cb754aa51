#include "perf/order/order.h"

#include "perf/decode.h"

#define COPIES_MEMORY (8 * MIB)	  /* for each of two rounds */
#define WINDOWS_MEMORY (12 * MIB) /* shared among the runs */
#define SMALL_SAMPLE_SIZE 512	  /* up to this, any stack dump needs no special care */
#define DUMP_TOP_SIZE KIB	  /* the registers, and the frames of most stacks */
#define SIZE_WORD 8 /* a dump's size precedes it; unless that is 0, the size of its used part follows it */
#define WINDOW_SIZE_MAX (28 * KIB)

/* No record can be added to it. */
static const struct run_extent no_run = { .last_key = UINT64_MAX };

void order_init(struct order *order, struct perf_recording *rec)
{
	*order = (struct order){ .rec = rec, .waiting.diag = rec->diag, .newest = no_run, .round = order->rounds };
	FOR_EACH (round, order->rounds, COUNT_OF(order->rounds))
		*round = (struct round){ .copies.memory_limit = COPIES_MEMORY, .first_offset = UINT64_MAX };
}

static void end_newest_run(struct order *order)
{
	if (order->newest.end)
		memcpy(time_queue_add(&order->waiting, order->newest.first_key, 0, sizeof order->newest),
		       &order->newest, sizeof order->newest);
	order->newest = no_run;
}

void order_begin_run(struct order *order, struct input *file, uint64_t position, uint64_t key)
{
	end_newest_run(order);
	order->newest = (struct run_extent){ .file = file,
					     .copies = &order->round->copies,
					     .position = position,
					     .first_key = key,
					     .number = order->run_count++ };
	if (file && order->round->first_offset == UINT64_MAX)
		order->round->first_offset = position;
}

/* Where the stack dump begins in a sample's body, and how many of its bytes a copy keeps and drops. */
struct dump_trim {
	size_t at, kept, dropped;
};

/* All zeros if there is nothing to trim. */
static struct dump_trim trim_of(struct perf_recording *rec, const struct raw_record *raw)
{
	const struct attr *attr = raw->type == RECORD_SAMPLE ? attrs_of_sample(&rec->attrs, &raw->body) : NULL;
	struct dump_trim trim = { 0 };
	struct record r;
	struct str used;

	/* Decoding counters twice would change their growth. */
	if (!attr || (attr->sample_type & (HAS_STACK_USER | HAS_READ)) != HAS_STACK_USER ||
	    perf_sample_decode(rec, raw, &r) || !record_has(&r, SAMPLE_USER_STACK))
		return trim;
	used = record_str(&r, SAMPLE_USER_STACK);
	trim.at = (size_t)((const uint8_t *)used.data - raw->body.pos);
	trim.kept = rec->options->unused_fields & BIT(SAMPLE_USER_STACK) ? 0 : used.len;
	trim.dropped = (size_t)load64(used.data - SIZE_WORD, rec->big) - trim.kept + (trim.kept ? 0 : SIZE_WORD);
	return trim;
}

void order_add_copy(struct order *order, const struct raw_record *raw, uint64_t key)
{
	struct journal *copies = &order->round->copies;
	struct dump_trim trim = raw->body.left > SMALL_SAMPLE_SIZE ? trim_of(order->rec, raw) : (struct dump_trim){ 0 };
	struct copied_record head = { raw->offset, raw->type, raw->misc, (uint16_t)(raw->body.left - trim.dropped) };
	size_t cut = trim.at + trim.kept;
	char *body;

	order_add_place(order, NULL, journal_size(copies), sizeof head + head.size, key, raw->time != NO_TIME);
	body = put_bytes(journal_extend(copies, sizeof head + head.size), &head, sizeof head);
	memcpy(body + cut, raw->body.pos + cut + trim.dropped, head.size - cut);
	if (trim.at) {
		memcpy(body, raw->body.pos, cut);
		store64(body + trim.at - SIZE_WORD, trim.kept, raw->body.big);
	}
}

static inline size_t window_size(const struct order *order)
{
	return size_min(WINDOWS_MEMORY / (order->playing.count + 1), WINDOW_SIZE_MAX);
}

/* Sets the time of the run's next record too. False if that cannot be read. */
ALWAYS_INLINE bool load(const struct order *order, struct run *run)
{
	if (UNLIKELY(!run_frame_at_hand(run, order->rec->big)) && !run_fetch(run, order->rec->big, window_size(order)))
		return false;
	/* The next sample with a stack dump will be read at the top of its stack, and at its end. */
	if (run->size > SMALL_SAMPLE_SIZE) {
		prefetch_bytes(run->ahead.data, run->size, DUMP_TOP_SIZE);
		prefetch_bytes(run->ahead.data, 2 * run->size - 2 * sizeof(uint64_t), 1);
	}
	run->raw.time = record_time(order->rec, &run->raw);
	return true;
}

static void retire(struct order *order, struct run *run)
{
	tournament_leave(&order->playing, &run->player);
	run->next_spare = order->spare_runs;
	order->spare_runs = run;
}

static void release_playing(struct order *order, uint64_t last_key)
{
	while (tournament_has_up_to(&order->playing, last_key)) {
		struct standing winner = tournament_winner(&order->playing);
		struct run *run = (struct run *)winner.player;

		if (UNLIKELY(winner.key < order->released_key))
			order->late_count++;
		else
			order->released_key = winner.key;
		/* Waiting for memory is most of the cost of the next round's scan, so it is done beside this work. */
		prefetch_bytes(order->unscanned, order->prefetched, 3 * CACHE_LINE);
		order->prefetched += run->size;
		deliver_record(order->rec, &run->raw);
		if (UNLIKELY(run->extent.file && !input_is_intact(run->extent.file))) {
			while (order->playing.count)
				retire(order, (struct run *)tournament_winner(&order->playing).player);
		} else if (run_advance(run) && load(order, run)) {
			/* A record that has changed since it was first read must not outlast its round. */
			tournament_advance(&order->playing, &run->player, u64_min(run->raw.time, run->extent.last_key));
		} else {
			retire(order, run);
		}
	}
}

static void start_run(struct order *order, const struct queue_entry *entry)
{
	struct run *run;

	if (order->playing.count == OVERLAPPING_RUNS_MAX) {
		diag_damage(order->rec->diag, NO_OFFSET,
			    "the records are not sorted, as over %d runs of them overlap in time",
			    OVERLAPPING_RUNS_MAX);
		release_playing(order, UINT64_MAX);
	}
	run = order->spare_runs ? order->spare_runs : mem_zeroed(1, sizeof *run);
	order->spare_runs = run->next_spare;
	memcpy(&run->extent, entry->body, sizeof run->extent);
	run->player.rank = run->extent.number;
	run->ahead.len = 0;
	tournament_enter(&order->playing, &run->player, entry->time);
	if (!load(order, run))
		retire(order, run);
}

/* Since the last release, pages have been given back and copies have moved. */
static void reload_playing(struct order *order)
{
	for (size_t i = order->playing.count; i--;) {
		struct run *run = (struct run *)tournament_player(&order->playing, i);

		run->ahead.len = 0;
		if (!load(order, run))
			retire(order, run);
	}
}

void order_release(struct order *order, uint64_t last_key)
{
	end_newest_run(order);
	reload_playing(order);
	for (const struct queue_entry *entry; (entry = time_queue_take(&order->waiting, last_key));) {
		release_playing(order, entry->time - 1);
		start_run(order, entry);
	}
	release_playing(order, last_key);
}

void order_end_round(struct order *order, const void *unscanned)
{
	order->unscanned = unscanned;
	order->prefetched = 0;
	order_release(order, order->release_limit);
	order->release_limit = order->highest_key;
	order->round = &order->rounds[order->round == order->rounds];
	order->round->first_offset = UINT64_MAX;
	journal_clear(&order->round->copies);
}

uint64_t order_first_offset(const struct order *order)
{
	return u64_min(order->rounds[0].first_offset, order->rounds[1].first_offset);
}

void order_free(struct order *order)
{
	for (struct run *run; (run = order->spare_runs); free(run)) {
		order->spare_runs = run->next_spare;
		free(run->window.data);
	}
	FOR_EACH (round, order->rounds, COUNT_OF(order->rounds))
		journal_free(&round->copies);
	time_queue_free(&order->waiting);
	free(order->playing.nodes.items);
}

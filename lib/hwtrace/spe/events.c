#include "hwtrace/spe/events.h"

#include "line/kinds.h"

/* Bits 0 to 11 and 16 to 25 have names in the architecture. */
#define NAMED_EVENTS 0x3ff0fffU
#define UNNAMED "IMPDEF:"

/* clang-format off */
#define W WORD
#define N(bit) WORD(UNNAMED #bit)
const struct word event_words[EVENT_WORD_COUNT] = {
	W("EXCEPTION-GEN"), W("RETIRED"), W("L1D-ACCESS"), W("L1D-REFILL"), W("TLB-ACCESS"), W("TLB-REFILL"),
	W("NOT-TAKEN"), W("MISPRED"), W("LLC-ACCESS"), W("LLC-REFILL"), W("REMOTE-ACCESS"), W("ALIGNMENT"),
	N(12), N(13), N(14), N(15), W("TXN"), W("SVE-PARTIAL-PRED"), W("SVE-EMPTY-PRED"), W("L2D-ACCESS"),
	W("L2D-MISS"), W("HITM"), W("LFB"), W("SNOOPED"), W("STREAMING-SVE"), W("SMCU"),
	N(26), N(27), N(28), N(29), N(30), N(31), N(32), N(33), N(34), N(35), N(36), N(37), N(38), N(39), N(40), N(41),
	N(42), N(43), N(44), N(45), N(46), N(47), N(48), N(49), N(50), N(51), N(52), N(53), N(54), N(55), N(56), N(57),
	N(58), N(59), N(60), N(61), N(62), N(63), W("LATE-PREFETCH"),
};
/* clang-format on */

/* Each word is followed by the separator. Leaves in `events` the bits that have no name. */
static char *put_named(char *to, uint64_t *events, bool names_late_prefetch, char separator)
{
	for (uint64_t named = *events & NAMED_EVENTS; named; *to++ = separator)
		to = put_word(to, &event_words[take_lowest_bit(&named)]);
	*events &= ~(uint64_t)NAMED_EVENTS;
	if (names_late_prefetch && *events & BIT(LATE_PREFETCH_BIT)) {
		to = put_word(to, &event_words[EVENT_WORD_COUNT - 1]);
		*to++ = separator;
		*events ^= BIT(LATE_PREFETCH_BIT);
	}
	return to;
}

char *put_event_list(char *to, uint64_t events, bool names_late_prefetch)
{
	for (to = put_named(to, &events, names_late_prefetch, ','); events; *to++ = ',')
		to = put_word(to, &event_words[take_lowest_bit(&events)]);
	return to - 1;
}

char *put_event_dump(char *to, uint64_t events, bool names_late_prefetch)
{
	to = put_named(PUT_LITERAL(to, " "), &events, names_late_prefetch, ' ');
	if (events)
		for (to = PUT_LITERAL(to, UNNAMED); events; *to++ = ',')
			to = put_unsigned(to, take_lowest_bit(&events));
	return to - 1;
}

uint64_t events_of_list(struct str list)
{
	uint64_t events = 0;

	while (list.len) {
		size_t found = word_find(str_split(&list, ','), event_words, EVENT_WORD_COUNT);

		if (found < EVENT_WORD_COUNT)
			events |= event_of_word(found);
	}
	return events;
}

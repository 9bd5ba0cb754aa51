/* The bits of an events packet, and their names. */
#ifndef HWTRACE_SPE_EVENTS_H
#define HWTRACE_SPE_EVENTS_H

#include "base/put.h"

#define EVENT_L1D_ACCESS BIT(2)
#define EVENT_L1D_REFILL BIT(3)
#define EVENT_TLB_ACCESS BIT(4)
#define EVENT_TLB_REFILL BIT(5)
#define EVENT_MISPRED BIT(7)
#define EVENT_LLC_ACCESS BIT(8)
#define EVENT_LLC_REFILL BIT(9)
#define EVENT_REMOTE_ACCESS BIT(10)
#define EVENT_L2D_ACCESS BIT(19)
#define EVENT_L2D_MISS BIT(20)
#define EVENT_HITM BIT(21)
#define EVENT_LFB BIT(22)
#define EVENT_SNOOPED BIT(23)

/* The bit that the Neoverse N1 has a name for, which is the last of the words. */
#define LATE_PREFETCH_BIT 12
#define EVENT_WORD_COUNT 65
extern const struct word event_words[EVENT_WORD_COUNT];

static inline uint64_t event_of_word(size_t word)
{
	return BIT(word < 64 ? word : LATE_PREFETCH_BIT);
}

/* The room that either spelling needs: no word with its comma is longer than 17. */
#define EVENTS_TEXT_MAX (EVENT_WORD_COUNT * 17 + PUT_MAX)

/* As in a record line: "RETIRED,IMPDEF:12,IMPDEF:48". `events` is not 0. */
char *put_event_list(char *to, uint64_t events, bool names_late_prefetch);
/* As in perf's dump: " RETIRED IMPDEF:12,48". */
char *put_event_dump(char *to, uint64_t events, bool names_late_prefetch);
/* The bits of a record line's list. Words that we do not know are passed over. */
uint64_t events_of_list(struct str list);

#endif

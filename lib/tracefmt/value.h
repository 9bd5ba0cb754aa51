/*
 * The struct value of an event's field is one of these:
 *   a number   data is NULL; a signed one is extended to 64 bits
 *   bytes      data and their count in `number`: text, or an array in the recording's byte order
 *   a name     bytes in a field that is a number: the symbol or string that stands for an address
 *   absent     the recording does not tell
 */
#ifndef TRACEFMT_VALUE_H
#define TRACEFMT_VALUE_H

#include "line/record.h"

extern const char absent_mark[1];

static inline struct value value_of_number(uint64_t number)
{
	return (struct value){ number, NULL };
}

static inline struct value value_of_bytes(struct str bytes)
{
	return (struct value){ bytes.len, bytes.data ? bytes.data : "" };
}

static inline struct value value_absent(void)
{
	return (struct value){ 0, absent_mark };
}

static inline bool value_is_absent(struct value value)
{
	return value.data == absent_mark;
}

#endif

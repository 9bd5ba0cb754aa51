#include "hwtrace/ptt/log/errors.h"

#include <ctype.h>

#include "base/parse.h"
#include "hwtrace/ptt/kinds.h"
#include "hwtrace/ptt/log/text.h"

/* By bit, as tlp_error_words. Some sources add " Error". */
static const char *const long_names[TLP_ERROR_COUNT] = {
	[4] = "Data Link Protocol",
	[5] = "Surprise Down",
	[12] = "Poisoned TLP",
	[13] = "Flow Control Protocol",
	[14] = "Completion Timeout",
	[15] = "Completer Abort",
	[16] = "Unexpected Completion",
	[17] = "Receiver Overflow",
	[18] = "Malformed TLP",
	[19] = "ECRC",
	[20] = "Unsupported Request",
	[21] = "ACS Violation",
	[22] = "Uncorrectable Internal",
	[23] = "MC Blocked TLP",
	[24] = "AtomicOp Egress Blocked",
	[25] = "TLP Prefix Blocked",
	[26] = "Poisoned TLP Egress Blocked",
	[ERROR_RP_PIO + 0] = "Configuration Request received UR",
	[ERROR_RP_PIO + 1] = "Configuration Request received CA",
	[ERROR_RP_PIO + 2] = "Configuration Request Completion Timeout",
	[ERROR_RP_PIO + 8] = "I/O Request received UR",
	[ERROR_RP_PIO + 9] = "I/O Request received CA",
	[ERROR_RP_PIO + 10] = "I/O Request Completion Timeout",
	[ERROR_RP_PIO + 16] = "Memory Request received UR",
	[ERROR_RP_PIO + 17] = "Memory Request received CA",
	[ERROR_RP_PIO + 18] = "Memory Request Completion Timeout",
};

/* Link errors, timeouts and overflows log no header, so one beside them is left from an earlier error. */
#define ERRORS_WITHOUT_HEADER ((BIT(12) - 1) | BIT(13) | BIT(14) | BIT(17))

/* Returns its bit, or 0. The search goes down so that "Poisoned TLP" does not hide the name that begins so. */
static uint64_t take_long_name(struct str *text)
{
	for (size_t bit = TLP_ERROR_COUNT; bit--;)
		if (long_names[bit] && take_literal(text, long_names[bit]))
			return BIT(bit);
	return 0;
}

uint64_t errors_spelt_out(struct str text)
{
	uint64_t errors = 0;

	while (text.len) {
		errors |= take_long_name(&text);
		while (text.len && isalnum((unsigned char)*text.data))
			text = str_from(text, 1);
		text = str_from(text, text.len > 0);
	}
	return errors;
}

static bool take_hex(struct str *text, uint64_t *number)
{
	struct str word = str_word(text);

	return parse_hex(str_split(&word, ','), number);
}

/* The name decides, since correctable errors have the same numbers. */
static void note_listed(struct reported_errors *errors, struct str line)
{
	while (take_through(&line, "[")) {
		struct str rest = skip_any(line, "0123456789"), name;
		uint64_t bit;

		if (rest.data != line.data + strlen("20") || !take_literal(&rest, "] "))
			continue;
		if (!(bit = take_long_name(&rest))) {
			name = str_word(&rest);
			bit = BIT(word_find(name, tlp_error_words, TLP_ERROR_COUNT)) % BIT(TLP_ERROR_COUNT);
		}
		errors->all |= bit;
		line = rest;
		/* Newer kernels put the layer and the agent in between. */
		if (mentions(str_split(&rest, '['), "(first)"))
			errors->first = bit;
	}
}

void note_errors(struct reported_errors *errors, struct str line)
{
	struct str rest = line;
	uint64_t status, mask;

	/* Each of these begins a report. */
	if (mentions(line, "bus error:") || mentions(line, "status/mask=") || mentions(line, "_status:"))
		*errors = (struct reported_errors){ 0 };
	note_listed(errors, line);
	if (take_through(&rest, "aer_uncor_status:") && take_hex(&rest, &status) &&
	    take_literal(&rest, " aer_uncor_mask:") && take_hex(&rest, &mask))
		errors->all = status & ~mask & UINT32_MAX;
}

void note_first_error_pointer(struct reported_errors *errors, struct str line)
{
	uint64_t bit;

	if (take_through(&line, "first error pointer:") && take_hex(&line, &bit) && bit < ERROR_RP_PIO)
		errors->first = BIT(bit) & ~ERRORS_WITHOUT_HEADER;
}

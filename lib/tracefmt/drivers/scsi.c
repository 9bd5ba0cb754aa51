/* SCSI's command descriptor blocks. */
#include "tracefmt/drivers/template.h"

enum { VARIABLE_LENGTH = 0x7f };

/* clang-format off */
#define TRANSFER_6 "lba=<d0.20:0> txlen=<A>"
#define TRANSFER_10 "lba=<d2> txlen=<w7> protect=<b1.7:5>"
#define TRANSFER_12 "lba=<d2> txlen=<d6> protect=<b1.7:5>"
#define TRANSFER_16 "lba=<q2> txlen=<d10> protect=<b1.7:5>"
#define TRANSFER_32 "_32 lba=<q12> txlen=<d28> protect=<b10.7:5> ei_lbrt=<d20>"

static const char *const commands[] = {
	[0x08] = TRANSFER_6, [0x0a] = TRANSFER_6,
	[0x28] = TRANSFER_10, [0x2a] = TRANSFER_10, [0x2f] = TRANSFER_10, [0x41] = TRANSFER_10 " unmap=<b1.3>",
	[0xa8] = TRANSFER_12, [0xaa] = TRANSFER_12, [0xaf] = TRANSFER_12,
	[0x88] = TRANSFER_16, [0x8a] = TRANSFER_16, [0x8f] = TRANSFER_16, [0x93] = TRANSFER_16 " unmap=<b1.3>",
	[0x9c] = "lba=<q2> txlen=<w12> boundary_size=<w10>",
	[0x42] = "regions=<B>",
};

static const char *const variable_length_commands[] = {
	[9] = "READ" TRANSFER_32, [10] = "VERIFY" TRANSFER_32, [11] = "WRITE" TRANSFER_32,
	[13] = "WRITE_SAME" TRANSFER_32 " unmap=<b10.3>",
};

static const struct {
	uint8_t code;
	const char *action, *operands;
} action_commands[] = {
	{ 0x94, "<b1.4:0=1=CLOSE_ZONE|FINISH_ZONE|OPEN_ZONE|RESET_WRITE_POINTER>", " zone=<q2> all=<b14.0>" },
	{ 0x95, "<b1.4:0=REPORT_ZONES>", " zone=<q2> alloc_len=<d10> options=<b14.5:0> partial=<b14.7>" },
	{ 0x9e, "<b1.4:0=16=READ_CAPACITY_16|18=GET_LBA_STATUS>", " lba=<q2> alloc_len=<d10>" },
	{ 0xa3, "<b1.4:0=5=REPORT_IDENTIFYING_INFORMATION|10=REPORT_TARGET_PORT_GROUPS|REPORT_ALIASES|"
		"REPORT_SUPPORTED_OPERATION_CODES|REPORT_SUPPORTED_TASK_MANAGEMENT_FUNCTIONS|REPORT_PRIORITY|"
		"REPORT_TIMESTAMP|MANAGEMENT_PROTOCOL_IN>", " alloc_len=<d6>" },
	{ 0xa4, "<b1.4:0=6=SET_IDENTIFYING_INFORMATION|10=SET_TARGET_PORT_GROUPS|CHANGE_ALIASES|14=SET_PRIORITY|"
		"SET_TIMESTAMP|MANAGEMENT_PROTOCOL_OUT>", " alloc_len=<d6>" },
};
/* clang-format on */

static struct value number_at(struct str bytes, size_t offset, size_t size)
{
	return offset + size > bytes.len ? value_absent() : value_of_number(load_uint(bytes.data + offset, size, true));
}

static char *put_command(char *to, const struct print_env *env, const struct value *arguments)
{
	struct str bytes = value_str(arguments);
	struct value counts[] = { number_at(bytes, 4, 1), number_at(bytes, 7, 2) };
	struct template_input input = { counts, bytes, true };
	uint64_t code = number_at(bytes, 0, 1).number, variable_action = number_at(bytes, 8, 2).number;

	(void)env;
	counts[0].number = counts[0].number ? counts[0].number : 256;
	counts[1].number = (uint32_t)(counts[1].number - 8) / 16;
	for (size_t i = 0; i < COUNT_OF(action_commands); i++) {
		if (action_commands[i].code == code) {
			char *end = put_template(to, action_commands[i].action, &input);

			return end == to ? PUT_LITERAL(to, "UNKNOWN")
					 : put_template(end, action_commands[i].operands, &input);
		}
	}
	return put_template(to,
			    code == VARIABLE_LENGTH ? TEMPLATE_FOR(variable_action, variable_length_commands, "-")
						    : TEMPLATE_FOR(code, commands, "-"),
			    &input);
}

const struct helper scsi_helpers[] = { { "scsi_trace_parse_cdb", "bn", .put = put_command }, { 0 } };

/* NVMe's host and target. A command's operands are its 24 bytes from the tenth word on. */
#include "tracefmt/drivers/template.h"

/* clang-format off */
#define NAMED(value, words) "<" value ">:<" value "=" words "|*=reserved>"
#define RESERVATION(key, actions) key "=" NAMED("b0.2:0", actions) ", iekey=<b0.3>, "
#define RESERVATION_TYPE "rtype=" NAMED("b1", "1=write exclusive|exclusive access|write exclusive registrants only|" \
	"exclusive access registrants only|write exclusive all registrants|exclusive access all registrants")
#define ZONES_IN(state) "|list the zones in the " state " state"
#define TRANSFER "slba=<q0>, len=<w8>, ctrl=<w10#>, dsmgmt=<d12>, reftag=<d16>"
#define SECURITY "spsp0=<b1%2>, spsp1=<b2%2>, secp=<b3%2>, "

static const char *const admin_commands[] = {
	[0x06] = "cns=<b0>, ctrlid=<w2>",
	[0x09] = "fid=<b0#>, sv=0x<b3.3=0|8>, cdw11=<d4#>",
	[0x0a] = "fid=<b0#>, sel=<b1.2:0#>, cdw11=<d4#>",
	[0x86] = "slba=<q0#>, mndw=<d8#>, rl=<w12#>, atype=<b15>",
};

static const char *const host_admin_commands[] = {
	[0x00] = "sqid=<w0>",
	[0x01] = "sqid=<w0>, qsize=<w2>, sq_flags=<w4#>, cqid=<w6>",
	[0x04] = "cqid=<w0>",
	[0x05] = "cqid=<w0>, qsize=<w2>, cq_flags=<w4#>, irq_vector=<w6>",
	[0x80] = "lbaf=<A>, mset=<b0.4>, pi=<b0.7:5>, pil=<b1.0>, ses=<b1.3:1>",
};

static const char *const nvm_commands[] = {
	[0x01] = TRANSFER, [0x02] = TRANSFER, [0x08] = TRANSFER, [0x7d] = TRANSFER,
	[0x09] = "nr=<d0>, attributes=<d4>",
	[0x0d] = RESERVATION("rrega", "register|unregister|replace") "ptpl=<b3.7:6>",
	[0x0e] = "numd=<d0>, eds=<b4.0>",
	[0x11] = RESERVATION("racqa", "acquire|preempt|preempt and abort") RESERVATION_TYPE,
	[0x15] = RESERVATION("rrela", "release|clear") RESERVATION_TYPE,
	[0x79] = "slba=<q0>, zsa=" NAMED("b12", "1=close zone|finish zone|open zone|reset zone|offline zone|"
		"16=set zone descriptor extension") ", all=<b13>",
	[0x7a] = "slba=<q0>, numd=<d8>, zra=<b12>, zrasf=" NAMED("b13", "list all zones" ZONES_IN("ZSE: Empty")
		ZONES_IN("ZSIO: Implicitly Opened") ZONES_IN("ZSEO: Explicitly Opened") ZONES_IN("ZSC: Closed")
		ZONES_IN("ZSF: Full") ZONES_IN("ZSRO: Read Only") ZONES_IN("ZSO: Offline")
		"|9=list the zones that have the zone attribute") ", pr=<b14>",
};

static const char *const fabrics_commands[] = {
	[0] = "attrib=<b0>, ofst=<d4#>, value=<q8#>",
	[1] = "recfmt=<w0>, qid=<w2>, sqsize=<w4>, cattr=<b6>, kato=<d8>",
	[4] = "attrib=<b0>, ofst=<d4#>",
	[5] = SECURITY "tl=<d4>",
	[6] = SECURITY "al=<d4>",
};
/* clang-format on */

/* The arguments of all these are the code and the operands. Without a template, `key` precedes the operands in hex. */
static char *put_command(char *to, const struct print_env *env, const struct value *arguments, const char *template,
			 const char *key)
{
	struct str bytes = value_str(&arguments[1]);
	uint64_t first = bytes.len >= 2 ? load16(bytes.data, false) : 0;
	struct value block_format = value_of_number((first & 0xf) | (first >> 8 & 0x30));

	return template ? put_template(to, template, &(struct template_input){ &block_format, bytes, false })
			: put_hex_list(stpcpy(to, key), env, bytes, ' ');
}

static char *put_target_admin(char *to, const struct print_env *env, const struct value *arguments)
{
	return put_command(to, env, arguments, TEMPLATE_FOR(arguments->number, admin_commands, NULL), "cdw10=");
}

static char *put_host_admin(char *to, const struct print_env *env, const struct value *arguments)
{
	const char *template = TEMPLATE_FOR(arguments->number, host_admin_commands, NULL);

	return template ? put_command(to, env, arguments, template, "") : put_target_admin(to, env, arguments);
}

static char *put_nvm(char *to, const struct print_env *env, const struct value *arguments)
{
	return put_command(to, env, arguments, TEMPLATE_FOR(arguments->number, nvm_commands, NULL), "cdw10=");
}

static char *put_fabrics(char *to, const struct print_env *env, const struct value *arguments)
{
	return put_command(to, env, arguments, TEMPLATE_FOR(arguments->number, fabrics_commands, NULL), "specific=");
}

static char *put_disk(char *to, const struct print_env *env, const struct value *arguments)
{
	char *name = PUT_LITERAL(to, "disk="), *end = put_string(name, env, *arguments);

	return end == name ? to : PUT_LITERAL(end, ", ");
}

static char *put_controller(char *to, const struct print_env *env, const struct value *arguments)
{
	(void)env;
	return put_numbers(to, arguments->number ? "<A>" : "_", arguments);
}

const struct helper nvme_helpers[] = {
	{ "nvme_trace_disk_name", "s", .put = put_disk },
	{ "nvme_trace_parse_admin_cmd", "nb", .put = put_host_admin },
	{ "nvme_trace_parse_nvm_cmd", "nb", .put = put_nvm },
	{ "nvme_trace_parse_fabrics_cmd", "nb", .put = put_fabrics },
	{ "nvmet_trace_ctrl_id", "n", .put = put_controller },
	{ "nvmet_trace_disk_name", "s", .put = put_disk },
	{ "nvmet_trace_parse_admin_cmd", "nb", .put = put_target_admin },
	{ "nvmet_trace_parse_nvm_cmd", "nb", .put = put_nvm },
	{ "nvmet_trace_parse_fabrics_cmd", "nb", .put = put_fabrics },
	{ 0 },
};

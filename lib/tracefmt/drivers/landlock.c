/* Landlock's paths and task names, escaped so that none can pass for another field. */
#include "tracefmt/drivers/template.h"

static char *put_untrusted(char *to, const struct print_env *env, const struct value *arguments)
{
	static const char letters[] = { ['\a'] = 'a', ['\t'] = 't',   ['\n'] = 'n', ['\v'] = 'v', ['\f'] = 'f',
					['\r'] = 'r', ['\033'] = 'e', ['"'] = '"',  ['\\'] = '\\' };
	struct str bytes = first_bytes(arguments[0], arguments[1]);

	for (size_t i = 0; i < bytes.len && to <= env->end; i++) {
		uint8_t byte = (uint8_t)bytes.data[i];

		if (byte < sizeof letters && letters[byte]) {
			*to++ = '\\';
			*to++ = letters[byte];
		} else if (byte <= ' ' || byte > '~' || byte == '=' || byte == '\'') {
			to = put_numbers(to, "\\<A.7:6><A.5:3><A.2:0>", (struct value[]){ value_of_number(byte) });
		} else {
			*to++ = (char)byte;
		}
	}
	return to;
}

const struct helper landlock_helpers[] = { { "__trace_print_untrusted_str", "bn", .put = put_untrusted }, { 0 } };

#include "symbol/kallsyms.h"

#include "base/parse.h"
#include "base/simd.h"

/* The length of the name that the text starts with. A kernel has 100,000 of them, so this goes 16 bytes at a time. */
static size_t name_length(struct str text)
{
	size_t len = 0, plain = 16;

	while (plain == 16 && len + 16 <= text.len)
		len += plain = simd_find_low(text.data + len);
	while (len < text.len && !is_blank(text.data[len]))
		len++;
	return len;
}

bool kallsyms_parse_line(struct str line, struct kallsym *symbol)
{
	struct str type, module;

	if (line.len > 19 && line.data[16] == ' ' && !is_blank(line.data[17]) && line.data[18] == ' ' &&
	    simd_unhex(line.data, &symbol->address)) {
		symbol->address = __builtin_bswap64(symbol->address);
		type = (struct str){ line.data + 17, 1 };
		line = str_from(line, 19);
	} else if (!parse_hex(str_word(&line), &symbol->address) || (type = str_word(&line)).len != 1) {
		return false;
	}
	symbol->type = type.data[0];
	line = str_trim(line);
	symbol->name = (struct str){ line.data, name_length(line) };
	line = str_from(line, symbol->name.len);
	module = str_word(&line);
	if (module.len >= 2 && module.data[0] == '[' && module.data[module.len - 1] == ']')
		symbol->module = (struct str){ module.data + 1, module.len - 2 };
	else
		symbol->module = (struct str){ "", 0 };
	return symbol->name.len;
}

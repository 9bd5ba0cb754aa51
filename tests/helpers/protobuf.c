/*
 * Turns text on standard input into the protobuf wire format. Each item begins with a field number:
 *   1:5  1:-5  1:0x10   a varint        1:"a\x00b"   a string
 *   1[5 6 7]            packed varints  1{ ... }     a message, its length padded to four bytes
 */
#include <ctype.h>
#include <unistd.h>

#include "base/input.h"
#include "ftrace/input/perfetto/message.h"

struct encoder {
	struct buffer bytes;
	ARRAY(size_t) starts; /* of the content of each message or array that is open */
};

static void open_part(struct encoder *e, uint64_t number)
{
	message_add_bytes(&e->bytes, number, str_of("..."));
	*ARRAY_ADD(&e->starts) = e->bytes.len;
}

static void close_part(struct encoder *e)
{
	size_t start = e->starts.items[--e->starts.count], size = e->bytes.len - start;

	for (size_t i = 0; i < 4; i++)
		e->bytes.data[start - 4 + i] = (char)((size >> 7 * i & 0x7f) | (i < 3 ? 0x80 : 0));
}

/* Returns the end of the item. */
static char *encode_item(struct encoder *e, char *text)
{
	char *end;
	uint64_t number = strtoull(text, &end, 0);

	if (end == text)
		diag_usage("cannot read '%.20s'", text);
	if (*end == '{' || *end == '[') {
		open_part(e, number);
		return end + 1;
	}
	if (*end != ':') {
		message_add_varint(&e->bytes, number);
	} else if (end[1] == '"') {
		struct str string = { end + 2, strcspn(end + 2, "\"") };

		end += 2 + string.len + (string.data[string.len] == '"');
		string.len = (size_t)(unescape((char *)string.data, string) - string.data);
		message_add_bytes(&e->bytes, number, string);
	} else {
		message_add_number(&e->bytes, number, strtoull(end + 1, &end, 0));
	}
	return end;
}

int main(void)
{
	struct encoder e = { 0 };
	struct buffer text = { 0 };
	struct input in;
	struct diag diag;

	diag_init(&diag, "protobuf");
	input_from_fd(&in, STDIN_FILENO, "standard input", &diag);
	for (struct str line; input_line(&in, &line); text.len = 0) {
		buffer_add(&text, line.data, line.len);
		buffer_add(&text, "", 1);
		for (char *next = text.data; *next;) {
			if (strchr("}]", *next) && e.starts.count)
				close_part(&e);
			else if (!isspace((uint8_t)*next))
				next = encode_item(&e, next) - 1;
			next++;
		}
	}
	if (e.starts.count)
		diag_usage("a message is left open");
	write_fully(STDOUT_FILENO, "the output", e.bytes.data, e.bytes.len);
	free(e.bytes.data);
	free(e.starts.items);
	free(text.data);
	input_close(&in);
	return diag_finish(&diag);
}

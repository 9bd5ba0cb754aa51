#include "elf/build_id.h"

#include "base/file.h"
#include "base/put.h"

#define NOTE_GNU_BUILD_ID 3

struct build_id build_id_of(struct str bytes)
{
	const struct build_id none = { 0 };
	struct build_id id = { .len = (uint8_t)size_min(bytes.len, BUILD_ID_MAX) };

	put_bytes((char *)id.bytes, bytes.data, id.len);
	return build_id_equal(&id, &none) ? none : id;
}

struct build_id build_id_in_notes(struct cursor notes)
{
	while (notes.left) {
		uint64_t name_size = cursor_u32(&notes), size = cursor_u32(&notes), type = cursor_u32(&notes);
		struct str name = cursor_text(&notes, name_size + (-name_size & 3)),
			   content = cursor_bytes(&notes, size);

		if (type == NOTE_GNU_BUILD_ID && str_is(name, "GNU"))
			return build_id_of(content);
		cursor_skip(&notes, -size & 3);
	}
	return (struct build_id){ 0 };
}

struct build_id build_id_in_sysfs(const char *path)
{
	struct buffer notes = { 0 };
	struct build_id id = { 0 };

	if (file_load(path, MIB, &notes))
		id = build_id_in_notes(cursor_over(notes.data, notes.len, HOST_IS_BIG));
	free(notes.data);
	return id;
}

struct build_id_text build_id_text(const struct build_id *id)
{
	struct build_id_text text = { "" };

	put_hex_bytes(text.hex, id->bytes, id->len);
	return text;
}

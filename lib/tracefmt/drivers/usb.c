/* USB devices, and the rings, contexts and registers of xHCI. */
#include "tracefmt/drivers/template.h"

/* clang-format off */
/* The arguments are the four words of a transfer request block. */
#define POINTER "<B%8><A%8>"
#define SLOT " slot <D.31:24>"
#define ENDPOINT " ep <D.20:16>"
#define CONTEXT " ctx " POINTER SLOT
#define TRANSFER(size, name) " length <C.16:0> TD " size " <C.21:17> intr <C.31:22> type '" name "'"
#define BUFFER(name) "Buffer " POINTER TRANSFER("size", name)
#define FLAGS(letters) " flags " letters "<D.0=c|C>"
#define DATA_LETTERS "<D.6=i|I>:<D.5=i|I>:<D.4=c|C>:<D.3=s|S>:<D.2=i|I>:<D.1=e|E>:"
#define NORMAL(name) BUFFER(name) FLAGS("<D.9=b|B>:" DATA_LETTERS)
#define COMMAND(name, operands, letters) name " Command:" operands FLAGS(letters)

static const char *const blocks[] = {
	[1] = NORMAL("Normal"),
	[2] = "bRequestType <A.7:0%2> bRequest <A.15:8%2> wValue <A.31:16%4> wIndex <B.15:0%4> wLength <B.31:16>"
	      TRANSFER("size", "Setup Stage") FLAGS("<D.6=i|I>:<D.5=i|I>:"),
	[3] = BUFFER("Data Stage") FLAGS(DATA_LETTERS),
	[4] = BUFFER("Status Stage") FLAGS("<D.5=i|I>:<D.4=c|C>:<D.1=e|E>:"),
	[5] = "Buffer " POINTER TRANSFER("size/TBC", "Isoch") " TBC <D.8:7> TLBPC <D.19:16> frame_id <D.30:20>"
	      FLAGS("<D.31=s|S>:<D.9=b|B>:" DATA_LETTERS),
	[6] = "LINK " POINTER " intr <C.31:22> type 'Link'" FLAGS("<D.5=i|I>:<D.4=c|C>:<D.1=t|T>:"),
	[7] = NORMAL("Event Data"),
	[8] = NORMAL("No-Op"),
	[9] = COMMAND("Enable Slot", "", ""),
	[10] = COMMAND("Disable Slot", SLOT, ""),
	[11] = COMMAND("Address Device", CONTEXT, "<D.9=b|B>:"),
	[12] = COMMAND("Configure Endpoint", CONTEXT, "<D.9=d|D>:"),
	[13] = COMMAND("Evaluate Context", CONTEXT, ""),
	[14] = COMMAND("Reset Endpoint", CONTEXT ENDPOINT, "<D.9=t|T>:"),
	[15] = COMMAND("Stop Ring", SLOT " sp <D.23>" ENDPOINT, ""),
	[16] = COMMAND("Set TR Dequeue Pointer", " deq " POINTER " stream <C.31:16>" SLOT ENDPOINT, ""),
	[17] = COMMAND("Reset Device", SLOT, ""),
	[18] = COMMAND("Force Event", " event " POINTER " vf intr <C.31:22> vf id <D.23:16>", ""),
	[19] = COMMAND("Negotiate Bandwidth", SLOT, ""),
	[20] = COMMAND("Set Latency Tolerance Value", " belt <D.27:16>", ""),
	[21] = COMMAND("Get Port Bandwidth", CONTEXT " speed <D.19:16>", ""),
	[22] = COMMAND("Force Header", " info <C%8><B%8><A.31:8%6><A.7:5=00|20|40|60|80|a0|c0|e0> pkt type <A.4:0>"
		       " roothub port <D.31:24>", ""),
	[23] = COMMAND("No-Op", "", ""),
};

static const char event_block[] =
	"TRB " POINTER " status '<C.31:24=Invalid|Success|Data Buffer Error|Babble Detected|USB Transaction Error|"
	"TRB Error|Stall Error|Resource Error|Bandwidth Error|No Slots Available Error|Invalid Stream Type Error|"
	"Slot Not Enabled Error|Endpoint Not Enabled Error|Short Packet|Ring Underrun|Ring Overrun|"
	"VF Event Ring Full Error|Parameter Error|Bandwidth Overrun Error|Context State Error|No Ping Response Error|"
	"Event Ring Full Error|Incompatible Device Error|Missed Service Error|Command Ring Stopped|Command Aborted|"
	"Stopped|Stopped - Length Invalid|Stopped - Short Packet|Max Exit Latency Too Large Error|"
	"31=Isoch Buffer Overrun|Event Lost Error|Undefined Error|Invalid Stream ID Error|Secondary Bandwidth Error|"
	"Split Transaction Error|*=Unknown!!>' len <C.23:0>" SLOT ENDPOINT
	" type '<D.15:10=32=Transfer|Command Completion|Port Status Change|Bandwidth Request|Doorbell|Host Controller|"
	"Device Notification|MFINDEX Wrap> Event'" FLAGS("<D.2=e|E>:");

static const char other_block[] =
	"type '<D.15:10=48=NEC Command Completion Event|NET Get Firmware Revision Command|*=UNKNOWN>'"
	" -> raw <A%8> <B%8> <C%8> <D%8>";

static const char slot_context[] =
	"RS <A.19:0%5> <A.23:20=1=full-speed|low-speed|high-speed|super-speed|super-speed plus|*=UNKNOWN speed>"
	"<A.25=| multi-TT><A.26=| Hub> Ctx Entries <A.31:27> MEL <B.15:0> us Port# <B.23:16>/<B.31:24>"
	" [TT Slot <C.7:0> Port# <C.15:8> TTT <C.17:16> Intr <C.31:22>] Addr <D.7:0>"
	" State <D.31:27=enabled/disabled|default|addressed|configured|*=reserved>";

static const char endpoint_context[] =
	"State <A.2:0=disabled|running|halted|stopped|error|*=INVALID> mult <A.9:8=1|2|3|4> max P. Streams <A.14:10>"
	"<A.15=| LSA> interval <E> us max ESIT payload <F> CErr <B.2:1>"
	" Type <B.5:3=INVALID|Isoc OUT|Bulk OUT|Int OUT|Ctrl|Isoc IN|Bulk IN|Int IN>"
	" <B.7=|HID>burst <B.15:8> maxp <B.31:16> deq <C%16> avg trb len <D.15:0>";

static const char port_status[] =
	"0x<A%8> Speed=<A.13:10> Link=<A.8:5=U0|U1|U2|U3|Disabled|RxDetect|Inactive|Polling|Recovery|Hot Reset|"
	"Compliance mode|Test mode|15=Resume|*=Unknown> <A&CCS|3=OCA|24=CAS|30=DR|9=PP|25=WCE|WDE|WOE|16=LWS|4=PR|"
	"31=WPR|1=PED|17=CSC|PEC|WRC|OCC|PRC|PLC|CEC>";
/* clang-format on */

static char *put_block(char *to, const struct print_env *env, const struct value *arguments)
{
	enum { FIRST_EVENT = 32, LAST_EVENT = 39 };
	uint64_t type = bits_of(arguments[3].number, 15, 10);

	(void)env;
	return put_numbers(
		to, TEMPLATE_FOR(type, blocks, type >= FIRST_EVENT && type <= LAST_EVENT ? event_block : other_block),
		arguments);
}

static char *put_endpoint_context(char *to, const struct print_env *env, const struct value *arguments)
{
	uint64_t first = arguments[0].number;
	uint32_t interval = 125U << bits_of(first, 20, 16);
	uint64_t payload = bits_of(first, 31, 24) << 16 | bits_of(arguments[3].number, 31, 16);

	(void)env;
	return put_numbers(to, endpoint_context,
			   (struct value[]){ arguments[0], arguments[1], arguments[2], arguments[3],
					     value_of_number(interval), value_of_number(payload) });
}

/* A controller that is gone reads as all ones. */
static char *put_port_status(char *to, const struct print_env *env, const struct value *arguments)
{
	(void)env;
	return put_numbers(to, arguments->number == UINT32_MAX ? "<A#> " : port_status, arguments);
}

static char *put_endpoints(char *to, uint64_t set)
{
	while (set)
		to = put_numbers(to, " <A.4:1><A.0=out|in>",
				 (struct value[]){ value_of_number(take_lowest_bit(&set)) });
	return to;
}

static char *put_control_context(char *to, const struct print_env *env, const struct value *arguments)
{
	uint32_t dropped = (uint32_t)arguments[0].number, added = (uint32_t)arguments[1].number;

	(void)env;
	if (dropped)
		to = PUT_LITERAL(put_endpoints(PUT_LITERAL(to, "Drop:"), dropped), ", ");
	return put_endpoints(put_numbers(to, "<B=|*=Add:><B.0=| slot><B.1=| ep0>", arguments), added & ~3U);
}

static char *put_doorbell(char *to, const struct print_env *env, const struct value *arguments)
{
	uint64_t target = bits_of(arguments[1].number, 7, 0);
	char *middle, *end;

	(void)env;
	if (!arguments[0].number)
		return put_numbers(to, "Command Ring <B>", arguments);
	middle = put_numbers(to, "Slot <A> ", arguments);
	end = put_numbers(middle,
			  target && target < 32 ? "ep<B.4:1><B.0=out|in>"
			  : target >= 248	? "Vendor Defined <B.7:0>"
						: "Reserved <B.7:0>",
			  arguments);
	/* The kernel writes a stream over the text, at the length that the target alone has. */
	return bits_of(arguments[1].number, 31, 16) ? put_numbers(to + (end - middle), " Stream <B.31:16>", arguments)
						    : end;
}

/* clang-format off */
const struct helper usb_helpers[] = {
	{ "usb_speed_string", "n",
	  .template = "<A=1=low-speed|full-speed|high-speed|wireless|super-speed|super-speed-plus|*=UNKNOWN>" },
	{ "usb_state_string", "n",
	  .template = "<A=not attached|attached|powered|reconnecting|unauthenticated|default|addressed|configured|"
		      "suspended|*=UNKNOWN>" },
	{ "xhci_ring_type_string", "n", .template = "<A=CTRL|ISOC|BULK|INTR|STREAM|CMD|EVENT|*=UNKNOWN>" },
	{ "xhci_decode_slot_context", "nnnn", .template = slot_context },
	{ "xhci_decode_trb", "nnnn", .put = put_block },
	{ "xhci_decode_ep_context", "nnnn", .put = put_endpoint_context },
	{ "xhci_decode_portsc", "n", .put = put_port_status },
	{ "xhci_decode_ctrl_ctx", "nn", .put = put_control_context },
	{ "xhci_decode_doorbell", "nn", .put = put_doorbell },
	{ 0 },
};

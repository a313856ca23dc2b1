import { asObject, asObjects, asString, decoded, type JsonObject } from '../core/basics/json';
import { withoutCredentials } from '../core/messages/credentials';

// The parts of a line of a request log.

/** A frame of Amazon's event stream opens with its length, that of its headers and a checksum, and ends with another. */
const PRELUDE_BYTES = 12;
const CHECKSUM_BYTES = 4;

/** Undefined for a body that is no request to a model, such as an upload or a sign-in. */
export function loggedRequest(sent: unknown): JsonObject | undefined {
  const isBytes = sent instanceof Uint8Array || sent instanceof ArrayBuffer;
  const body = asObject(decoded(isBytes ? new TextDecoder().decode(sent) : asString(sent)));
  if (!(body.messages ?? body.input ?? body.contents ?? asObject(body.request).contents)) return undefined;
  // A remote MCP server is named with the keys to reach it.
  const tools =
    body.tools &&
    asObjects(body.tools).map((tool) => (tool.type === 'mcp' ? withoutCredentials(tool) : tool));
  return { ...body, tools, mcp_servers: withoutCredentials(body.mcp_servers) };
}

/** Its query and its user may hold a key. The rest tells the seller, and with some the model. */
export function loggedUrl(input: string | URL | Request): string | undefined {
  const address = input instanceof Request ? input.url : String(input);
  if (!URL.canParse(address)) return undefined;
  const { origin, pathname } = new URL(address);
  return origin + pathname;
}

/** A stream stays text. The body of a failure is left out, since it may quote the key. */
export function loggedResponse({ ok, headers }: Response, chunks: Uint8Array[]): unknown {
  if (!ok) return undefined;
  const bytes = Buffer.concat(chunks);
  if (headers.get('content-type')?.includes('vnd.amazon.eventstream')) return amazonEvents(bytes);
  const text = bytes.toString();
  const whole = decoded(text);
  if (!text.includes('"mcp"')) return whole;
  return typeof whole === 'string'
    ? whole.replace(/(?<=^data: ?)\{.*/gm, withoutToolKeys)
    : decoded(withoutToolKeys(text));
}

/** The Responses API repeats the request's tools, keys and all. */
function withoutToolKeys(json: string): string {
  return JSON.stringify(decoded(json), (key, value: unknown) =>
    key === 'tools' ? withoutCredentials(value) : value,
  );
}

/** Converse names each event in a header. Bedrock's other API wraps the model's own events in base64. */
function amazonEvents(bytes: Buffer): unknown[] {
  const events: unknown[] = [];
  for (let start = 0; start + PRELUDE_BYTES <= bytes.length;) {
    const end = start + Math.max(PRELUDE_BYTES, bytes.readUInt32BE(start));
    const payloadStart = start + PRELUDE_BYTES + bytes.readUInt32BE(start + 4);
    const [, name = ''] =
      /:event-type.{3}([a-zA-Z]+)/s.exec(bytes.toString('latin1', start, payloadStart)) ?? [];
    const payload = asObject(decoded(bytes.toString('utf8', payloadStart, end - CHECKSUM_BYTES)));
    events.push(
      name === 'chunk'
        ? decoded(Buffer.from(asString(payload.bytes), 'base64').toString())
        : { [name]: payload },
    );
    start = end;
  }
  return events;
}

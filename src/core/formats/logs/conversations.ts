/** One message of a request, the system prompt apart. */
export interface Said {
  key: number;
  isReply: boolean;
}

interface Latest {
  /** The messages of the last request, and of its reply. */
  keys: Set<number>;
  /** How many different messages the request had. */
  requestLength: number;
  hasReplies: boolean;
  prefix: number;
}

/** A message that many conversations hold, such as "go on", points only to the latest few. The number is a guess. */
const MOST_HOLDERS = 8;
/** The largest prime that a number holds exactly. */
const PREFIX_MODULUS = 2 ** 53 - 111;
/** A guess. It keeps a thread together through the trimming of old turns. */
const LEAST_SHARED_SHARE = 0.5;

/** Tells interleaved conversations apart, at a cost that does not grow with their number. */
export class Conversations<Conversation> {
  private readonly latest = new Map<Conversation, Latest>();
  private readonly byPrefix = new Map<number, Conversation>();
  private readonly holders = new Map<number, Conversation[]>();

  /** The conversation that a request continues. Undefined where it starts one. */
  find(messages: Said[]): Conversation | undefined {
    return this.findExtended(messages) ?? this.findMostShared(messages);
  }

  note(conversation: Conversation, messages: Said[], replyKeys: number[]): void {
    const before = this.latest.get(conversation);
    if (before && this.byPrefix.get(before.prefix) === conversation) this.byPrefix.delete(before.prefix);
    const keys = keysOf(messages);
    const requestLength = keys.size;
    for (const key of replyKeys) keys.add(key);
    const prefix = messages.reduce(extendPrefix, 0);
    const hasReplies = messages.some(({ isReply }) => isReply);
    this.latest.set(conversation, { keys, requestLength, hasReplies, prefix });
    this.byPrefix.set(prefix, conversation);
    for (const key of keys) {
      if (before?.keys.has(key)) continue;
      const others = (this.holders.get(key) ?? []).filter((holder) => holder !== conversation);
      this.holders.set(key, [conversation, ...others.slice(0, MOST_HOLDERS - 1)]);
    }
  }

  /** The usual case: a conversation's last request again, or that with one reply and what followed it. */
  private findExtended(messages: Said[]): Conversation | undefined {
    const lastReply = messages.findLastIndex(({ isReply }) => isReply);
    const replyStart = messages.findLastIndex(({ isReply }, index) => index < lastReply && !isReply) + 1;
    let found: Conversation | undefined;
    let prefix = 0;
    messages.forEach((message, index) => {
      prefix = extendPrefix(prefix, message);
      if (index + 1 >= replyStart) found = this.byPrefix.get(prefix) ?? found;
    });
    return found;
  }

  private findMostShared(messages: Said[]): Conversation | undefined {
    const counts = new Map<Conversation, number>();
    const keys = keysOf(messages);
    for (const key of keys) {
      for (const holder of this.holders.get(key) ?? []) {
        if (this.latest.get(holder)?.keys.has(key)) counts.set(holder, (counts.get(holder) ?? 0) + 1);
      }
    }
    const isOpening = !messages.some(({ isReply }) => isReply);
    let best: { conversation: Conversation; shared: number } | undefined;
    for (const [conversation, shared] of counts) {
      const { requestLength, hasReplies } = this.latest.get(conversation) as Latest;
      // The opening of a conversation that has moved on is a second run of the same task.
      if (isOpening && hasReplies) continue;
      const isJoined = shared >= Math.min(requestLength, keys.size) * LEAST_SHARED_SHARE;
      if (isJoined && shared > (best?.shared ?? 0)) best = { conversation, shared };
    }
    return best?.conversation;
  }
}

function keysOf(messages: Said[]): Set<number> {
  return new Set(messages.map(({ key }) => key));
}

/** Keys are hashes already, so this need only depend on their order. */
function extendPrefix(prefix: number, { key }: Said): number {
  return (prefix * 1.5 + key) % PREFIX_MODULUS;
}

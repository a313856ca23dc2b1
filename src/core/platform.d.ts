// The few globals beyond the language itself that Node and browsers share.
declare function atob(base64: string): string;

declare function setTimeout(callback: () => void, ms: number): unknown;

declare class TextEncoder {
  encode(text: string): Uint8Array;
  encodeInto(text: string, bytes: Uint8Array): { read: number; written: number };
}

declare class TextDecoder {
  decode(bytes: Uint8Array): string;
}

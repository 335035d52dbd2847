// Parses and caches queries, at a cost bounded by the size of their text.
import { Lexer, parse, Source, TokenKind, type DocumentNode, type GraphQLError } from 'graphql';
import { LRUCache } from 'lru-cache';
import { limitExceeded } from './errors.js';
import type { Settings } from './settings.js';

/** An alias is repeated in each object of the response. */
const MAX_NAME_LENGTH = 128;
/** An argument may be searched for in every resource, and repeated in every error. */
export const MAX_STRING_LENGTH = 16_384;
/** The parser recurses. Introspection, inline fragments and input objects nest beyond a query's depth. */
const SPARE_NESTING = 100;
/** Each error finds its line by reading the text from the start, so errors in a longer text get no location. */
const MAX_LOCATED = { lines: 2000, characters: 65_536 };
/** A parsed query can take a hundred times the memory of its text. */
const CACHED_CHARACTERS = 262_144;

const OPENING = new Set([TokenKind.BRACE_L, TokenKind.BRACKET_L]);
const STRINGS = new Set([TokenKind.STRING, TokenKind.BLOCK_STRING]);
const CLOSING = new Set([TokenKind.BRACE_R, TokenKind.BRACKET_R]);

export const stringTooLong = (): GraphQLError =>
  limitExceeded(`A string has more than ${MAX_STRING_LENGTH} characters. Shorten it.`);

export function parseWithLimits({ maxTokens, maxDepth }: Settings, text: string | Source): DocumentNode {
  const source = typeof text === 'string' ? new Source(text) : text;
  const lexer = new Lexer(source);
  let [tokens, nesting] = [0, 0];
  for (let token = lexer.advance(); token.kind !== TokenKind.EOF; token = lexer.advance()) {
    nesting += Number(OPENING.has(token.kind)) - Number(CLOSING.has(token.kind));
    if (++tokens > maxTokens)
      throw limitExceeded(`The query has more than ${maxTokens} tokens. Split it, or use variables.`);
    if (nesting > maxDepth + SPARE_NESTING)
      throw limitExceeded(`The query nests more than ${maxDepth + SPARE_NESTING} brackets. Nest less.`);
    if (token.kind === TokenKind.NAME && token.value.length > MAX_NAME_LENGTH)
      throw limitExceeded(`The query has a name of more than ${MAX_NAME_LENGTH} characters. Shorten it.`);
    if (STRINGS.has(token.kind) && token.value.length > MAX_STRING_LENGTH) throw stringTooLong();
  }
  return parse(source, {
    noLocation: lexer.line > MAX_LOCATED.lines || source.body.length > MAX_LOCATED.characters,
  });
}

/** Yoga's own cache counts its entries, and a thousand large queries would fill the heap. */
export function cacheByText<Value extends object>(): LRUCache<string, Value> {
  return new LRUCache({
    max: 1024,
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (_value, text) => text.length + 1,
  });
}

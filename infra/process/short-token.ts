import type { Logger } from 'pino';

const SHORTEST_SAFE_TOKEN = 16;

export function warnOfShortToken(logger: Logger, variable: string, token: string | undefined): void {
  if (token && token.length < SHORTEST_SAFE_TOKEN) {
    logger.warn(`${variable} has under ${SHORTEST_SAFE_TOKEN} characters, so it may be guessed`);
  }
}

import { destination, pino, stdTimeFunctions, type Logger } from 'pino';

const STDERR = 2;

export function createLogger(level = 'info'): Logger {
  return pino(
    {
      level,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // Database drivers hang their connection settings and a statement's values on their errors.
      redact: { paths: ['err.client', 'err.params'], remove: true },
    },
    destination({ dest: STDERR, sync: true }),
  );
}

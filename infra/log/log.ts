export interface LogMessage {
  key: string;
  value: Uint8Array;
  headers: Record<string, string>;
}

export interface LogRecord extends LogMessage {
  timestamp: Date;
}

/** Each reader keeps an offset of its own, so one being down does not delay the other. */
export const LOG_READERS = ['scheduler', 'warehouse'] as const;
export type LogReader = (typeof LOG_READERS)[number];

export interface Subscription {
  /** Lets the current batch finish. */
  stop(): Promise<void>;
}

/** A position in the log, from which all that follows can be read again without moving any reader. */
export interface Bookmark {
  /** Fixes the end at this moment, and gives the function that reads up to it. */
  untilNow(): Promise<(handle: (records: LogRecord[]) => Promise<void>) => Promise<void>>;
}

/** The stream of run reports. Delivery is at least once, and in order for one key. */
export interface Log {
  /** Resolves once the messages are stored. A reader's own messages are taken even when the disk is nearly full. */
  append(messages: LogMessage[], options?: { isFromReader?: boolean }): Promise<void>;
  /**
   * The reader moves past a batch when `handle` resolves; if it throws, the batch comes again after a pause.
   * A paced reader gets a trickle of messages in few batches, as pace.ts says.
   */
  subscribe(
    reader: LogReader,
    handle: (records: LogRecord[]) => Promise<void>,
    options?: { isPaced?: boolean },
  ): Promise<Subscription>;
  /** Resolves once the reader, in whichever process, is past all that the log holds now. Rejects on abort. */
  waitForReader(reader: LogReader, signal: AbortSignal): Promise<void>;
  /** How many messages the reader has yet to handle. */
  lag(reader: LogReader): Promise<number>;
  /** Bookmarks the first message that some reader has yet to handle. Only a log outside the database has this. */
  markUnread?(): Promise<Bookmark>;
  ping(): Promise<void>;
  close(): Promise<void>;
}

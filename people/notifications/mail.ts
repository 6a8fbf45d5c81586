import { createTransport } from 'nodemailer';
import { z } from 'zod';
import { SECOND } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';
import type { Language } from '../../core/language.ts';
import { toStorableText } from '../../core/text.ts';
import { writeMail } from './mail-body.ts';
import type { Failure, Outcome } from './send.ts';
import type { Subject } from './wording.ts';

export interface MailSettings {
  /** `smtp://` or `smtps://`, with the user name and password if the server wants them. */
  url: string;
  from: string;
  /** Domains and whole addresses, in lower case. No mail goes anywhere else. */
  allowedRecipients: string[];
}

export interface MailTarget {
  address: string;
  language: Language;
}

const TIME_LIMIT_MS = 10 * SECOND;

const domainOf = (address: string) => address.slice(address.lastIndexOf('@') + 1);

const isAllowed = ({ allowedRecipients }: MailSettings, address: string) =>
  allowedRecipients.includes(address) || allowedRecipients.includes(domainOf(address));

/** Any user can name addresses, so without this list the service would write to strangers for them. */
export function requireMailTo(mail: MailSettings | undefined, addresses: string[]): void {
  for (const address of addresses) {
    if (!mail)
      throw new AppError(
        'conflict',
        'MAIL_NOT_CONFIGURED',
        'This server sends no e-mail until an admin sets SMTP_URL.',
      );
    if (isAllowed(mail, address)) continue;
    const message = `addresses: ${address} is not among the domains and addresses in SMTP_ALLOWED_RECIPIENTS.`;
    const fault = { code: 'ADDRESS_NOT_ALLOWED', values: { address }, field: 'addresses' };
    throw new AppError('invalid', 'ADDRESS_NOT_ALLOWED', message, undefined, [fault]);
  }
}

function connect({ url }: MailSettings) {
  const { protocol, hostname, port, username, password } = new URL(url);
  const secure = protocol === 'smtps:';
  const isLoopback = ['localhost', '127.0.0.1', '[::1]'].includes(hostname);
  return createTransport({
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port) || (secure ? 465 : 587),
    secure,
    ignoreTLS: isLoopback,
    // A password never crosses a network in the clear.
    requireTLS: username !== '' && !isLoopback,
    ...(username && { auth: { user: decodeURIComponent(username), pass: decodeURIComponent(password) } }),
    dnsTimeout: TIME_LIMIT_MS,
    connectionTimeout: TIME_LIMIT_MS,
    greetingTimeout: TIME_LIMIT_MS,
    socketTimeout: 3 * TIME_LIMIT_MS,
  });
}

const smtpError = z
  .object({
    code: z.string().optional(),
    originalCode: z.string().optional(),
    responseCode: z.number().optional(),
    response: z.string().optional(),
  })
  .catch({});

function failureOf(cause: unknown): Failure {
  const { code, originalCode, responseCode, response = '' } = smtpError.parse(cause);
  // The server's own words are left out, since they may repeat what it was sent. An admin can mend this one.
  if (code === 'EAUTH') return { error: 'The mail server refused the sign-in', isFinal: false };
  if (!responseCode) return { error: `Cannot connect: ${originalCode ?? code ?? 'no code'}`, isFinal: false };
  return { error: `SMTP ${toStorableText(response.slice(0, 200))}`, isFinal: responseCode >= 500 };
}

interface Sending {
  deliveryId: string;
  publicUrl: string | undefined;
  mail: MailSettings | undefined;
}

/** One attempt. Whatever the server does is an outcome, not an exception. */
export async function sendMail(
  { address, language }: MailTarget,
  subject: Subject,
  sending: Sending,
): Promise<Outcome> {
  const { deliveryId, publicUrl, mail } = sending;
  const outcome = (failure: Failure | null) => ({ httpStatus: null, failure, retryAfterMs: 0 });
  if (!mail) return outcome({ error: 'SMTP_URL is not set', isFinal: false });
  if (!isAllowed(mail, address)) return outcome({ error: 'Not in SMTP_ALLOWED_RECIPIENTS', isFinal: true });
  const message = {
    ...writeMail(subject, language, publicUrl),
    from: { name: 'crawlbook', address: mail.from },
    to: { name: '', address },
    // The same in every attempt, so that a mailbox can drop a repeat.
    messageId: `<${deliveryId}@${domainOf(mail.from)}>`,
    date: new Date(subject.created_at),
    headers: { 'Auto-Submitted': 'auto-generated' },
  };
  return connect(mail)
    .sendMail(message)
    .then(
      () => outcome(null),
      (cause: unknown) => outcome(failureOf(cause)),
    );
}

import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer } from 'smtp-server';
import { afterAll, beforeAll } from 'vitest';

const PASSWORD = 'p@ss/word';

/**
 * A mail server on loopback that wants a sign-in. `settings` is filled in before the first test. An address in
 * `refusals` is answered with its code, after the message was read.
 */
export function useMailServer() {
  const mailbox = {
    settings: { from: 'crawlbook@example.test', allowedRecipients: ['example.test', 'boss@partner.test'] },
    password: PASSWORD,
    received: [],
    refused: [],
    refusals: new Map(),
  };
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disableReverseLookup: true,
    disabledCommands: ['STARTTLS'],
    closeTimeout: 100,
    onAuth: ({ username, password }, _session, done) =>
      password === mailbox.password ? done(null, { user: username }) : done(new Error(`Not ${password}`)),
    async onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      const mail = { ...(await PostalMime.parse(await buffer(stream))), recipients };
      const responseCode = mailbox.refusals.get(recipients[0]);
      (responseCode ? mailbox.refused : mailbox.received).push(mail);
      done(responseCode && Object.assign(new Error('Refused'), { responseCode }));
    },
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    mailbox.settings.url = `smtp://user:${encodeURIComponent(PASSWORD)}@127.0.0.1:${server.server.address().port}`;
  });
  afterAll(() => new Promise((resolve) => server.close(resolve)));
  return mailbox;
}

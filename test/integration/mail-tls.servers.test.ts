import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import tls from 'node:tls';
import { SMTPServer } from 'smtp-server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sendMail } from '../../people/notifications/mail.ts';

// On loopback, but not one of the names for which crawlbook does without TLS.
const HOST = '127.0.0.2';
const REQUEST = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout - -days 1 -subj /CN=mail';
const pem = execFileSync('openssl', [...REQUEST.split(' '), '-addext', `subjectAltName=IP:${HOST}`], { stdio: 'pipe' });

// Stands in for NODE_EXTRA_CA_CERTS, which is read only when a process starts.
function trustTheServer() {
  const { connect } = tls;
  const spy = vi.spyOn(tls, 'connect').mockImplementation((options, then) => connect({ ...options, ca: pem }, then));
  onTestFinished(() => spy.mockRestore());
}

const DAY = { from: '2026-03-09', to: '2026-03-09' };
const ALERT = {
  kind: 'alert',
  created_at: '2026-03-10T12:00:00+08:00',
  data: {
    ...{ ...DAY, compare: DAY, name: 'Idle', owner_name: 'boss', causes: [] },
    ...{ state: 'firing', verdict: 'met', value: 0, usual: null },
    rule: { type: 'below', measure: 'run_count', period: 'day', threshold: 1, filters: {} },
  },
};

/** Sends one message. The server would take a password in the clear, and notes how each thing reached it. */
async function sendThrough(urlStart, options) {
  const seen = [];
  const note = (what, { secure }) => seen.push(`${what} ${secure ? 'encrypted' : 'in the clear'}`);
  const server = new SMTPServer({
    ...{ key: pem, cert: pem, allowInsecureAuth: true, authOptional: true, disableReverseLookup: true },
    ...{ closeTimeout: 100, ...options },
    onAuth({ username, password }, session, done) {
      note(password, session);
      done(null, { user: username });
    },
    async onData(stream, session, done) {
      await buffer(stream);
      note('message', session);
      done();
    },
  });
  // A client that refuses the certificate hangs up in the handshake.
  server.on('error', () => {});
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  await once(server.listen(0, HOST), 'listening');

  const url = `${urlStart}${HOST}:${server.server.address().port}`;
  const mail = { url, from: 'crawlbook@example.test', allowedRecipients: ['example.test'] };
  const { failure } = await sendMail({ address: 'a@example.test', language: 'en' }, ALERT, { deliveryId: 'd', mail });
  return { failure, seen };
}

const WITH_TLS = [
  ['TLS', 'smtps://user:secret@', { secure: true }],
  ['STARTTLS', 'smtp://user:secret@', {}],
];
const WITHOUT_STARTTLS = { disabledCommands: ['STARTTLS'] };
const NOTHING_SENT = { failure: { error: expect.any(String), isFinal: false }, seen: [] };

test.each(WITH_TLS)('the password and the message go over %s', async (_, url, options) => {
  trustTheServer();
  expect(await sendThrough(url, options)).toEqual({ failure: null, seen: ['secret encrypted', 'message encrypted'] });
});

test.each(WITH_TLS)('nothing goes over %s to a server whose certificate is not trusted', async (_, url, options) => {
  expect(await sendThrough(url, options)).toEqual(NOTHING_SENT);
});

test('no password goes to a server without STARTTLS', async () => {
  expect(await sendThrough('smtp://user:secret@', WITHOUT_STARTTLS)).toMatchObject({
    failure: { error: expect.any(String) },
    seen: [],
  });
});

test('without a sign-in, STARTTLS is used if it is offered', async () => {
  trustTheServer();
  expect((await sendThrough('smtp://', {})).seen).toEqual(['message encrypted']);
  expect((await sendThrough('smtp://', WITHOUT_STARTTLS)).seen).toEqual(['message in the clear']);
});

import type { Advice } from '../../infra/process/startup-error.ts';

const WRONG_NAME = /altnames/i;
const UNTRUSTED_SERVER = /self.signed certificate|unable to (verify|get)|certificate (has expired|is not yet valid)/i;
const CLIENT_REFUSED = /alert (bad certificate|certificate|unknown ca|handshake failure)|valid client certificate/i;

export const POSTGRES_ADVICE: Advice = [
  [WRONG_NAME, "Use the host name that is in the server's certificate."],
  [UNTRUSTED_SERVER, 'Check sslrootcert in DATABASE_URL.'],
  [CLIENT_REFUSED, 'Check sslcert and sslkey in DATABASE_URL.'],
  [/no encryption|does not support SSL/, 'Check sslmode in DATABASE_URL.'],
];

export const CLICKHOUSE_ADVICE: Advice = [
  [WRONG_NAME, "Use the host name that is in the server's certificate."],
  [UNTRUSTED_SERVER, 'Check CLICKHOUSE_TLS_CA_FILE.'],
  [CLIENT_REFUSED, 'Check CLICKHOUSE_TLS_CERT_FILE.'],
  [
    /socket hang up|ECONNRESET/,
    'Check whether the server wants https://, or a certificate in CLICKHOUSE_TLS_CERT_FILE.',
  ],
];

export const KAFKA_ADVICE: Advice = [
  [WRONG_NAME, "Use the host names that are in the brokers' certificates."],
  [UNTRUSTED_SERVER, 'Check KAFKA_TLS_CA_FILE.'],
  [CLIENT_REFUSED, 'Check KAFKA_TLS_CERT_FILE.'],
  [/replication.factor/i, 'KAFKA_TOPIC_REPLICATION_FACTOR can be at most the number of brokers.'],
  [/SASL/, 'Check KAFKA_SASL_MECHANISM, KAFKA_SASL_USERNAME and KAFKA_SASL_PASSWORD.'],
  [
    /Closed connection|disconnected|ECONNRESET/,
    "Check that KAFKA_TLS and KAFKA_SASL_MECHANISM fit the brokers' listener.",
  ],
];

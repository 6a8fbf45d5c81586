import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { SecureContextOptions } from 'node:tls';
import type { TlsFiles, TlsPrefix } from './security-variables.ts';
import { attempt, StartupError } from '../../infra/process/startup-error.ts';

/** Reads and checks the files now. Left to the handshake, a wrong one would only show as a closed connection. */
export async function readTls(prefix: TlsPrefix, files: TlsFiles): Promise<SecureContextOptions> {
  const { caFile, certFile, keyFile, keyPassword } = files;
  const authority = caFile ? { ca: await readCertificates(`${prefix}_CA_FILE`, caFile) } : {};
  if (!certFile || !keyFile) return authority;

  const cert = await readCertificates(`${prefix}_CERT_FILE`, certFile);
  const key = await attempt(`read ${prefix}_KEY_FILE`, () => {
    const pem = readFileSync(keyFile, 'utf8');
    try {
      return createPrivateKey({ key: pem, passphrase: keyPassword ?? '' });
    } catch (cause) {
      const reason = pem.includes('ENCRYPTED') ? `${prefix}_KEY_PASSWORD does not open it` : 'it holds no PEM key';
      throw new Error(`${reason}.`, { cause });
    }
  });
  if (!new X509Certificate(cert).checkPrivateKey(key))
    throw new StartupError(`${prefix}_KEY_FILE is not the key of the first certificate in ${prefix}_CERT_FILE.`);
  return { ...authority, cert, key: key.export({ type: 'pkcs8', format: 'pem' }) };
}

function readCertificates(variable: string, path: string): Promise<string> {
  return attempt(`read ${variable}`, () => {
    const pem = readFileSync(path, 'utf8');
    try {
      new X509Certificate(pem);
    } catch (cause) {
      throw new Error('it holds no PEM certificate.', { cause });
    }
    return pem;
  });
}

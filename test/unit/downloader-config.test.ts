import { describe, expect, it } from 'vitest';
import { readDownloaderConfig } from '../../sampler/downloader/config.ts';

const read = (env, flags?) => readDownloaderConfig({ CHROMIUM_PATH: process.execPath, ...env }, flags);

describe('readDownloaderConfig', () => {
  it("is closed by default, whatever the sampler's HOST and PORT", () => {
    expect(read({ HOST: '0.0.0.0', PORT: '1', DOWNLOADER_ALLOW: ' ' })).toMatchObject({
      host: '127.0.0.1',
      port: 3200,
      network: { allowed: [], mappings: [], usesDns: true },
      verifiesTls: true,
      sandbox: process.getuid?.() !== 0,
    });
  });

  it('reads the network settings', () => {
    const env = {
      DOWNLOADER_ALLOW: '10.0.0.0/8, ::1',
      DOWNLOADER_CONNECT_TO: '*.test=[::1]:81',
      DOWNLOADER_DNS: 'OFF',
    };
    expect(read(env).network).toEqual({
      allowed: ['10.0.0.0/8', '::1'],
      mappings: [{ pattern: '*.test', address: '::1', toPort: 81 }],
      usesDns: false,
    });
  });

  it('lets a flag win, and names it when it is wrong', () => {
    expect(read({ DOWNLOADER_PORT: '1' }, { port: '2' }).port).toBe(2);
    expect(() => read({}, { port: 'x' })).toThrow('--port must be a whole number');
  });

  it.each([
    ['DOWNLOADER_ALLOW', '10.0.0.0/33'],
    ['DOWNLOADER_CONNECT_TO', 'shop.test'],
    ['DOWNLOADER_USER_AGENT', 'Mozilla/5.0'],
    ['DOWNLOADER_HOST_BURST', '0'],
    ['DOWNLOADER_SETTLE_SECONDS', '1e2'],
    ['DOWNLOADER_SANDBOX', 'maybe'],
  ])('refuses %s=%s by name', (name, value) => {
    expect(() => read({ [name]: value })).toThrow(`${name} must be`);
  });

  it('says how to install a missing Chromium', () => {
    expect(() => read({ CHROMIUM_PATH: `${process.execPath}-missing` })).toThrow(/at CHROMIUM_PATH.*apt install/);
  });
});

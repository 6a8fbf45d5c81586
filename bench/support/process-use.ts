// What a process has used. Only Linux tells; elsewhere these are NaN.
import { existsSync, readFileSync } from 'node:fs';

const read = (pid, file) => (existsSync(`/proc/${pid}/${file}`) ? readFileSync(`/proc/${pid}/${file}`, 'utf8') : '');

/** Of all its threads, in milliseconds. */
export function cpuTimeOf(pid) {
  const [user, system] = read(pid, 'stat').split(') ')[1]?.split(' ').slice(11, 13) ?? [];
  return (Number(user) + Number(system)) * 10;
}

export const peakMegabytesOf = (pid) => (Number(/VmHWM:\s*(\d+)/.exec(read(pid, 'status'))?.[1]) * 1024) / 1e6;

// What a process has used. Only Linux tells; elsewhere these are NaN.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const read = (pid, file) => (existsSync(`/proc/${pid}/${file}`) ? readFileSync(`/proc/${pid}/${file}`, 'utf8') : '');

function millisecondsIn(stat) {
  const [user, system] = stat.split(') ')[1]?.split(' ').slice(11, 13) ?? [];
  return (Number(user) + Number(system)) * 10;
}

/** Of all its threads, in milliseconds. */
export const cpuTimeOf = (pid) => millisecondsIn(read(pid, 'stat'));
export const mainThreadTimeOf = (pid) => millisecondsIn(read(pid, `task/${pid}/stat`));

const megabytes = (pid, line) => (Number(line.exec(read(pid, 'status'))?.[1]) * 1024) / 1e6;
export const megabytesOf = (pid) => megabytes(pid, /VmRSS:\s*(\d+)/);
export const peakMegabytesOf = (pid) => megabytes(pid, /VmHWM:\s*(\d+)/);

/** The peak starts again from what the process uses now. */
export function resetPeakOf(pid) {
  if (existsSync(`/proc/${pid}`)) writeFileSync(`/proc/${pid}/clear_refs`, '5');
}

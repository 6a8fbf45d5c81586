// The stand-in for a ClickHouse server, in a process that can be killed. Run it with tsx. See own-servers.ts.
import { startClickHouseFront } from '../clickhouse-front.ts';

const [folder, port] = process.argv.slice(2);
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.send((await startClickHouseFront(folder, { port: Number(port) })).url);

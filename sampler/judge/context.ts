import type { Clock } from '../../core/clock.ts';
import type { JudgeSettings, RobotsCopy } from '../contracts/judgement.ts';
import type { RenderPort } from './render-port.ts';

export interface JudgeContext {
  render: RenderPort;
  /** The stored copy. It is fetched again before use when it is more than a day old. */
  robots: RobotsCopy | null;
  settings: JudgeSettings;
  clock: Clock;
  signal?: AbortSignal;
}

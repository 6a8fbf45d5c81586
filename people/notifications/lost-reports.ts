import type { PlaceKeeping } from '../../infra/log/kafka/places.ts';
import { notify } from './notify.ts';

export const alertOfLostReports: PlaceKeeping['alert'] = (tx, data, at) =>
  notify(tx, { kind: 'reports_lost', package_id: null, data, at });

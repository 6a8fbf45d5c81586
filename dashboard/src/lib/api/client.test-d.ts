// Never run. The type check fails if one of these mistakes stops being an error.
import { api } from './client';

const path = { package_id: 'p' };

// @ts-expect-error no such route
api.endpoint('/packages');
// @ts-expect-error no such method
await api.delete('/overview');
// @ts-expect-error a path parameter is missing
api.endpoint('/strategy-packages/{package_id}');
// @ts-expect-error no such query parameter
api.endpoint('/strategy-packages', { query: { colour: 'red' } });
// @ts-expect-error the body is missing
await api.post('/strategy-packages/{package_id}/pause', { path });
// @ts-expect-error a field of the body has the wrong type
await api.patch('/strategy-packages/{package_id}', { path, body: { name: 1 } });
// @ts-expect-error the answer has no such field
void (await api.get('/overview')).colour;

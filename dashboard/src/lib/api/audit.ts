import type { AuditQuery, AuditRecord } from '$core/contracts/audit';
import { endpoint, type Page } from './client';

export const auditLog = (query: AuditQuery) => endpoint<Page<AuditRecord>>('/audit-log', query);

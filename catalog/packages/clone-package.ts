import type { CloneRequest } from '../../core/contracts/package-actions.ts';
import type { Package } from '../../core/contracts/packages.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import { SOURCE_TYPES } from '../../core/vocabulary.ts';
import { chunksOf } from '../../infra/batches.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { recordAudit } from '../../people/audit.ts';
import { changePackages } from '../changes/change-packages.ts';
import { auditSteps, sourceSteps, type Step } from '../changes/steps.ts';
import { scanSources, staysAfterPublish } from '../drafts/scan-sources.ts';
import { controlsOf, getStoredSources, type StoredSource } from '../drafts/stored-source.ts';
import { identityOf } from '../fields.ts';
import { ownRulesOf } from '../rule-sets/package-rules.ts';
import type { CatalogContext } from '../schedules.ts';
import { newSourceId } from '../sources/write-sources.ts';
import { insertPackages } from './edit-package.ts';
import { getPackage } from './read-packages.ts';
import { getLatestVersion } from './versions.ts';

/** A new draft package that is what the original would be after publishing. */
export function clonePackage(
  context: CatalogContext,
  actor: Actor,
  originalId: string,
  { name, with_sources }: CloneRequest,
): Promise<Package> {
  const package_id = newId('pkg');
  return changePackages(context, [originalId], async (db, _, now) => {
    const version = await getLatestVersion(db, originalId);
    const { owner, owner_user_id, description, enabled_platforms } = version;
    const rules = { ...version.rules, business_rules: ownRulesOf(version) };
    const settings = { name, owner, owner_user_id, description, enabled_platforms, rules };

    const sourceIds = with_sources ? await sourcesToCopy(db, originalId) : [];
    const steps: Step[] = [];
    for (const ids of chunksOf(sourceIds)) steps.push(...copySteps(actor, package_id, await getStoredSources(db, ids)));
    return {
      async begin(tx) {
        await insertPackages(tx, now, actor, [{ ...settings, package_id, rule_set_id: version.rule_set?.rule_set_id }]);
        const after_value = { cloned_from_package_id: originalId, source_count: sourceIds.length };
        await recordAudit(tx, { actor: actor.name, at: now, package_id }, [{ action: 'package.clone', after_value }]);
      },
      steps,
      answer: (reader) => getPackage(reader, package_id),
    };
  });
}

/** Pending edits can make two sources the same. The clone gets one of them. */
async function sourcesToCopy(db: Queryable, packageId: string): Promise<string[]> {
  const staying = (await scanSources(db, packageId)).filter(staysAfterPublish);
  return [...new Map(staying.map((one) => [`${one.source_type} ${identityOf(one)}`, one.source_id])).values()];
}

function copySteps(actor: Actor, package_id: string, sources: StoredSource[]): Step[] {
  return SOURCE_TYPES.flatMap((source_type) => {
    const copies = sources
      .filter((source) => source.source_type === source_type)
      .map((source) => ({
        source_id: newSourceId(source_type),
        source_key: source.draft_source_key ?? source.source_key,
        values: {
          ...source.fields,
          ...source.draft_changes,
          priority: source.priority,
          schedule_period: source.schedule_period,
          ...controlsOf(source),
          copied_from_source_id: source.source_id,
        },
      }));
    const additions = copies.map(({ values, ...keys }) => ({ ...values, ...keys, idempotency_key: null }));
    return [
      ...sourceSteps({ package_id, source_type }, { additions }),
      ...auditSteps(
        { actor: actor.name, package_id },
        copies.map(({ source_id, values }) => ({ action: 'source.copy', source_id, after_value: values })),
      ),
    ];
  });
}

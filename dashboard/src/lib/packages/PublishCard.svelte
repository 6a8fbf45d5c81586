<script lang="ts">
  import type { RuleSlowing } from '$core/contracts/frequency-events';
  import type { Package } from '$core/contracts/packages';
  import type { UserName } from '$core/contracts/people';
  import type { DraftDiff } from '$core/contracts/versions';
  import { Action } from '$lib/api/action.svelte';
  import { api, hasStatus } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import DraftCost from '$lib/budget/DraftCost.svelte';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { publishing } from '$lib/messages/publishing';
  import { intakeWarnings } from '$lib/messages/rule-preview';
  import { slowing } from '$lib/messages/slowing';
  import { can } from '$lib/permissions';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import DraftChanges from './DraftChanges.svelte';
  import { completionWarning } from './draft';
  import { intakeWarning } from './intake-warning';
  import { readRuleSlowing, takingBack, wordingOf } from './rule-slowing';

  const LONGEST_WAIT_MS = 5000;

  interface Props {
    pack: Package;
    users: UserName[];
    /** Why publishing must wait, beyond the server's checks. */
    obstacle?: string;
    onpublished?: () => Promise<void>;
    ontakenback?: () => void;
  }
  let { pack, users, obstacle, onpublished, ontakenback }: Props = $props();

  const action = new Action();
  let isChecking = $state(false);
  const diff = new Resource(() =>
    pack.has_draft
      ? api.endpoint('/strategy-packages/{package_id}/draft/diff', { path: { package_id: pack.package_id } })
      : null,
  );
  const hindrance = $derived(pack.status === 'completed' ? publishing.reopenFirst() : obstacle);

  /** Publishing does not wait long for this, since the offer is also made afterwards. */
  const foreseeSlowing = () =>
    Promise.race([
      readRuleSlowing(pack.package_id, 'draft').catch(() => undefined),
      new Promise<undefined>((resolve) => setTimeout(resolve, LONGEST_WAIT_MS)),
    ]);

  /** The estimates may take seconds, so the card says that they are under way. */
  async function foresee() {
    isChecking = true;
    try {
      const [slowed, ...warnings] = await Promise.all([
        foreseeSlowing(),
        completionWarning(pack.package_id, { draft: 'published' }),
        intakeWarning(pack.package_id),
      ]);
      return { slowed, warning: joinSentences(warnings.filter((warning) => warning !== null)) };
    } finally {
      isChecking = false;
    }
  }

  // Both send the revision that was on the page, so that nobody publishes or drops a change unseen.
  async function publish({ draft_revision: revision, sources: { removed } }: DraftDiff) {
    const { package_id } = pack;
    let toTakeBack: RuleSlowing | undefined;
    const isPublished = await action.run({
      async confirm() {
        const { slowed, warning } = await foresee();
        const onchange = (isTicked: boolean) => (toTakeBack = isTicked ? slowed : undefined);
        return {
          title: publishing.question({ name: pack.name }),
          effect: joinSentences([
            pack.status === 'paused' ? publishing.effectPaused() : publishing.effect(),
            ...(removed > 0 ? [publishing.removes({ count: removed })] : []),
          ]),
          warning,
          option: slowed?.source_count ? { label: slowing.offer(wordingOf(slowed)), onchange } : undefined,
          verb: publishing.publish(),
        };
      },
      async call() {
        await api.post('/strategy-packages/{package_id}/publish', {
          path: { package_id },
          body: { confirm: true, draft_revision: revision },
        });
        await onpublished?.();
      },
      done: publishing.published,
    });
    if (isPublished && toTakeBack && (await action.run(takingBack(package_id, toTakeBack)))) ontakenback?.();
  }

  const discard = (revision: number) =>
    action.run({
      confirm: async () => ({
        title: publishing.discardQuestion(),
        effect: publishing.discardEffect(),
        warning: await completionWarning(pack.package_id, { draft: 'discarded' }),
        verb: publishing.discard(),
        danger: true,
      }),
      call: () =>
        api.post('/strategy-packages/{package_id}/draft/discard', {
          path: { package_id: pack.package_id },
          body: { confirm: true, draft_revision: revision },
        }),
      done: publishing.discarded,
    });
</script>

<Card title={publishing.publish()}>
  {#if !pack.has_draft}
    <p class="muted">{publishing.nothing({ number: pack.version_number ?? 0 })}</p>
  {:else if hasStatus(diff.error, 404)}
    <!-- The draft was just created or discarded, and the next refresh shows which. -->
    <div aria-busy="true" style:height="160px"></div>
  {:else}
    <Loaded resource={diff}>
      {#snippet children(data)}
        <div class="stack">
          <DraftChanges diff={data} {users} />
          {#key data.draft_revision}<DraftCost packageId={pack.package_id} />{/key}
          {#if can('operate')}
            {#if hindrance}<p class="small muted">{hindrance}</p>{/if}
            <div class="row">
              <Button
                variant="primary"
                disabled={data.failures.length > 0 || data.draft_revision < pack.draft_revision || Boolean(hindrance)}
                busy={action.busy}
                onclick={() => publish(data)}
              >
                {publishing.publish()}
              </Button>
              {#if data.from_version_number !== null}
                <Button disabled={action.busy} onclick={() => discard(data.draft_revision)}>
                  {publishing.discard()}
                </Button>
              {/if}
            </div>
            {#if isChecking}<p class="small muted" role="status">{intakeWarnings.checking()}</p>{/if}
          {/if}
        </div>
      {/snippet}
    </Loaded>
  {/if}
</Card>

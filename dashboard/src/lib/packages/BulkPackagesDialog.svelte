<!-- @component One summary and one question for an action on many packages. It stays open if any of them refuses. -->
<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import { toast } from 'svelte-sonner';
  import type { PackageOutcome, PackagePreview } from '$core/contracts/package-actions';
  import type { PackageAction } from '$core/vocabulary';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { describeError } from '$lib/api/describe-error';
  import { common } from '$lib/messages/common';
  import { actionEffects, actionsDone, actionVerbs, many } from '$lib/messages/many-packages';
  import { intakeWarnings } from '$lib/messages/rule-preview';
  import Button from '$lib/ui/Button.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import BulkPackageRow from './BulkPackageRow.svelte';
  import { intakeWarning } from './intake-warning';
  import { Users } from './users.svelte';

  // Short requests show progress, and outlast no proxy's patience.
  const PREVIEWED_AT_ONCE = 50;
  const CHANGED_AT_ONCE = 10;

  interface Props {
    action: PackageAction;
    packageIds: string[];
    /** Called before `onclose`, when every package that was ready has gone through, with those that were left out. */
    ondone?: (leftOut: PackagePreview[]) => void;
    onclose: () => void;
  }
  let { action: chosen, packageIds, ondone, onclose }: Props = $props();
  // The page may forget it on closing, while a call is still under way.
  const action = untrack(() => chosen);

  const users = new Users();
  const applying = new Action({ inline: true });
  const outcomes = new SvelteMap<string, PackageOutcome>();
  const warnings = new SvelteMap<string, string | null>();
  let previews = $state.raw<PackagePreview[]>([]);
  let isSummarized = $state(false);
  let failure = $state<string>();
  let catch_up = $state(false);
  let isOpen = true;
  /** Those of a call that broke off. Some of them may have gone through. */
  let unanswered: PackagePreview[] = [];

  const verb = $derived(actionVerbs[action]());
  const ready = $derived(previews.filter(({ refusal }) => !refusal));
  const waiting = $derived(ready.filter(({ package_id }) => !outcomes.has(package_id)));
  const toEstimate = $derived(waiting.filter((pack) => changesRules(pack) && !warnings.has(pack.package_id)));

  // Functions, since they are also read after a cancel, when a derived value no longer changes.
  const doneCount = () => [...outcomes.values()].filter(({ refusal }) => !refusal).length;
  const result = () => many.result({ done: actionsDone[action](), count: doneCount(), total: ready.length });

  const changesRules = ({ diff }: PackagePreview) =>
    diff?.from_version_number && diff.settings.some(({ field }) => field.startsWith('rules.business_rules'));

  /** What needs reading comes first: failures, then warnings. Those that are left out come last. */
  function rankOf({ package_id, refusal, completion }: PackagePreview): number {
    if (refusal) return 3;
    if (outcomes.get(package_id)?.refusal) return 0;
    return completion || warnings.get(package_id) ? 1 : 2;
  }

  async function summarize(ids: string[]) {
    for (let start = 0; isOpen && start < ids.length; start += PREVIEWED_AT_ONCE) {
      const body = { action, package_ids: ids.slice(start, start + PREVIEWED_AT_ONCE) };
      const { items } = await api.post('/strategy-packages:bulk-preview', { body });
      previews = [...previews, ...items];
    }
    isSummarized = true;
    for (const { package_id } of toEstimate) {
      if (!isOpen || applying.busy || outcomes.size > 0) return;
      warnings.set(package_id, await intakeWarning(package_id).catch(() => intakeWarnings.NOT_CHECKED()));
    }
  }

  onMount(() => {
    summarize([...packageIds]).catch((error: unknown) => (failure = describeError(error)));
    return () => void (isOpen = false);
  });

  function bodyFor(packs: PackagePreview[]) {
    const packages = packs.map(({ package_id }) => ({ package_id }));
    if (action === 'pause') return { action, packages };
    if (action === 'resume') return { action, packages, catch_up };
    // The revisions of the summary, so that nobody publishes a change unseen.
    const drafts = packs.flatMap(({ package_id, diff }) =>
      diff ? [{ package_id, draft_revision: diff.draft_revision }] : [],
    );
    return { action, packages: drafts };
  }

  function hasGoneThrough({ package_id, status, refusal }: PackagePreview): boolean {
    if (action === 'pause') return status === 'paused';
    if (action === 'resume') return refusal?.code === 'PACKAGE_NOT_PAUSED';
    const wasToComplete = unanswered.some((pack) => pack.package_id === package_id && pack.completion);
    return refusal?.code === 'NOTHING_TO_PUBLISH' || (wasToComplete && status === 'completed');
  }

  async function applyToAll() {
    if (unanswered.length > 0) {
      const body = { action, package_ids: unanswered.map(({ package_id }) => package_id) };
      const { items } = await api.post('/strategy-packages:bulk-preview', { body });
      for (const { package_id } of items.filter(hasGoneThrough))
        outcomes.set(package_id, { package_id, refusal: null });
    }
    while (isOpen && waiting.length > 0) {
      unanswered = waiting.slice(0, CHANGED_AT_ONCE);
      const body = { ...bodyFor(unanswered), confirm: true as const };
      const { items } = await api.post('/strategy-packages:bulk-update', { body });
      unanswered = [];
      for (const outcome of items) outcomes.set(outcome.package_id, outcome);
    }
    const isWhole = doneCount() === ready.length;
    if (isWhole) toast.success(result());
    else if (!isOpen) toast.warning(result());
    if (!isWhole || !isOpen) return;
    ondone?.(previews.filter(({ refusal }) => refusal));
    onclose();
  }
</script>

<Dialog wide title={many.title({ verb })} {onclose}>
  <p class="muted">{actionEffects[action]()}</p>
  {#if failure}
    <Notice tone="bad">{failure}</Notice>
  {:else if !isSummarized}
    <p role="status" aria-busy="true">{many.checking({ count: previews.length, total: packageIds.length })}</p>
  {:else}
    <p role="status">
      <strong>
        {outcomes.size > 0
          ? result()
          : many.summary({
              total: previews.length,
              ready: ready.length,
              skipped: previews.length - ready.length,
            })}
      </strong>
    </p>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
    <ul aria-label={many.happens()} tabindex="0">
      {#each previews.toSorted((one, other) => rankOf(one) - rankOf(other)) as preview (preview.package_id)}
        <BulkPackageRow
          {action}
          {preview}
          outcome={outcomes.get(preview.package_id)}
          warning={warnings.get(preview.package_id)}
          users={users.items}
        />
      {/each}
    </ul>
    {#if toEstimate.length > 0 && outcomes.size === 0 && !applying.busy}
      <p class="small muted" role="status">{many.estimating({ count: toEstimate.length })}</p>
    {/if}
    {#if action === 'resume' && waiting.length > 0}
      <label><input type="checkbox" disabled={applying.busy} bind:checked={catch_up} /> {many.catchUp()}</label>
    {/if}
  {/if}
  {#if applying.error}<Notice tone="bad">{applying.error}</Notice>{/if}
  <div class="row" style:justify-content="end">
    <Button onclick={onclose}>{isSummarized && waiting.length === 0 ? many.close() : common.cancel()}</Button>
    {#if isSummarized && waiting.length > 0}
      <Button variant="primary" busy={applying.busy} onclick={() => applying.run({ call: applyToAll })}>
        {many.question({ verb, count: waiting.length })}
      </Button>
    {/if}
  </div>
</Dialog>

<style>
  ul {
    max-height: 48vh;
    margin: 0;
    padding: 0;
    overflow-y: auto;
    border-bottom: 1px solid var(--border);
    list-style: none;
  }
</style>

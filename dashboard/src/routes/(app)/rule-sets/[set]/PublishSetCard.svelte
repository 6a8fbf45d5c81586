<script lang="ts">
  import type { RuleSet } from '$core/contracts/rule-sets';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { listNames } from '$lib/i18n/list-names';
  import { newPackage } from '$lib/messages/config';
  import { publishing } from '$lib/messages/publishing';
  import { setPublishing as text } from '$lib/messages/rule-sets';
  import { can } from '$lib/permissions';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { mayHalve, needsEstimate, type Affected, type DraftEffect } from './draft-effect.svelte';
  import SetChanges from './SetChanges.svelte';

  let { set, outcome, hasUnsaved }: { set: RuleSet; outcome: DraftEffect; hasUnsaved: boolean } = $props();

  const action = new Action();
  const path = $derived({ rule_set_id: set.rule_set_id });
  const changing = $derived(outcome.packages.filter(({ change }) => change !== null));
  const toEstimate = $derived(changing.filter(needsEstimate));
  const unchecked = $derived(toEstimate.filter(({ intake }) => !intake?.estimate));
  const unfit = $derived(changing.filter((pack) => pack.unfit_rule_ids.length > 0));

  type Sentence = (values: { count: number; names: string }) => string;

  /** Says nothing of no packages. */
  function tell(sentence: Sentence, packages: Affected[]): string[] {
    const names = packages.map(({ name }) => name);
    return names.length > 0 ? [sentence({ count: packages.length, names: listNames(names) })] : [];
  }
  const tellOf = (sentence: Sentence, isMeant: (pack: Affected) => unknown) => tell(sentence, changing.filter(isMeant));

  const effects = $derived([
    text.published({ count: changing.filter((pack) => pack.is_published).length }),
    ...tellOf(text.added, (pack) => pack.change === 'added'),
    ...tellOf(text.removed, (pack) => pack.change === 'removed'),
    ...tellOf(text.drafts, (pack) => pack.has_draft),
    ...tellOf(text.stopped, (pack) => pack.status === 'paused' || pack.status === 'completed'),
  ]);
  const warnings = $derived([...tellOf(text.halves, mayHalve), ...tellOf(text.moved, (pack) => pack.other_rule_set)]);

  // Both send what was on the page, so that nobody publishes or drops a change unseen.
  async function publish(fingerprint: string) {
    const isPublished = await action.run({
      confirm: {
        title: text.question({ name: set.name }),
        effect: joinSentences([...effects, text.allOrNothing()]),
        warning: joinSentences([...warnings, ...tell(text.unchecked, unchecked)]),
        verb: publishing.publish(),
      },
      call: () => api.post('/rule-sets/{rule_set_id}/publish', { path, body: { confirm: true, fingerprint } }),
      done: ({ published_count }) => text.done({ count: published_count }),
    });
    if (!isPublished) await outcome.plan.refresh();
  }

  const discard = (draft_revision: number) =>
    action.run({
      confirm: {
        title: publishing.discardQuestion(),
        effect: text.discardEffect(),
        verb: publishing.discard(),
        danger: true,
      },
      call: () => api.post('/rule-sets/{rule_set_id}/draft/discard', { path, body: { confirm: true, draft_revision } }),
      done: publishing.discarded,
    });
</script>

<Card title={publishing.publish()}>
  {#if !set.has_draft}
    <p class="muted">{publishing.nothing({ number: set.version_number })}</p>
  {:else}
    <Loaded resource={outcome.plan}>
      {#snippet children({ fingerprint, draft_revision })}
        <div class="stack summary">
          {#if set.draft_rules}
            <p class="muted">{publishing.becomes({ number: set.version_number + 1 })}</p>
            <SetChanges before={set.business_rules} after={set.draft_rules} />
          {/if}
          <p>{joinSentences(effects)}</p>
          {#each warnings as warning (warning)}<Notice tone="warn">{warning}</Notice>{/each}
          {#each tell(text.unfit, unfit) as failure (failure)}<Notice tone="bad">{failure}</Notice>{/each}
          {#if outcome.isEstimating}
            <p class="small muted" role="status">
              {text.estimating({ done: toEstimate.filter((pack) => pack.intake).length, count: toEstimate.length })}
            </p>
          {:else if unchecked.length > 0}
            <Notice tone="warn">
              {text.unchecked({ count: unchecked.length })}
              <Button onclick={() => outcome.estimateAgain()}>{text.estimateAgain()}</Button>
            </Notice>
          {:else if toEstimate.length > 0 && !toEstimate.some(mayHalve)}
            <p class="small muted">{text.noneHalves()}</p>
          {/if}
          {#if changing.length > 0}<a class="small" href="#packages">{text.seeEach()}</a>{/if}
          {#if can('operate')}
            {#if hasUnsaved}<p class="small muted">{newPackage.unsaved()}</p>{/if}
            <div class="row">
              <Button
                variant="primary"
                disabled={hasUnsaved || unfit.length > 0 || draft_revision !== set.draft_revision}
                busy={action.busy}
                onclick={() => publish(fingerprint)}
              >
                {publishing.publish()}
              </Button>
              <Button disabled={action.busy} onclick={() => discard(set.draft_revision)}>{publishing.discard()}</Button>
            </div>
          {/if}
        </div>
      {/snippet}
    </Loaded>
  {/if}
</Card>

<style>
  .summary {
    overflow-wrap: anywhere;
  }
</style>

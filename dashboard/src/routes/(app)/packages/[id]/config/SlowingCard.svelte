<!-- @component Shown only while there is slowing to take back. It judges recorded videos, so it does not poll. -->
<script lang="ts">
  import type { RuleSlowing } from '$core/contracts/frequency-events';
  import { Action } from '$lib/api/action.svelte';
  import { slowing } from '$lib/messages/slowing';
  import { periodName } from '$lib/messages/vocabulary';
  import { readRuleSlowing, takingBack, wordingOf } from '$lib/packages/rule-slowing';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';

  const MOST_LISTED = 5;

  let { packageId }: { packageId: string } = $props();

  const action = new Action();
  const read = () => readRuleSlowing(packageId, 'published');
  let answer = $derived(read());

  async function takeBack(shown: RuleSlowing) {
    const title = slowing.question({ count: shown.source_count });
    const confirm = { title, effect: slowing.effect(), verb: slowing.takeBack() };
    const isDone = await action.run({ confirm, ...takingBack(packageId, shown) });
    if (isDone || action.error) answer = read();
  }
</script>

{#await answer then shown}
  {#if shown.source_count > 0}
    <Card title={slowing.title()} hint={slowing.hint(wordingOf(shown))}>
      <div class="stack">
        <ul class="small">
          {#each shown.changes.slice(0, MOST_LISTED) as change (change.source_id)}
            <li>
              <span>{change.source_label}</span>
              <span class="muted">
                {periodName(change.old_schedule_period)} → {periodName(change.new_schedule_period)}
              </span>
            </li>
          {/each}
          {#if shown.source_count > MOST_LISTED}
            <li class="muted">{slowing.more({ count: shown.source_count - MOST_LISTED })}</li>
          {/if}
        </ul>
        <div class="row"><Button busy={action.busy} onclick={() => takeBack(shown)}>{slowing.takeBack()}</Button></div>
      </div>
    </Card>
  {/if}
{:catch}
  <p class="small muted">{slowing.failed()}</p>
{/await}

<style>
  ul {
    margin: 0;
    padding: 0;
  }
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 12px;
    padding-block: 2px;
    overflow-wrap: anywhere;
  }
</style>

<script lang="ts">
  import type { DayRange } from '$core/calendar';
  import type { Suggestion } from '$core/contracts/suggestions';
  import SplitBar from '$lib/charts/SplitBar.svelte';
  import { applying, suggestions as text } from '$lib/messages/suggestions';
  import { periodName } from '$lib/messages/vocabulary';
  import { getOpenPackage } from '$lib/packages/context';
  import { packagePath } from '$lib/paths';
  import { can } from '$lib/permissions';
  import Button from '$lib/ui/Button.svelte';
  import { offerOne, type Offer } from './applying';
  import SourceName from './SourceName.svelte';
  import { describeTasks, explain, KIND_COLORS } from './suggestion-kinds';

  interface Props {
    suggestion: Suggestion;
    range: DayRange;
    busy: boolean;
    onaccept: (offer: Offer) => void;
  }
  let { suggestion, range, busy, onaccept }: Props = $props();

  const open = getOpenPackage();
  const { action, kind } = $derived(suggestion);
  const { sentence, part, whole, caption } = $derived(explain(suggestion));
  const offer = $derived(offerOne(suggestion, range));
</script>

<li>
  <SourceName source={suggestion} detail={periodName(suggestion.schedule_period)} />
  <p class="small">{sentence}</p>
  <div class="picture small muted">
    <SplitBar parts={[{ value: part, color: KIND_COLORS[kind] }]} scale={whole} />
    {caption}
  </div>
  <div class="outcome small">
    <div>
      <p>{describeTasks(suggestion.tasks_saved_30d)}</p>
      {#if action.type === 'pause'}
        <p class={suggestion.lost_count > 0 ? 'loss' : 'muted'}>{text.loses({ count: suggestion.lost_count })}</p>
      {/if}
    </div>
    {#if action.type === 'raise_listing_limit' && action.is_in_draft}
      <a href="{packagePath(open.id, 'config')}#publish">{applying.inDraft({ limit: action.listing_limit })}</a>
    {:else if can('operate')}
      <Button disabled={busy} onclick={() => onaccept(offer)}>{offer.question.verb}</Button>
    {/if}
  </div>
</li>

<style>
  li {
    display: grid;
    align-items: center;
    gap: 8px 24px;
    padding: 12px var(--inset);
    border-top: 1px solid var(--border);
  }
  .picture {
    display: grid;
    gap: 3px;
  }
  .outcome {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
  }
  .loss {
    color: var(--warn);
  }
  @media (width >= 1100px) {
    li {
      grid-template-columns: minmax(0, 1fr) minmax(0, 2fr) 8rem 20rem;
    }
  }
</style>

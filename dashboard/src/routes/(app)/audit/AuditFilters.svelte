<script lang="ts" module>
  import { FIRST_BUSINESS_DAY } from '$core/calendar';
  import { getParam, setParams } from '$lib/url-state';

  const TYPED = ['keyword', 'actor', 'action', 'from', 'to'] as const;
  const LINKED = ['package_id', 'source_id', 'batch_id'] as const;
  const ALL = [...TYPED, ...LINKED];

  export const getFilters = () => Object.fromEntries(ALL.map((name) => [name, getParam(name)]));
</script>

<script lang="ts">
  import type { AuditRecord } from '$core/contracts/audit';
  import { audit, auditActions, auditGroups } from '$lib/messages/audit';
  import { common } from '$lib/messages/common';
  import { actorName, builtInActors } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';

  /** A record that matches, which has the names of what a link filters by. */
  let { example }: { example?: AuditRecord } = $props();
  const id = $props.id();
  const linked = $derived({
    package_id: [audit.samePackage(), example?.package_name],
    source_id: [audit.sameSource(), example?.source_label],
    batch_id: [audit.sameBatch()],
  });

  // A keyword reads the whole log, so it is searched on submitting, not with each key.
  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const typed = Object.fromEntries(TYPED.map((name) => [name, String(form.get(name) ?? '').trim()]));
    const builtIn = Object.keys(builtInActors).find((actor) => actorName(actor) === typed.actor);
    void setParams({ ...typed, actor: builtIn ?? typed.actor });
  }
</script>

<form class="stack" role="search" aria-label={audit.filters()} onsubmit={submit}>
  <div class="fields small">
    <label class="wide">
      {audit.keyword()}
      <input
        name="keyword"
        type="search"
        maxlength="500"
        placeholder={audit.keywordHint()}
        value={getParam('keyword') ?? ''}
      />
    </label>
    <label>{audit.actor()}<input name="actor" maxlength="256" value={actorName(getParam('actor') ?? '')} /></label>
    <div>
      <label for={id}>{audit.action()}</label>
      <select
        {id}
        name="action"
        value={getParam('action') ?? ''}
        onchange={(event) => event.currentTarget.form?.requestSubmit()}
      >
        <option value="">{audit.anyAction()}</option>
        {#each Object.entries(auditGroups) as [group, groupName] (group)}
          <optgroup label={groupName()}>
            <option value={group}>{audit.wholeGroup({ group: groupName() })}</option>
            {#each Object.entries(auditActions).filter( ([action]) => action.startsWith(`${group}.`) ) as [value, name] (value)}
              <option {value}>{name()}</option>
            {/each}
          </optgroup>
        {/each}
      </select>
    </div>
    {#each ['from', 'to'] as const as end (end)}
      <label>
        {common[end]()}
        <input name={end} type="date" min={FIRST_BUSINESS_DAY} max="2148-12-31" value={getParam(end) ?? ''} />
      </label>
    {/each}
    <Button type="submit">{audit.search()}</Button>
  </div>
  {#if ALL.some(getParam)}
    <div class="row small">
      {#each LINKED.filter(getParam) as name (name)}
        {const [label, value] = $derived(linked[name])}
        <span class="truncate" title={getParam(name)}><Badge tone="accent">{label}</Badge> {value}</span>
      {/each}
      <a href="/audit">{audit.clear()}</a>
    </div>
  {/if}
</form>

<style>
  .fields {
    display: flex;
    flex-wrap: wrap;
    align-items: end;
    gap: 8px;
  }
  .fields > :is(label, div) {
    display: grid;
    flex: 1 1 9rem;
    gap: 3px;
    min-width: 0;
  }
  .fields > .wide {
    flex: 2 1 18rem;
  }
  label {
    color: var(--muted);
  }
  input,
  select {
    width: 100%;
    height: 34px;
    color: var(--text);
  }
</style>

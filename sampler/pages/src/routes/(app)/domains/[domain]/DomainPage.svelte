<script lang="ts">
  import { Action } from '$lib/api/action.svelte';
  import { hasStatus } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import { api } from '$sampler/api';
  import { domains, rule as text } from '$sampler/messages/domains';
  import { describeDelay, taskStates } from '$sampler/messages/lists';
  import { taskKinds } from '$sampler/messages/vocabulary';
  import PageHeading from '$sampler/PageHeading.svelte';
  import AuditTrail from './AuditTrail.svelte';
  import Evidence from './Evidence.svelte';
  import RatioHistory from './RatioHistory.svelte';
  import RuleActions from './RuleActions.svelte';
  import RuleFacts from './RuleFacts.svelte';

  let { domain }: { domain: string } = $props();

  const rule = new Resource(() => api.endpoint('/domains/{domain}', { path: { domain } }));
  const name = $derived(rule.data?.domain ?? domain);
  const tasks = new Resource(() => api.endpoint('/tasks', { query: { domain } }));
  const task = $derived(tasks.data?.items[0]);
  const inUse = new Resource(() => api.endpoint('/calibration'), { refreshMs: false });
  const thresholds = $derived(inUse.data?.settings.thresholds);
  const action = new Action();
</script>

<PageHeading title={name} resource={rule}>
  {#if rule.data}<RuleActions rule={rule.data} />{/if}
</PageHeading>
{#if task}
  <Notice>
    {text.pending({ kind: taskKinds[task.kind](), state: taskStates[task.state]() })}
    {describeDelay(task.last_error ?? '')}
  </Notice>
{/if}
{#if hasStatus(rule.error, 404)}
  <Card title={text.title()} hideTitle>
    <Empty title={text.notJudged()} hint={text.notJudgedHint()}>
      {#if !task}
        <Button
          busy={action.busy}
          onclick={() => action.run({ call: () => api.post('/domains', { body: { domains: [domain] } }) })}
        >
          {domains.submit()}
        </Button>
      {/if}
    </Empty>
  </Card>
{:else}
  <Panel title={text.title()} hideTitle resource={rule}>
    {#snippet children(data)}<RuleFacts rule={data} />{/snippet}
  </Panel>
  {#if rule.data}
    <Evidence pages={rule.data.evidence?.pages ?? []} {thresholds} />
    <RatioHistory {domain} thresholds={thresholds?.[rule.data.language ?? 'other']} />
    <AuditTrail {domain} />
  {/if}
{/if}

<script lang="ts">
  import { onDestroy } from 'svelte';
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { locale } from '$lib/i18n/locale';
  import { demo } from '$lib/messages/demo';
  import { sql } from '$lib/messages/sql';
  import { getDemo } from '$lib/shell/demo-context';
  import Editor from '$lib/sql/Editor.svelte';
  import ParameterInputs from '$lib/sql/ParameterInputs.svelte';
  import { readResult } from '$lib/sql/result';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import { getChoice } from '$lib/url-state';
  import type { Answer } from './answer';
  import Examples from './Examples.svelte';
  import { OpenQuery } from './open-query.svelte';
  import ResultCard from './ResultCard.svelte';
  import SavedQueries from './SavedQueries.svelte';
  import SaveControls from './SaveControls.svelte';
  import Views from './Views.svelte';

  const SIDES = ['schema', 'examples', 'saved'] as const;
  const WITHOUT_SAMPLES = 'package_id NOT IN (SELECT package_id FROM strategy_package WHERE is_sample)';

  const schema = new Resource(() => api.endpoint('/sql/schema'), { refreshMs: false });
  const samples = getDemo();
  const query = new OpenQuery(forgetResult);
  const side = $derived(getChoice('side', SIDES));
  const views = $derived(schema.data?.views ?? []);
  const openText = (text: string) => query.open({ query: text });

  let editor = $state<Editor>();
  let running = $state.raw<AbortController>();
  let answer = $state.raw<Answer>();
  let failure = $state.raw<{ request: Answer['request']; error: unknown }>();

  const request = $derived({ query: query.text, parameters: query.read.parameters });
  const isFailureCurrent = $derived(JSON.stringify(failure?.request) === JSON.stringify(request));

  onDestroy(forgetResult);

  function forgetResult() {
    running?.abort();
    running = answer = failure = undefined;
  }

  async function run() {
    if (running || !query.text.trim()) return;
    query.showMissing = query.read.faults.size > 0;
    if (query.showMissing) return;
    const asked = request;
    const { signal } = (running = new AbortController());
    failure = undefined;
    const start = performance.now();
    try {
      // The result's links are made from the address. With an older one they would lead to another query.
      await query.writeTyped();
      const arrow = await api.postForFile('/sql', {
        query: { language: locale.current },
        body: { ...asked, format: 'arrow' },
        signal,
      });
      const result = readResult(await arrow.arrayBuffer());
      if (signal.aborted) return;
      answer = { request: asked, arrow, result, seconds: (performance.now() - start) / 1000 };
      await query.keepChartWithin(result.columns.map(({ name }) => name));
    } catch (error) {
      if (signal.aborted) return;
      answer = undefined;
      failure = { request: asked, error };
    } finally {
      if (!signal.aborted) running = undefined;
    }
  }
</script>

<PageTitle title={sql.title()} />
<div>
  <h1>{sql.title()}</h1>
  <p class="muted">
    {schema.data
      ? joinSentences([sql.limits(schema.data.limits), sql.parametersHint({ example: '{from: Date}' })])
      : '\u00a0'}
  </p>
  {#if samples.data && samples.data.status !== 'absent'}
    <p class="muted">{demo.inSql()} <code>{WITHOUT_SAMPLES}</code></p>
  {/if}
</div>

<div class="stack console">
  <div class="stack">
    <Card title={sql.editor()} hideTitle>
      <div class="stack">
        <Editor bind:this={editor} bind:text={query.text} {views} onrun={run} />
        <ParameterInputs
          placeholders={query.placeholders}
          bind:values={query.values}
          showMissing={query.showMissing}
          failure={isFailureCurrent ? failure?.error : undefined}
          onenter={run}
        />
        {#if !query.fitsInLink}<Notice>{sql.tooLongForLink()}</Notice>{/if}
        <div class="row spread">
          <div class="row">
            <Button variant="primary" busy={Boolean(running)} disabled={!query.text.trim()} onclick={run}>
              {running ? sql.running() : sql.run()}
            </Button>
            <span class="small muted shortcut">{sql.shortcut()}</span>
          </div>
          <SaveControls {query} />
        </div>
      </div>
    </Card>
    <ResultCard
      {query}
      {answer}
      failure={failure?.error}
      running={Boolean(running)}
      views={views.map(({ name }) => name)}
    />
  </div>

  <Card title={sql.library()} hideTitle>
    <div class="stack">
      <Choice label={sql.library()} param="side" values={SIDES} name={(value) => sql[value]()} />
      {#if side === 'schema'}
        <Views {schema} oninsert={(name) => editor?.insert(name)} onopen={openText} />
      {:else if side === 'examples'}
        <Examples onopen={openText} />
      {:else}
        <SavedQueries onopen={(saved) => query.open(saved)} />
      {/if}
    </div>
  </Card>
</div>

<style>
  @media (width >= 1000px) {
    .console {
      grid-template-columns: minmax(0, 1fr) 21rem;
      align-items: start;
    }
  }
  @media (width < 640px) {
    .shortcut {
      display: none;
    }
  }
</style>

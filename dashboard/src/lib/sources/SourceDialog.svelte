<!-- @component Adds a source to a package's draft, or edits `source`. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { SourceFields } from '$core/contracts/source-drafts';
  import type { Source } from '$core/contracts/sources';
  import { ONE_OFF, PLATFORMS, PRIORITIES, SCHEDULE_PERIODS, type SourceType } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { controls } from '$lib/messages/source-controls';
  import { categoryLevels, origins, sources } from '$lib/messages/sources';
  import { periodName, platforms, priorities, terms } from '$lib/messages/vocabulary';
  import { completionWarning } from '$lib/packages/draft';
  import { COLLECTIONS } from '$lib/paths';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Select from '$lib/ui/Select.svelte';
  import { labelOf } from './source-text';

  type FormValues = Required<SourceFields> & Pick<Source, 'priority' | 'schedule_period'>;

  const BLANK: FormValues = {
    query_text: '',
    origin: 'direct',
    account_url: '',
    account_name: '',
    platform: PLATFORMS[0],
    category_l1: '',
    category_l2: '',
    category_l3: '',
    priority: 'normal',
    schedule_period: 7,
  };

  /** A form starts from what the next publish would give the source. */
  const startingValues = (source?: Source): FormValues => ({ ...BLANK, ...source, ...source?.draft_changes });

  function valuesToSend(type: SourceType, values: FormValues) {
    const { query_text, origin, account_url, account_name } = values;
    const { platform, category_l1, category_l2, category_l3, priority, schedule_period } = values;
    const own = type === 'query' ? { query_text, origin } : { account_url, account_name };
    return { ...own, platform, category_l1, category_l2, category_l3, priority, schedule_period };
  }

  /** Only what was touched is sent, so a save does not undo a period that moved while the form was open. */
  const changedValues = (values: Partial<FormValues>, before: Record<string, unknown>): Partial<FormValues> =>
    Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== before[name]));

  const LEVELS = ['category_l1', 'category_l2', 'category_l3'] as const;

  interface Props {
    packageId: string;
    type: SourceType;
    source?: Source;
    onlySchedule?: boolean;
    onclose: () => void;
  }
  let { packageId, type, source, onlySchedule = false, onclose }: Props = $props();

  const before = untrack(() => startingValues(source));
  const values = $state({ ...before });
  const editTitle = $derived(onlySchedule ? controls.editSchedule() : controls.edit());
  const addTitle = $derived(type === 'query' ? controls.addQuery() : controls.addAccount());

  function inForce(field: string) {
    const published: Record<string, unknown> = { ...source };
    return source?.draft_changes?.[field] && controls.inForce({ value: String(published[field]) });
  }

  async function confirm() {
    if (!source || values.schedule_period !== ONE_OFF || before.schedule_period === ONE_OFF) return;
    const warning = await completionWarning(packageId, { one_off_source_id: source.source_id });
    if (!warning) return;
    const title = controls.oneOffTitle({ name: labelOf(source) });
    return { title, effect: controls.oneOffEffect(), warning, verb: controls.save() };
  }

  const path = $derived({ package_id: packageId });
  const add = (body: ReturnType<typeof valuesToSend>) =>
    body.query_text === undefined
      ? api.post('/strategy-packages/{package_id}/accounts', { path, body })
      : api.post('/strategy-packages/{package_id}/queries', { path, body });

  let awaitsPublishing = false;
  async function save() {
    const body = valuesToSend(type, values);
    const result = await (source
      ? api.patch(`/${COLLECTIONS[source.source_type]}/{source_id}`, {
          path: { source_id: source.source_id },
          body: changedValues(body, before),
        })
      : add(body));
    awaitsPublishing = Boolean(result?.draft_changes);
  }
  const saved = () => (awaitsPublishing ? controls.savedInDraft() : controls.saved());
</script>

<FormDialog
  title={source ? editTitle : addTitle}
  verb={source ? controls.save() : controls.add()}
  {confirm}
  {save}
  done={source ? saved : controls.added}
  {onclose}
>
  {#if !onlySchedule}
    <fieldset>
      <legend class="small muted">{source ? controls.onPublish() : controls.addHint()}</legend>
      <div class="wide">
        {#if type === 'query'}
          <Field label={sources.queryText()} bind:value={values.query_text} hint={inForce('query_text')} required />
        {:else}
          <Field label={sources.accountUrl()} bind:value={values.account_url} hint={inForce('account_url')} required />
        {/if}
      </div>
      <Select
        label={terms.platform()}
        bind:value={values.platform}
        values={PLATFORMS}
        name={(value) => platforms[value]()}
        hint={inForce('platform')}
      />
      {#if type === 'query'}
        <Select
          label={sources.origin()}
          bind:value={values.origin}
          values={['direct', 'combination'] as const}
          name={(value) => origins[value]()}
        />
      {:else}
        <Field label={sources.account()} bind:value={values.account_name} hint={inForce('account_name')} required />
      {/if}
      <div class="wide levels">
        {#each LEVELS as level (level)}
          <Field label={categoryLevels[level]()} bind:value={values[level]} hint={inForce(level)} required />
        {/each}
      </div>
    </fieldset>
  {/if}
  <fieldset>
    {#if source}<legend class="small muted">{controls.atOnce()}</legend>{/if}
    <Select label={sources.period()} bind:value={values.schedule_period} values={SCHEDULE_PERIODS} name={periodName} />
    <Select
      label={sources.priority()}
      bind:value={values.priority}
      values={PRIORITIES}
      name={(value) => priorities[value]()}
    />
  </fieldset>
</FormDialog>

<style>
  legend {
    padding-bottom: 8px;
    font-weight: 400;
  }
  fieldset,
  .levels {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    align-items: start;
    gap: 12px;
  }
  .levels {
    grid-template-columns: repeat(3, minmax(0, 1fr));
  }
  .wide {
    grid-column: 1 / -1;
  }
</style>

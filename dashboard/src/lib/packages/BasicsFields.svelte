<script lang="ts" module>
  import type { Settings } from './settings';

  export type Basics = Pick<Settings, 'name' | 'owner' | 'owner_user_id' | 'description'>;
</script>

<script lang="ts">
  import { common } from '$lib/messages/common';
  import { config, settingNames } from '$lib/messages/config';
  import Field from '$lib/ui/Field.svelte';
  import type { Users } from './users.svelte';

  interface Props {
    values: Basics;
    users: Users;
    set: <Key extends keyof Basics>(setting: Key, value: Settings[Key]) => void;
  }
  let { values, users, set }: Props = $props();

  const NOT_BLANK = { required: true, pattern: '.*\\S.*', maxlength: 200 };
  const id = $props.id();
  const linked = $derived(values.owner_user_id);
</script>

<Field label={settingNames.name()} {...NOT_BLANK} bind:value={() => values.name, (name) => set('name', name)} />
<div class="pair">
  <Field
    label={settingNames.owner()}
    hint={config.ownerHint()}
    {...NOT_BLANK}
    bind:value={() => values.owner, (owner) => set('owner', owner)}
  />
  <div class="link">
    <label for={id}>{settingNames.owner_user_id()}</label>
    <select
      {id}
      aria-describedby="{id}-note"
      bind:value={() => linked ?? '', (user) => set('owner_user_id', user || null)}
    >
      <option value="">{config.noUser()}</option>
      {#each users.items as { user_id, username } (user_id)}<option value={user_id}>{username}</option>{/each}
      {#if linked && !users.items.some(({ user_id }) => user_id === linked)}
        <option value={linked}>{common.other()}</option>
      {/if}
    </select>
    <p id="{id}-note" class="small muted">{users.failed ? config.usersFailed() : config.ownerUserHint()}</p>
  </div>
</div>
<Field
  label={settingNames.description()}
  multiline
  required
  maxlength={5000}
  bind:value={() => values.description, (description) => set('description', description)}
/>

<style>
  .pair {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(15rem, 100%), 1fr));
    align-items: start;
    gap: var(--gap);
  }
  .link {
    display: grid;
    gap: 5px;
  }
  label {
    font-weight: 500;
  }
  select {
    height: 35px;
  }
</style>

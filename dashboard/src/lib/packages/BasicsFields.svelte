<script lang="ts" module>
  import type { Settings } from './settings';

  export type Basics = Pick<Settings, 'name' | 'owner' | 'owner_user_id' | 'description'>;
</script>

<script lang="ts">
  import { common } from '$lib/messages/common';
  import { config, settingNames } from '$lib/messages/config';
  import Field from '$lib/ui/Field.svelte';
  import Select from '$lib/ui/Select.svelte';
  import NameWarning from './NameWarning.svelte';
  import type { Users } from './users.svelte';

  interface Props {
    values: Basics;
    users: Users;
    /** None for a package that is yet to be created. */
    packageId?: string;
    set: <Key extends keyof Basics>(setting: Key, value: Settings[Key]) => void;
  }
  let { values, users, packageId, set }: Props = $props();

  const NAME = { required: true, maxlength: 200 };
  const linked = $derived(values.owner_user_id ?? '');
  const usernames = $derived(new Map(users.items.map(({ user_id, username }) => [user_id, username])));
</script>

<Field label={settingNames.name()} {...NAME} bind:value={() => values.name, (name) => set('name', name)} />
<NameWarning name={values.name} except={packageId} />
<div class="pair">
  <Field
    label={settingNames.owner()}
    hint={config.ownerHint()}
    {...NAME}
    bind:value={() => values.owner, (owner) => set('owner', owner)}
  />
  <Select
    label={settingNames.owner_user_id()}
    hint={users.failed ? config.usersFailed() : config.ownerUserHint()}
    values={[...new Set(['', ...usernames.keys(), linked])]}
    name={(user) => (user ? (usernames.get(user) ?? common.other()) : config.noUser())}
    bind:value={() => linked, (user) => set('owner_user_id', user || null)}
  />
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
  .pair :global(select) {
    height: 35px;
  }
</style>

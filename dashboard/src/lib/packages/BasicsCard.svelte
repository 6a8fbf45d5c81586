<script lang="ts">
  import { config } from '$lib/messages/config';
  import Card from '$lib/ui/Card.svelte';
  import BasicsFields from './BasicsFields.svelte';
  import type { SettingsEditor } from './settings-editor.svelte';
  import SettingsForm from './SettingsForm.svelte';
  import type { Users } from './users.svelte';

  let { editor, users }: { editor: SettingsEditor; users: Users } = $props();
</script>

<Card title={config.basics()}>
  <SettingsForm {editor} users={users.items}>
    <BasicsFields
      values={editor.values}
      {users}
      packageId={editor.packageId}
      set={(setting, value) => editor.set(setting, value)}
    />
  </SettingsForm>
</Card>

<script lang="ts">
  import { ROLES, type Role } from '$core/roles';
  import { admin, roleDuties } from '$lib/messages/admin';
  import { roles } from '$lib/messages/vocabulary';

  let { value = $bindable() }: { value: Role } = $props();
</script>

<fieldset>
  <legend>{admin.role()}</legend>
  {#each ROLES as role (role)}
    <label>
      <input type="radio" name="role" value={role} bind:group={value} />
      <span>{roles[role]()} <span class="small muted">{roleDuties[role]()}</span></span>
    </label>
  {/each}
</fieldset>

<style>
  label {
    display: flex;
    align-items: baseline;
    gap: 8px;
    padding: 5px 8px;
    border-radius: var(--radius-small);
    cursor: pointer;
  }
  label:has(:checked) {
    background: var(--accent-soft);
  }
  input {
    flex: none;
    margin: 0;
    accent-color: var(--accent);
    translate: 0 2px;
  }
  .small {
    display: block;
  }
</style>

import type { PackageSettings } from '$core/contracts/versions';
import { Action } from '$lib/api/action.svelte';
import { api, load } from '$lib/api/client';
import { refreshAll, type Resource } from '$lib/api/resource.svelte';
import { config } from '$lib/messages/config';
import { settingsOf } from './draft';
import { editableOf, toChanges, type Setting, type Settings } from './settings';

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/**
 * What one form has typed over a package's settings. Untouched fields follow the server, and only touched ones are
 * sent, so two editors conflict only over the same field.
 */
export class SettingsEditor {
  readonly action = new Action({ inline: true });
  /** Others' values that the last save would have overwritten. Saving again does overwrite them. */
  conflicts = $state.raw<{ setting: Setting; theirs: unknown }[]>([]);

  readonly #packageId: () => string;
  readonly #saved: Resource<PackageSettings>;
  #typed = $state.raw<Partial<Settings>>({});
  /** What each touched field held when it was first touched. */
  #seen: Partial<Settings> = {};

  constructor(packageId: () => string, saved: Resource<PackageSettings>) {
    this.#packageId = packageId;
    this.#saved = saved;
  }

  get packageId(): string {
    return this.#packageId();
  }

  /** Read it only once the settings have loaded. */
  get values(): Settings {
    return { ...this.#stored, ...this.#typed };
  }

  get isDirty(): boolean {
    return Object.keys(this.#typed).length > 0;
  }

  get #stored(): Settings {
    if (!this.#saved.data) throw new Error('The settings have not loaded yet.');
    return editableOf(this.#saved.data);
  }

  set<Key extends Setting>(setting: Key, value: Settings[Key]): void {
    if (!(setting in this.#typed)) this.#seen[setting] = this.#stored[setting];
    const others = Object.fromEntries(Object.entries(this.#typed).filter(([key]) => key !== setting));
    this.#typed = isSame(value, this.#stored[setting]) ? others : { ...others, [setting]: value };
    if (!this.isDirty) this.revert();
  }

  revert(): void {
    this.#typed = {};
    this.conflicts = [];
    this.action.error = undefined;
  }

  async save(): Promise<void> {
    const typed = this.#typed;
    await this.action.run({
      call: async () => {
        const pack = await api.get('/strategy-packages/{package_id}', { path: { package_id: this.#packageId() } });
        this.#refuseConflicts(typed, editableOf(await load(settingsOf(pack))));
        await api.patch('/strategy-packages/{package_id}', {
          path: { package_id: pack.package_id },
          body: { ...toChanges(typed), draft_revision: pack.draft_revision },
        });
        // The package first: it says whether the settings now come from a draft.
        await refreshAll();
        await this.#saved.refresh();
        if (this.#typed === typed) this.revert();
        else Object.assign(this.#seen, this.#stored);
      },
      done: config.saved,
    });
  }

  #refuseConflicts(typed: Partial<Settings>, latest: Settings): void {
    this.conflicts = (Object.keys(typed) as Setting[])
      .filter((setting) => !isSame(latest[setting], this.#seen[setting]) && !isSame(latest[setting], typed[setting]))
      .map((setting) => ({ setting, theirs: latest[setting] }));
    this.#seen = latest;
    if (this.conflicts.length > 0) throw new Error(config.conflict());
  }
}

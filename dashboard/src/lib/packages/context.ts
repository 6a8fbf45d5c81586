import { createContext } from 'svelte';
import type { PackageWithFigures } from '$core/contracts/packages';
import type { PackageSettings } from '$core/contracts/versions';
import type { Resource } from '$lib/api/resource.svelte';
import type { SettingsEditor } from './settings-editor.svelte';

/** The package whose tabs are open, kept fresh by their layout. A tab starts anew for another package. */
export const [getOpenPackage, setOpenPackage] = createContext<{
  readonly id: string;
  readonly current: PackageWithFigures;
  /** Loaded while the Config tab is open. */
  readonly settings: Resource<PackageSettings>;
  /** The Config tab's forms, held here so that what was typed survives a look at another tab. */
  readonly editors: Record<'basics' | 'rules' | 'business' | 'platforms', SettingsEditor>;
  readonly hasUnsaved: boolean;
}>();

import { createContext } from 'svelte';
import type { PackageWithFigures } from '$core/contracts/packages';

/** The package whose tabs are open, kept fresh by their layout. A tab starts anew for another package. */
export const [getOpenPackage, setOpenPackage] = createContext<{
  readonly id: string;
  readonly current: PackageWithFigures;
}>();

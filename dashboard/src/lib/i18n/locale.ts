import { LANGUAGES, pickLanguage } from '../../../../core/language.ts';
import { preference } from '../preference.ts';

export const locale = preference('locale', LANGUAGES, pickLanguage(globalThis.navigator?.languages ?? []));

import { LANGUAGES, pickLanguage } from '../../../../src/core/language.ts';
import { preference } from '../preference.ts';

export const locale = preference('locale', LANGUAGES, pickLanguage(globalThis.navigator?.languages ?? []));

export const consent = $state({ isAsking: false, isGiven: false });

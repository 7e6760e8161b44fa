export function loadAjv(): typeof import('ajv');
export function loadCroner(): typeof import('croner');
export function loadRRule(): typeof import('rrule-temporal');

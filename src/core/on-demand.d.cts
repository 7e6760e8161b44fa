export function loadAjv(): typeof import('ajv').Ajv;
export function loadCroner(): typeof import('croner');
export function loadRRule(): typeof import('rrule-temporal');

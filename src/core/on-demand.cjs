// Large libraries that most commands never need. Their callers run inside synchronous transactions, where import()
// is no use, so this file is CommonJS. The build gives each library a chunk of its own.
// The chunk of a CommonJS library has only a default export.
exports.loadAjv = () => require('ajv').default;
exports.loadCroner = () => require('croner');
exports.loadRRule = () => require('rrule-temporal');

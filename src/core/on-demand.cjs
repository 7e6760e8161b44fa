// Large libraries that most commands never need. Their callers run inside synchronous transactions, where import()
// is no use, so this file is CommonJS. The build gives each library a chunk of its own.
exports.loadAjv = () => require('ajv');
exports.loadCroner = () => require('croner');
exports.loadRRule = () => require('rrule-temporal');

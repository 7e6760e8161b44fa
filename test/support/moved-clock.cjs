// Preloaded into every Node process of a test that moves the clock. Time runs on from the new instant.
const offset = Number(process.env.TEST_CLOCK_OFFSET_MS);
const RealDate = Date;
const now = () => RealDate.now() + offset;
globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  get: (target, name) => (name === 'now' ? now : Reflect.get(target, name)),
});

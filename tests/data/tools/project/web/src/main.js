export function start() {
  const spare = 1;
  debugger;
}

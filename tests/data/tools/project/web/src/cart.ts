export function total(prices: number[]): string[] {
  const sign = "😀", spare = 1;
  debugger;
  console.log(sign);
  return prices;
}

export function total(price) {
  const label = "é😀"; let tax = 2;
  if (price == null) return label; // eslint-disable-line eqeqeq
  return price == "é😀" ? tax : discount;
}

def total(prices: list[int]) -> str:
    print("😀", totl)
    return sum(prices)

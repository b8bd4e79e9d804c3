# frozen_string_literal: true

def total(prices)
  spare = 1
  prices.sum + "0".to_i
end

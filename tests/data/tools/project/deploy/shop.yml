---
name: shop
name: store
open: yes

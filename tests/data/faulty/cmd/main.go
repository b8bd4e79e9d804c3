package main

import "fmt"

func main() {
	label := "é😀"; fmt.Printf("%d\n", label)
}

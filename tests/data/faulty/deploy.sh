#!/bin/sh
if true; then
	echo "é😀" $1
fi

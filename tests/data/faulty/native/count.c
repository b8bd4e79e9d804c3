int twice(int n);

int count(void) {
    const char *s = "é😀"; int unused;
	return twice(1, s);
}

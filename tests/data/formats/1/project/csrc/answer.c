int answer(void) { return 42; }  // NOLINT(misc-use-internal-linkage)
